-- One row per experiment and linked set of corpora: the score, the clean score, the share exposed and the gap.
-- The clean score is that of all that is not exposed, which is `similar`, `unchecked`, `too_short` or `clean`.
-- `not_found_score` is that of the `clean` ones alone.
WITH levels AS MATERIALIZED (
    FROM leak_effect
), rest AS (
    SELECT
        experiment, corpus,
        max(score) FILTER (level = 'unexposed') AS clean_score,
        max(note) FILTER (level = 'unexposed') AS clean_score_note,
        max(sentences) FILTER (level = 'unexposed') AS unexposed,
        coalesce(max(sentences) FILTER (level = 'labelled'), 0) AS labelled,
        coalesce(max(sentences) FILTER (level = 'unchecked'), 0) AS unchecked,
        coalesce(max(sentences) FILTER (level = 'too_short'), 0) AS too_short,
        coalesce(max(sentences) FILTER (level = 'similar'), 0) AS "similar",
        coalesce(max(sentences) FILTER (level = 'clean'), 0) AS not_found,
        max(score) FILTER (level = 'clean') AS not_found_score
    FROM levels
    GROUP BY ALL
)
SELECT
    e.dataset, e.task, e.split, e.system AS model, e.label_set, e.k, e.variant, x.corpus, e.metric, e.mean AS score, e.se,
    clean_score, x.score AS exposed_score, x.sentences + unexposed AS sentences, x.sentences AS exposed,
    100 * x.sentences / (x.sentences + unexposed) AS exposed_share, unchecked, too_short,
    x.gap, x.gap_low, x.gap_high, x.detectable, x.covariate, x.note, x.experiment, not_found, not_found_score,
    labelled, x.corpora, x.step, x.step_corpus, clean_score_note, "similar"
FROM levels AS x
JOIN rest USING (experiment, corpus)
JOIN private.described_experiments AS e USING (experiment)
WHERE x.level = 'exposed'
ORDER BY e.dataset, e.task, e.split, e.system, len(x.corpora) DESC, x.corpus, e.label_set, e.k, x.experiment
