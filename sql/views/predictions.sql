-- One row per experiment, run and sentence or item. Over any rows of a tagging task, 200 * sum(correct) / sum(gold_count + predicted_count) is the main score: F1 for spans, accuracy for POS.
-- experiment: the experiment
-- run: the run, from 0
-- words: the sentence's words
-- gold: the dataset's labels, in IOB2 for spans
-- predicted: the predicted labels under the dataset's own names; NULL for a word that got none
-- correct: spans that are right; for POS, words; for an item, 1 if it has full credit
-- gold_count: gold spans; for POS, words; for an item, 1
-- predicted_count: predicted spans; for POS, words; for an item, 1
-- correct_words: words whose label is right
-- uncertain_words: words whose winner a top-N list could not prove
-- dropped_demos: demonstrations left out so that this sentence fitted the window
-- too_long: whether the sentence did not fit even with no demonstration
-- output: the line as the model wrote it, in unconstrained decoding
-- format_error: the first word, from 0, at which that line broke the format; NULL if it did not
-- credit: for an item, its result under the main metric, from 0 to 1; else NULL
-- subtask: the harness's task that the item counts in, where the main score is the plain mean of such tasks; else NULL
WITH planned AS (
    SELECT experiment, run, tagger, unnest(positions) AS position FROM private.experiment_runs
)
SELECT
    e.experiment, planned.run, e.model, e.dataset, e.task, e.split, p.position, p.words, p.gold, p.predicted,
    CASE e.task WHEN 'answer' THEN (p.credits[1].credit = 1)::BIGINT ELSE len(p.correct_items) END AS correct,
    CASE e.task WHEN 'answer' THEN 1 ELSE len(p.gold_items) END AS gold_count,
    CASE e.task WHEN 'answer' THEN 1 WHEN 'pos' THEN len(p.words) ELSE len(p.predicted_items) END AS predicted_count,
    p.correct_words, p.uncertain_words, p.dropped_demos, p.too_long, p.output, p.format_error, p.credits[1].credit AS credit,
    CASE WHEN list_contains(e.averaged_metrics, e.metric) THEN p.subtask END AS subtask
FROM planned
JOIN private.predictions AS p USING (tagger, position)
JOIN private.experiments AS e USING (experiment)
SEMI JOIN datasets AS d ON d.dataset = e.dataset AND d.digest = e.dataset_digest
