-- name: merge_choose
-- Choose the shards to take whole from the source: those that it got further with, and that no pass here finished.
CREATE TEMP TABLE new_dropped AS
SELECT shard_id
FROM (SELECT shard_id, bool_or(done) AS done, max(lines) AS lines, max(error) AS error FROM tagleak_source.private.passes GROUP BY ALL) AS theirs
LEFT JOIN (SELECT shard_id, bool_or(done) AS done, max(lines) AS lines FROM private.passes GROUP BY ALL) AS ours USING (shard_id)
WHERE ours.done IS NULL
    OR NOT ours.done AND (theirs.done OR theirs.lines > ours.lines OR theirs.lines = ours.lines AND theirs.error IS NOT NULL);

-- name: merge_scans
-- Take the source's datasets and scans. Annotated matches are not taken: the join makes them anew.
CREATE TEMP TABLE new_datasets AS FROM tagleak_source.private.datasets ANTI JOIN private.datasets USING (dataset_id);
INSERT INTO private.datasets FROM new_datasets;
INSERT INTO private.dataset_files FROM tagleak_source.private.dataset_files SEMI JOIN new_datasets USING (dataset_id);
INSERT INTO private.sentences FROM tagleak_source.private.sentences SEMI JOIN new_datasets USING (dataset_id);
INSERT INTO private.gold_labels FROM tagleak_source.private.gold_labels SEMI JOIN new_datasets USING (dataset_id);
INSERT INTO private.items FROM tagleak_source.private.items SEMI JOIN new_datasets USING (dataset_id);
INSERT INTO private.tagsets FROM tagleak_source.private.tagsets EXCEPT FROM private.tagsets;

-- Of a shard that both have scanned, take the searches that only the source has finished, as one more pass.
CREATE TEMP TABLE gained AS
SELECT * FROM (
    SELECT
        theirs.* REPLACE (
            ours.pass + 1 AS pass,
            [label FOR label IN theirs.labels IF NOT list_contains(ours.labels, label)] AS labels,
            [id FOR id IN theirs.datasets IF NOT list_contains(ours.datasets, id)] AS datasets,
            theirs.all_shapes AND NOT ours.all_shapes AS all_shapes
        )
    FROM (
        SELECT
            shard_id, 0 AS pass, flatten(list(labels)) AS labels, flatten(list(datasets)) AS datasets,
            bool_or(all_shapes) AS all_shapes, max(sample_size) AS sample_size, max(lines) AS lines,
            max(documents) AS documents, max(bytes) AS bytes, max(bad_records) AS bad_records,
            min(first_bad_record) AS first_bad_record, true AS done, false AS is_optional, max(rules) AS rules
        FROM tagleak_source.private.current_passes
        WHERE done
        GROUP BY shard_id
    ) AS theirs
    JOIN (
        SELECT
            shard_id, max(pass) AS pass, flatten(list(labels) FILTER (done)) AS labels,
            flatten(list(datasets) FILTER (done)) AS datasets, bool_or(all_shapes AND done) AS all_shapes
        FROM private.current_passes
        GROUP BY shard_id
    ) AS ours USING (shard_id)
)
WHERE len(labels) > 0 OR len(datasets) > 0 OR all_shapes;

UPDATE private.passes AS p
SET
    labels = [label FOR label IN p.labels IF NOT list_contains(g.labels, label)],
    datasets = [id FOR id IN p.datasets IF NOT list_contains(g.datasets, id)],
    all_shapes = p.all_shapes AND NOT g.all_shapes
FROM gained AS g
WHERE p.shard_id = g.shard_id AND NOT p.done;
DELETE FROM private.passes WHERE NOT done AND len(labels) = 0 AND len(datasets) = 0 AND NOT all_shapes;

CREATE TEMP TABLE taken AS
FROM tagleak_source.private.passes SEMI JOIN new_dropped USING (shard_id) UNION ALL BY NAME FROM gained;
CREATE TEMP TABLE taken_labels AS SELECT shard_id, unnest(labels) AS label FROM taken;
CREATE TEMP TABLE taken_datasets AS SELECT shard_id, unnest(datasets) AS dataset_id FROM taken;

DELETE FROM private.label_counts AS a USING taken_labels AS t WHERE a.shard_id = t.shard_id AND a.label = t.label;
DELETE FROM private.hits AS a USING taken_labels AS t WHERE a.shard_id = t.shard_id AND a.label = t.label;
DELETE FROM private.text_matches AS a USING taken_datasets AS t
WHERE a.shard_id = t.shard_id AND a.dataset_id = t.dataset_id;
DELETE FROM private.joins WHERE shard_id IN (SELECT shard_id FROM taken);

INSERT INTO private.shards FROM tagleak_source.private.shards SEMI JOIN new_dropped USING (shard_id);
INSERT INTO private.passes BY NAME FROM taken;
INSERT INTO private.label_counts FROM tagleak_source.private.label_counts SEMI JOIN taken_labels USING (shard_id, label);
INSERT INTO private.hits FROM tagleak_source.private.hits SEMI JOIN taken_labels USING (shard_id, label);
INSERT INTO private.text_matches
FROM tagleak_source.private.text_matches SEMI JOIN taken_datasets USING (shard_id, dataset_id);
INSERT INTO private.documents
FROM tagleak_source.private.documents SEMI JOIN taken USING (shard_id) ANTI JOIN private.documents USING (shard_id, line);
INSERT INTO private.found_sentences
FROM tagleak_source.private.found_sentences
SEMI JOIN taken USING (shard_id)
ANTI JOIN private.found_sentences USING (shard_id, line);
