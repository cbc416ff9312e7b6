-- name: effect_experiments
-- Every experiment, with what its current rows for some corpora were made from, if this method made any.
SELECT e.*, l.covariate_source, l.step, l.step_corpus
FROM experiments AS e
LEFT JOIN (
    SELECT DISTINCT ON (experiment) experiment, covariate_source, step, step_corpus
    FROM private.current_effects
    WHERE corpora = $corpora AND method = $method
) AS l USING (experiment)
ORDER BY e.dataset, e.task, e.split, e.label_set, e.k, e.harness_task, e.metric, experiment

-- name: effect_counts
SELECT
    run, position, greatest(len(words), 1) AS words, gold_count AS gold,
    coalesce(credit, correct) AS correct, predicted_count - coalesce(credit, correct) AS wrong,
    dense_rank() OVER (ORDER BY subtask) - 1 AS subtask
FROM predictions
WHERE experiment = $experiment

-- name: corpora_with_steps
SELECT DISTINCT corpus FROM private.shards WHERE json_extract_string(settings, 'tokens_per_step') IS NOT NULL

-- name: effect_exposure
-- A split's levels by position, without the copies after `$step`. The stamp is read with them, so that a scan cannot
-- come between the two.
WITH met AS (
    SELECT position, max(strength) AS strength, count(*) AS copies
    FROM private.matches
    WHERE corpus = $corpus AND dataset = $dataset AND task = $task AND split = $split
        AND coalesce(step <= $step::BIGINT, true)
    GROUP BY position
), rephrased AS (
    SELECT position
    FROM private.likenesses
    WHERE corpus = $corpus AND dataset = $dataset AND split = $split AND level = 'similar'
        AND coalesce(step <= $step::BIGINT, true)
), sighted AS (
    SELECT position FROM private.sightings WHERE corpus = $corpus AND dataset = $dataset AND split = $split
)
SELECT
    CASE
        WHEN x.documents = 0 AND x.level <> 'similar' THEN x.level
        WHEN met.copies > 0 THEN ['text', 'annotated', 'labelled'][met.strength]
        -- All its copies come later, so it has the level that it would have without them.
        WHEN position IN (FROM rephrased) THEN 'similar'
        WHEN s.too_short OR position IN (FROM sighted) THEN 'too_short'
        WHEN t.by_any_rules AND NOT t.outdated THEN 'clean'
        ELSE 'unchecked'
    END AS level,
    coalesce(met.copies, 0) AS copies, t.stamp, coalesce(i.subject, '') AS subject,
    CASE
        WHEN i.question IS NULL THEN coalesce('document ' || s.document, 'block ' || (position // 20)::VARCHAR)
        ELSE coalesce('passage ' || md5(i.context), 'item ' || position::VARCHAR)
    END AS document
FROM exposure AS x
JOIN (
    SELECT name AS dataset, split, position, document, too_short
    FROM private.sentences JOIN private.datasets USING (dataset_id)
) AS s USING (dataset, split, position)
LEFT JOIN items AS i USING (dataset, split, position)
LEFT JOIN met USING (position)
JOIN private.exposure_stamps AS t USING (corpus, dataset)
WHERE corpus = $corpus AND dataset = $dataset AND task = $task AND split = $split
ORDER BY position

-- name: effect_rows
-- The rows of whole experiments, then those by the number of copies, and then those of each subject.
SELECT
    experiment, model, dataset, task, split, label_set, k, corpus, level, sentences, documents,
    score, gap, gap_low, gap_high, detectable, covariate, note, metric, nullif(subject, '') AS subject,
    nullif(copies, '') AS copies, corpora, step, step_corpus
FROM private.current_effects AS l
ORDER BY
    l.subject <> '', l.copies <> '', dataset, task, split, label_set, k, metric, experiment, len(corpora) DESC, corpus,
    l.subject, list_position(['1', '2-9', '10+'], l.copies),
    list_position(['exposed', 'unexposed', 'labelled', 'annotated', 'text', 'similar', 'too_short', 'unchecked', 'clean'], level)

-- name: other_imports
-- Imported experiments of a model on a split, other than those of one file.
SELECT experiment
FROM experiments
WHERE model = $model AND dataset = $dataset AND task = $task AND split = $split AND revision <> $revision
