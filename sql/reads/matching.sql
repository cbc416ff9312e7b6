-- name: sentences_to_match
-- Some datasets' sentences in order. The search has no use for their trees and ids.
SELECT dataset_id, split, words, tasks, labels, NULL AS heads, NULL AS sent_id, document, surface, item
FROM private.whole_sentences
WHERE list_contains($datasets::BIGINT[], dataset_id)
ORDER BY dataset_id, split, position

-- name: dataset_sizes
SELECT dataset_id, count(*) AS sentences FROM private.sentences GROUP BY dataset_id

-- name: unprepared_datasets
SELECT dataset_id, name FROM private.datasets WHERE rules < $rules

-- name: unjoined_datasets
-- The datasets that some found sentences have not been joined with.
SELECT DISTINCT dataset_id FROM private.pending_joins

-- name: unjoined_documents
-- The documents whose found sentences some dataset has not been joined with.
SELECT shard_id, line, count(*) AS sentences
FROM private.found_sentences
JOIN (SELECT shard_id, min(through_line) AS through_line FROM private.pending_joins GROUP BY shard_id) USING (shard_id)
WHERE line > through_line
GROUP BY shard_id, line
ORDER BY shard_id, line

-- name: found_in_documents
-- The found sentences of some documents, in order.
SELECT shard_id, line, start, "end", shape, words, label_columns, labels
FROM private.found_sentences
SEMI JOIN (SELECT unnest($shard_id::BIGINT[]) AS shard_id, unnest($line::BIGINT[]) AS line) USING (shard_id, line)
ORDER BY shard_id, line, start, words

-- name: sentence_evidence
-- Every document that holds one dataset sentence, for each task, the strongest evidence first. Those that expose nothing
-- come last, with no task.
WITH named AS (
    FROM private.copies WHERE dataset = $dataset AND split = $split AND position = $position
), exposing AS (
    FROM private.evidence WHERE dataset = $dataset AND split = $split AND position = $position
)
SELECT
    corpus, task, level, shard, line, start, subset, shape, similarity, agreement, labels, excerpt,
    "end", context, context_start, marks, reason, field, copy, other_places, note
FROM (
    SELECT e.* RENAME (found AS labels), n.field, n.copy, n.other_places
    FROM exposing AS e
    JOIN named AS n USING (corpus, shard, line)
    UNION ALL BY NAME
    SELECT * REPLACE (if(rejected, 'rejected', level) AS level) FROM named ANTI JOIN exposing USING (corpus, shard, line)
)
ORDER BY task IS NULL, level = 'rejected', corpus, strength DESC, similarity DESC, shard, line, task

-- name: too_short_sentences
-- Of some splits' sentences in a corpus: how many are too short to tell, and how many of those were seen nowhere.
SELECT count(*) AS sentences, count(*) FILTER (seen.position IS NULL) AS unseen
FROM (SELECT DISTINCT corpus, dataset, split, position FROM exposure WHERE level = 'too_short')
LEFT JOIN (SELECT DISTINCT corpus, dataset, split, position FROM private.sightings) AS seen
    USING (corpus, dataset, split, position)
WHERE corpus = $corpus AND list_contains($splits::VARCHAR[], split) AND list_contains($datasets::VARCHAR[], dataset)
