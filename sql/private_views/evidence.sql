-- One row per dataset sentence, task and document that holds it, with what stands there.
-- `context`, `marks` and `end` are NULL where only the rules of release 1.0, or only the join, saw the copy.
SELECT
    m.corpus, m.dataset, m.split, m.position, m.task, m.shard, m.name, m.line, m.subset, m.record_id, m.url, m.step,
    m.strength, ['text', 'annotated', 'labelled'][m.strength] AS level, m.agreement, a.shape,
    m.similarity, m.start, m."end", a.labels AS found, coalesce(array_to_string(a.words, ' '), t.excerpt) AS excerpt,
    t.context, t.context_start, t.marks, m.reason
FROM private.matches AS m
LEFT JOIN (SELECT * RENAME (position AS stored_position) FROM private.annotated_matches) AS a
    USING (shard_id, line, dataset_id, split, stored_position, task)
LEFT JOIN (SELECT * RENAME (position AS stored_position) FROM private.text_matches WHERE supported) AS t
    USING (shard_id, line, dataset_id, split, stored_position)
