-- Per corpus and dataset, a stamp that changes whenever the dataset's exposure could.
-- It rests on what is stored, never on today's matching rules, and is spelled as earlier releases spelled it. So their
-- effects outlast an upgrade.
SELECT
    c.corpus, c.dataset, c.outdated, c.by_any_rules,
    md5(concat_ws(
        ' ', c.dataset_id, c.by_any_rules, s.shards, m.matches, m.strengths, m.places,
        CASE WHEN NOT c.by_any_rules OR r.rules = 1 THEN NULL WHEN r.rules = 2 THEN 'true' ELSE r.rules::VARCHAR END,
        u.seen, x.rejected, 'similar ' || l.places
    )) AS stamp
FROM private.coverage AS c
JOIN (SELECT corpus, bit_xor(shard_id) AS shards FROM private.shards GROUP BY corpus) AS s USING (corpus)
LEFT JOIN (
    SELECT corpus, dataset_id, min(rules) AS rules
    FROM (
        SELECT shard_id, dataset_id, max(rules) AS rules
        FROM (SELECT shard_id, rules, unnest(datasets) AS dataset_id FROM private.passes WHERE done)
        GROUP BY ALL
    )
    JOIN private.shards USING (shard_id)
    GROUP BY ALL
) AS r USING (corpus, dataset_id)
LEFT JOIN (
    SELECT corpus, dataset_id, count(*) AS matches, sum(strength) AS strengths, sum(position * strength) AS places
    FROM private.stored_matches
    JOIN private.shards USING (shard_id)
    GROUP BY ALL
) AS m USING (corpus, dataset_id)
LEFT JOIN (
    -- Copies that nothing supports make a sentence too_short.
    SELECT corpus, dataset_id, sum(position + 1) AS seen
    FROM private.text_matches
    JOIN private.shards USING (shard_id)
    WHERE NOT supported
    GROUP BY ALL
) AS u USING (corpus, dataset_id)
LEFT JOIN (
    SELECT corpus, dataset_id, sum(position + 1) AS places FROM private.likenesses WHERE level = 'similar' GROUP BY ALL
) AS l USING (corpus, dataset_id)
LEFT JOIN (
    SELECT corpus, dataset_id, md5(string_agg(copy, ' ' ORDER BY copy)) AS rejected
    FROM private.rejected
    JOIN private.shards USING (shard_id)
    GROUP BY ALL
) AS x USING (corpus, dataset_id)
