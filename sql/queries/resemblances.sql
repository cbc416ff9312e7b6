-- Texts that resemble an item, beside that item: the likely rephrased, and then a looser list to review, which changes no level.
-- It needs a scan with --paraphrases.
SELECT
    corpus, dataset, split, position, level = 'similar' AS is_similar, method, round(similarity, 2) AS similarity,
    i.question, excerpt, reason, shard, line, start
FROM private.likenesses
JOIN items AS i USING (dataset, split, position)
ORDER BY is_similar DESC, method, similarity DESC, corpus, dataset, split, position, shard, line
