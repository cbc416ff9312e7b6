-- Each row of `evidence` once for each source that it belongs to: its subset, web site, shard and document, and % for all.
FROM (
    SELECT
        corpus, dataset, split, position, task, shard, name, line, subset, strength, similarity,
        unnest([
            '%',
            'subset:' || subset,
            'site:' || nullif(lower(regexp_extract(url, '^\w+://(?:[^/?#]*@)?(?:www\.)?([^/:?#]+)', 1)), ''),
            'shard:' || shard,
            'document:' || shard || ':' || line::VARCHAR
        ]) AS source
    FROM private.evidence
)
WHERE source IS NOT NULL
