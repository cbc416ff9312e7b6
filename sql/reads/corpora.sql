-- name: corpus_labels
-- Every label that is counted in a corpus.
SELECT DISTINCT label FROM private.tagsets WHERE corpus = $corpus ORDER BY label

-- name: corpus_tagsets
-- The tagsets that are counted in a corpus.
SELECT tagset, list(label ORDER BY label) AS labels FROM private.tagsets WHERE corpus = $corpus GROUP BY tagset

-- name: dataset_ids
-- Every dataset.
SELECT dataset_id FROM private.datasets

-- name: dataset_labels
-- The labels of each dataset's tasks.
SELECT dataset, task, list(DISTINCT label) AS labels
FROM (SELECT dataset, task, unnest(labels) AS label FROM gold_labels)
GROUP BY dataset, task
ORDER BY dataset, task

-- name: passes
-- Every pass over a corpus's shards.
SELECT shard_id, path, pass, labels, datasets, all_shapes, done
FROM private.current_passes
JOIN private.shards USING (shard_id)
WHERE corpus = $corpus

-- name: unfinished_passes
-- A corpus's unfinished passes, grouped by what they search for.
SELECT labels, datasets, all_shapes, is_optional, list([shard_id, pass, sample_size, lines]) AS passes
FROM private.current_passes
JOIN private.shards USING (shard_id)
WHERE corpus = $corpus AND NOT done
GROUP BY labels, datasets, all_shapes, is_optional

-- name: stored_shards
-- A corpus's shards, with what is needed to read them again.
SELECT
    s.shard_id, s.path, s.name, s.size, s.stamp, s.fingerprint, s.settings, v.status, v.documents, v.bad_records, s.layout,
    p.lines
FROM private.shards AS s
JOIN (SELECT shard_id, max(lines) AS lines FROM private.passes GROUP BY shard_id) AS p USING (shard_id)
JOIN shards AS v ON v.corpus = s.corpus AND v.shard = s.path
WHERE s.corpus = $corpus
ORDER BY s.path

-- name: document_matches
-- The sentences and items that one document holds, in its order, each at its strongest level.
SELECT dataset, split, position, level, start, "end", step, marks
FROM private.evidence
WHERE corpus = $corpus AND shard = $shard AND line = $line
QUALIFY row_number() OVER (PARTITION BY dataset, split, position ORDER BY strength DESC, task) = 1
ORDER BY start, dataset, split, position

-- name: unsearched
-- What each corpus's search was narrowed to, and what it passed over.
SELECT
    corpus, list_sort(list_distinct(flatten(list(text_fields)))) AS text_fields,
    list_sort(list_distinct(flatten(list(unread_fields)))) AS unread_fields
FROM shards
GROUP BY corpus
ORDER BY corpus

-- name: review_sample
-- A priority sample of hits: those whose seeded random number, divided by their weight, is lowest.
WITH drawn AS (
    SELECT
        corpus, shard, line, start, label, context, document_class, weight,
        (('0x' || md5(concat_ws(' ', $seed, parse_filename(shard), line, start, label))[:12])::BIGINT + 1)
        / 2 ^ 48 / weight AS draw
    FROM hits
    WHERE corpus = $corpus AND ($label::VARCHAR IS NULL OR label = $label)
    ORDER BY draw, shard, line, start
    LIMIT $size
)
SELECT drawn.*, r.relevant
FROM drawn
LEFT JOIN private.reviews AS r USING (corpus, shard, line, start, label, context)
ORDER BY drawn.draw, shard, line, start
