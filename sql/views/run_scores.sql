-- One row per complete experiment, run and metric.
-- experiment: the experiment
-- run: the run, from 0
-- metric: accuracy; for spans also precision, recall and f1. Generated lines add each with the suffix _before_error. For a question benchmark, the harness's own names
-- main: whether this is the task's own metric: accuracy for POS, f1 for spans, the chosen one for a question benchmark
-- score: from 0 to 100
WITH planned AS (
    SELECT experiment, run, tagger, unnest(positions) AS position FROM private.experiment_runs
), counted AS (
    SELECT
        experiment, run, '' AS suffix,
        len(words) AS words, correct_words, correct, gold_count AS gold, predicted_count AS predicted
    FROM predictions
    WHERE task <> 'answer'
    UNION ALL
    SELECT
        experiment, run, '_before_error', before_error.words, before_error.correct_words,
        before_error.correct, before_error.gold, before_error.predicted
    FROM planned JOIN private.predictions USING (tagger, position)
    WHERE before_error IS NOT NULL
), earned AS (
    SELECT experiment, run, subtask, unnest(credits, recursive := true)
    FROM planned JOIN private.predictions USING (tagger, position)
), by_subtask AS (
    -- Where each item weighs alike, all are in one subtask.
    SELECT experiment, run, earned.metric, avg(credit) AS credit
    FROM earned JOIN private.experiments AS e USING (experiment)
    GROUP BY experiment, run, earned.metric, CASE WHEN list_contains(e.averaged_metrics, earned.metric) THEN subtask END
), metrics AS (
    -- As in conlleval, a ratio with nothing under it is 0.
    SELECT
        experiment, run, suffix,
        unnest(['accuracy', 'precision', 'recall', 'f1']) AS name,
        unnest([
            100 * sum(correct_words) / greatest(sum(words), 1),
            100 * sum(correct) / greatest(sum(predicted), 1),
            100 * sum(correct) / greatest(sum(gold), 1),
            200 * sum(correct) / greatest(sum(gold + predicted), 1)
        ]) AS score
    FROM counted
    GROUP BY experiment, run, suffix
    UNION ALL
    SELECT experiment, run, '', metric, 100 * avg(credit) FROM by_subtask GROUP BY experiment, run, metric
)
SELECT
    experiment, run, name || suffix AS metric,
    name || suffix = coalesce(e.metric, CASE e.task WHEN 'pos' THEN 'accuracy' ELSE 'f1' END) AS main,
    score
FROM metrics JOIN experiments AS e USING (experiment)
WHERE e.complete AND (e.task <> 'pos' OR name = 'accuracy')
