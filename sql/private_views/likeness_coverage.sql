-- Per corpus and dataset that `--paraphrases` searched all of it for: whether for paraphrases, and with which models
-- for translations.
SELECT
    corpus, dataset_id, bool_or(model IS NULL) AS paraphrases,
    string_agg(DISTINCT model, ', ' ORDER BY model) AS translation_model
FROM (
    SELECT corpus, search_id, count(DISTINCT shard_id) AS shards
    FROM (SELECT shard_id, unnest(datasets) AS search_id FROM private.current_passes WHERE done)
    JOIN private.shards USING (shard_id)
    GROUP BY ALL
)
JOIN private.likeness_searches USING (search_id)
SEMI JOIN (SELECT corpus, count(*) AS shards FROM private.shards GROUP BY corpus) USING (corpus, shards)
GROUP BY corpus, dataset_id
