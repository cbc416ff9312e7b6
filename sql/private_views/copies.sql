-- One row per dataset sentence and document that holds it or may, rejected or not, with all that is needed to judge it.
-- `copy` is NULL where only an earlier release scanned the document.
SELECT
    s.corpus, d.name AS dataset, c.split, own.position, c.copy, c.level, s.path AS shard, s.name, c.line, doc.subset,
    coalesce(t.field, f.field) AS field, coalesce(t.start, a.start) AS start, coalesce(t."end", a."end") AS "end",
    coalesce(t.similarity, a.similarity) AS similarity, coalesce(a.reason, t.reason) AS reason,
    coalesce(a.evidence, t.evidence) AS evidence, coalesce(array_to_string(a.words, ' '), t.excerpt) AS excerpt,
    a.shape, a.labels, t.context, t.context_start, t.marks,
    -- A sentence may stand among its labels in one place, and as text in another.
    CASE
        WHEN len(t.other_places) > 0 THEN t.other_places
        WHEN a."end" <= t.start OR a.start >= t."end" THEN [{start: a.start, excerpt: array_to_string(a.words, ' ')}]
        ELSE []
    END AS other_places,
    v.rejected, v.note, v.file, v.judged
FROM private.named_copies(false) AS c
LEFT JOIN (
    SELECT DISTINCT ON (shard_id, line, dataset_id, split, position) *
    FROM (FROM private.text_matches WHERE supported IS NOT NULL UNION ALL BY NAME FROM private.stored_likenesses() WHERE is_similar)
    ORDER BY supported IS TRUE DESC, is_similar IS TRUE DESC
) AS t USING (shard_id, line, dataset_id, split, position)
LEFT JOIN (
    SELECT DISTINCT ON (shard_id, line, dataset_id, split, position) *
    FROM private.annotated_matches
    ORDER BY labelled DESC, task
) AS a USING (shard_id, line, dataset_id, split, position)
LEFT JOIN (SELECT shard_id, line, start, min(field) AS field FROM private.found_sentences GROUP BY ALL) AS f
    ON f.shard_id = c.shard_id AND f.line = c.line AND f.start = a.start
JOIN private.documents AS doc ON doc.shard_id = c.shard_id AND doc.line = c.line
JOIN private.shards AS s ON s.shard_id = c.shard_id
JOIN private.datasets AS d ON d.dataset_id = c.dataset_id
JOIN private.sentences AS own
    ON own.dataset_id = c.dataset_id AND own.split = c.split AND coalesce(own.twin_of, own.position) = c.position
LEFT JOIN private.latest_verdicts AS v ON v.copy = c.copy
