-- name: question_benchmarks
SELECT dataset_id FROM private.datasets WHERE list_contains(tasks, 'answer') ORDER BY dataset_id

-- name: likeness_searches
FROM private.likeness_searches

-- name: paraphrases_to_clean
-- Of some question benchmarks, in one corpus or in each: the similar items of some splits, and whether all were sought.
SELECT corpus, dataset, bool_and(paraphrases) AS paraphrases, sum("similar")::BIGINT AS items
FROM leakage
WHERE task = 'answer' AND coalesce(corpus = $corpus::VARCHAR, true)
    AND list_contains($splits::VARCHAR[], dataset || '/' || split)
GROUP BY ALL
ORDER BY ALL
