-- name: copies_to_review
-- Each copy with no verdict, once, the weakest first: those without the gold answer, and among them by whichever is less
-- of their similarity and their information as a share of `$long` bits. Train splits come last, since they may leak.
SELECT * EXCLUDE (bits, rejected, file, judged)
FROM (
    SELECT *, list_sum(json_extract(evidence, ['bits', 'setting_bits', 'answer_bits'])::DOUBLE[]) AS bits
    FROM private.copies
    WHERE rejected IS NULL AND list_contains($exposed::VARCHAR[], level) <> $doubtful
        AND coalesce(corpus = $corpus::VARCHAR, true) AND coalesce(dataset = $dataset::VARCHAR, true)
    QUALIFY row_number() OVER (PARTITION BY copy ORDER BY corpus, shard, line, position) = 1
)
ORDER BY
    copy IS NOT NULL, split = 'train', level = 'labelled', least(similarity, bits / $long), bits,
    dataset, split, position, copy
LIMIT $limit

-- name: rejections_of_sentence
FROM rejections WHERE dataset = $dataset AND split = $split AND position = $position

-- name: copies_of_sentence
FROM private.copies WHERE dataset = $dataset AND split = $split AND position = $position ORDER BY corpus, shard, line

-- name: rejection_counts
-- The documents and sentences whose copies were rejected, but for those that would have exposed nothing.
SELECT corpus, dataset, split, count(*) AS copies, count(DISTINCT position) AS sentences
FROM rejections
WHERE NOT stale AND level NOT IN ('similar', 'too_short')
GROUP BY ALL
ORDER BY ALL
