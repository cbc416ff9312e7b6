-- One row per corpus and shard: how much of it was read.
-- name: The last part of the shard's path.
-- status: pending, complete, partial (stopped early) or failed (nothing could be read).
-- documents: Documents that were searched.
-- bytes: Decompressed bytes that were read.
-- bad_records: Records that have no text, or that do not parse. The latter are searched as they stand, and are documents too.
-- error: Why the shard was not read to its end; or else its first bad record.
-- size: The file's size as it is stored.
-- layout: The format that it was read as. NULL until it is read, or if only release 1.0 has read it.
-- fields: The fields of its records in which text was searched.
-- unread_fields: The kinds of file that an archive or a crawl has besides text. After an earlier release, also fields.
-- text_fields: The fields that --text-field narrowed the search to. NULL if all were searched.
SELECT
    s.corpus, s.path AS shard, s.name,
    CASE
        WHEN p.done THEN 'complete'
        WHEN p.documents > 0 THEN 'partial'
        WHEN p.error IS NOT NULL THEN 'failed'
        ELSE 'pending'
    END AS status,
    p.documents, p.bytes, p.bad_records, coalesce(p.error, p.first_bad_record) AS error, s.size,
    s.layout, s.fields, s.unread_fields,
    -- Earlier releases stored one name as a string.
    CASE
        WHEN s.layout IN ('files', 'tokens') THEN NULL
        WHEN json_type(s.settings, 'text_field') = 'VARCHAR' THEN [json_extract_string(s.settings, 'text_field')]
        ELSE json_extract(s.settings, 'text_field')::VARCHAR[]
    END AS text_fields
FROM private.shards AS s
JOIN (
    SELECT
        shard_id, bool_and(done) AS done, min(documents) AS documents, min(bytes) AS bytes,
        max(bad_records) AS bad_records, min(error) AS error, min(first_bad_record) AS first_bad_record
    FROM private.passes
    WHERE done OR NOT is_optional
    GROUP BY shard_id
) AS p USING (shard_id)
