-- name: documents_to_clean
-- The documents of a corpus that hold a sentence at one of some levels, other than one that too many documents hold.
-- Each of $splits is a dataset's name, a slash and a split. `items` is NULL where one was rebuilt from among its labels
-- or is only similar, since no cut is sure to remove that.
WITH rebuilt AS (
    SELECT DISTINCT s.path AS shard, m.line, d.name AS dataset, true AS is_rebuilt
    FROM private.annotated_matches AS m
    ANTI JOIN private.rejected USING (shard_id, line, dataset_id, split, position)
    JOIN private.shards AS s USING (shard_id)
    JOIN private.datasets AS d USING (dataset_id)
    WHERE s.corpus = $corpus
)
SELECT
    shard, line, any_value(record_id) AS id, list(DISTINCT dataset ORDER BY dataset) AS datasets, count(*) AS sentences,
    CASE WHEN count(is_rebuilt) = 0 AND bool_and(level <> 'similar') THEN list({'dataset': dataset, 'split': split, 'position': position}) END AS items
FROM (
    SELECT *, count(DISTINCT text_hash) OVER (PARTITION BY dataset, split, position) AS holders
    FROM (
        FROM overlap
        UNION ALL BY NAME
        SELECT corpus, dataset, split, position, shard, line, record_id, text_hash, 'too_short' AS level
        FROM private.sightings
        WHERE list_contains($levels::VARCHAR[], 'too_short')
        UNION ALL BY NAME
        SELECT corpus, dataset, split, position, shard, line, record_id, text_hash, level
        FROM private.likenesses
        WHERE list_contains($levels::VARCHAR[], level)
    )
    WHERE corpus = $corpus AND list_contains($splits::VARCHAR[], dataset || '/' || split)
)
LEFT JOIN rebuilt USING (shard, line, dataset)
WHERE list_contains($levels::VARCHAR[], level) AND ($most::BIGINT IS NULL OR holders <= $most)
GROUP BY shard, line
ORDER BY shard, line
