-- name: copies_to_review
-- Each copy once, the weakest first: those without the gold answer, and by whichever is less of their similarity and
-- their information as a share of `$long` bits. Train splits come last, since they may leak.
SELECT * EXCLUDE (bits)
FROM (
    SELECT
        *, list_sum([TRY_CAST(one AS DOUBLE) FOR one IN json_extract(evidence, ['bits', 'setting_bits', 'answer_bits'])]) AS bits
    FROM private.copies
    WHERE list_contains($levels::VARCHAR[], level)
        AND coalesce(corpus = $corpus::VARCHAR, true) AND coalesce(dataset = $dataset::VARCHAR, true)
    QUALIFY copy IS NULL OR row_number() OVER (PARTITION BY copy ORDER BY corpus, shard, line, position) = 1
)
ORDER BY
    split = 'train', level <> 'too_short', level = 'labelled', least(similarity, bits / $long), bits,
    dataset, split, position, copy

-- name: copies_of_sentence
FROM private.copies WHERE dataset = $dataset AND split = $split AND position = $position ORDER BY corpus, shard, line

-- name: rejection_counts
-- The documents and sentences whose copies were rejected, but for those that would have exposed nothing.
SELECT corpus, dataset, split, count(*) AS copies, count(DISTINCT position) AS sentences
FROM rejections
WHERE NOT stale AND level <> 'too_short'
GROUP BY ALL
ORDER BY ALL
