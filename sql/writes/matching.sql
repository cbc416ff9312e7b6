-- name: join
-- Store the matches of some datasets in a batch of documents.
DELETE FROM private.annotated_matches AS m
USING new_batch AS b
WHERE m.shard_id = b.shard_id AND m.line = b.line AND m.dataset_id IN (FROM new_ids);

INSERT INTO private.annotated_matches BY NAME
FROM new_annotated_matches SEMI JOIN private.datasets USING (dataset_id) SEMI JOIN private.shards USING (shard_id);

CREATE OR REPLACE TEMP TABLE reached AS
SELECT shard_id, dataset_id, max(through_line) AS through_line
FROM (
    SELECT shard_id, dataset_id, line AS through_line FROM new_batch, new_ids
    UNION ALL
    FROM private.joins
)
SEMI JOIN private.datasets USING (dataset_id)
GROUP BY ALL;

DELETE FROM private.joins;
INSERT INTO private.joins FROM reached;

-- name: prepare_dataset
-- Store what today's rules must know of a dataset that older ones added, and make its join due again.
UPDATE private.sentences AS s
SET too_short = n.too_short, twin_of = n.twin_of
FROM new_sentences AS n, new_dataset AS d
WHERE s.dataset_id = d.dataset_id AND s.split = n.split AND s.position = n.position;

UPDATE private.datasets AS d SET rules = n.rules FROM new_dataset AS n WHERE d.dataset_id = n.dataset_id;
DELETE FROM private.joins WHERE dataset_id IN (SELECT dataset_id FROM new_dataset);
