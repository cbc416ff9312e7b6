-- One row per dataset sentence, task and document that holds it. Twins share the rows of the first of them.
SELECT
    m.* REPLACE (own.position AS position), m.position AS stored_position, s.corpus, d.name AS dataset, s.path AS shard,
    s.name, doc.subset, doc.record_id, doc.text_hash, doc.url,
    [part.step FOR part IN doc.steps IF part.start < coalesce(m."end", m.start + 1)][-1] AS step
FROM private.stored_matches AS m
JOIN private.datasets AS d USING (dataset_id)
JOIN private.shards AS s USING (shard_id)
JOIN private.documents AS doc USING (shard_id, line)
JOIN private.sentences AS own
    ON own.dataset_id = m.dataset_id AND own.split = m.split AND coalesce(own.twin_of, own.position) = m.position
