-- name: gate_leaks
-- Each dev or test item at one of the levels, which are listed from the worst, with the place of its worst copy.
-- An item that is too short to tell has no place. An empty list of datasets stands for all.
SELECT dataset, split, position, x.level, corpus, o.shard, o.line
FROM exposure AS x
LEFT JOIN (FROM overlap UNION ALL BY NAME FROM private.likenesses WHERE level = 'similar') AS o USING (corpus, dataset, split, position)
WHERE list_contains($corpora, corpus) AND split <> 'train' AND list_contains($levels, x.level)
    AND (len($datasets) = 0 OR list_contains($datasets, dataset))
QUALIFY row_number() OVER (
    PARTITION BY dataset, split, position
    ORDER BY list_position($levels, x.level), list_position($levels, o.level), corpus, o.shard, o.line
) = 1
ORDER BY list_position($levels, x.level), dataset, split, position

-- name: gate_searches
-- Per corpus and dataset with a dev or test split: whether every record of every shard was searched for it.
SELECT corpus, dataset, bool_and(c.complete AND l.unchecked = 0) AS whole, bool_and(l.paraphrases OR l.task <> 'answer') AS paraphrases
FROM leakage AS l
JOIN private.coverage AS c USING (corpus, dataset)
WHERE list_contains($corpora, corpus) AND split <> 'train' AND (len($datasets) = 0 OR list_contains($datasets, dataset))
GROUP BY ALL
ORDER BY ALL
