-- name: documents_to_clean
-- The documents of a corpus that hold a sentence at one of some levels, other than one that too many documents hold.
-- Each of $splits is a dataset's name, a slash and a split.
SELECT
    shard, line, any_value(record_id) AS id, list(DISTINCT dataset ORDER BY dataset) AS datasets, count(*) AS sentences
FROM (
    SELECT *, count(DISTINCT text_hash) OVER (PARTITION BY dataset, split, position) AS holders
    FROM (
        FROM overlap
        UNION ALL BY NAME
        SELECT corpus, dataset, split, position, shard, line, record_id, text_hash, 'too_short' AS level
        FROM private.sightings
        WHERE list_contains($levels::VARCHAR[], 'too_short')
    )
    WHERE corpus = $corpus AND list_contains($splits::VARCHAR[], dataset || '/' || split)
)
WHERE list_contains($levels::VARCHAR[], level) AND ($most::BIGINT IS NULL OR holders <= $most)
GROUP BY shard, line
ORDER BY shard, line
