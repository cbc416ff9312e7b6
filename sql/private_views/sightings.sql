-- One row per dataset sentence and document where a short copy stands with no support. It may be chance, and is no leak.
SELECT
    s.corpus, d.name AS dataset, own.split, own.position, s.path AS shard, t.line, doc.subset, doc.record_id, doc.text_hash,
    t.similarity, t.start, t."end", t.excerpt, t.context, t.context_start, t.marks, t.reason
FROM (FROM private.text_matches ANTI JOIN private.rejected USING (shard_id, line, dataset_id, split, position)) AS t
JOIN private.sentences AS own ON own.dataset_id = t.dataset_id AND own.split = t.split AND own.twin_of = t.position
JOIN private.datasets AS d ON d.dataset_id = t.dataset_id
JOIN private.shards AS s USING (shard_id)
JOIN private.documents AS doc USING (shard_id, line)
WHERE NOT t.supported
