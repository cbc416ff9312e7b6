-- One row per experiment with the original labels, corpus that `tagleak effect` linked to it, and label: how often the corpus has the label, and how well the model uses it.
-- corpus: the corpus; or several, with " + " between their names, whose counts are added
-- label: a POS label, or a span type, whose B- and I- counts are added
-- whole_word: occurrences in the corpus with no letter or digit on either side; NULL for a one-letter label, or one that was not searched for
-- complete: whether every shard was searched for the label to its end
-- gold_count: the label's words or spans in the experiment, over all runs
-- score: accuracy on the label's words for POS, F1 for spans
-- words_loss: points lost under the `words` label set; NULL unless that experiment exists with all else equal
-- proxy_loss: the same for `proxy`
-- shuffled_loss: the same for `shuffled`
WITH counted AS (
    -- A label that stands in several tagsets has the same counts in each.
    SELECT DISTINCT ON (corpus, label) corpus, label, whole_word, tab_delimited, complete FROM label_frequency
), frequencies AS (
    SELECT
        l.experiment, l.corpus, CASE l.task WHEN 'pos' THEN f.label ELSE f.label[3:] END AS label,
        sum(whole_word)::BIGINT AS whole_word, sum(tab_delimited)::BIGINT AS tab_delimited,
        bool_and(complete) AND count(DISTINCT f.corpus) = max(len(corpora)) AS complete
    FROM (SELECT DISTINCT experiment, task, corpus, corpora FROM leak_effect) AS l
    JOIN counted AS f ON list_contains(corpora, f.corpus) AND (l.task = 'pos' OR f.label[:2] IN ('B-', 'I-'))
    GROUP BY 1, 2, 3
), losses AS (
    SELECT
        original AS experiment, label,
        avg(loss) FILTER (label_set = 'words') AS words_loss,
        avg(loss) FILTER (label_set = 'proxy') AS proxy_loss,
        avg(loss) FILTER (label_set = 'shuffled') AS shuffled_loss
    FROM private.label_losses
    GROUP BY ALL
)
SELECT
    experiment, l.model, l.dataset, l.task, l.split, l.k, corpus, label, whole_word, tab_delimited,
    coalesce(complete, false) AS complete, gold_count, s.score, words_loss, proxy_loss, shuffled_loss
FROM leak_effect AS l
JOIN private.class_scores AS s USING (experiment)
LEFT JOIN frequencies USING (experiment, corpus, label)
LEFT JOIN losses USING (experiment, label)
WHERE l.level = 'unexposed' AND l.label_set = 'original'
