-- One row per experiment, corpus, subject and level: `leak_effect` within each subject of a question benchmark that has several.
-- subject: the items' subject
-- level: a level of `exposure`; or `exposed`; or `unexposed`, whose score is the subject's clean score
-- sentences: the subject's items at this level
-- documents: the same, with items that share a passage counted once
-- score: the mean over runs, from 0 to 100; NULL where there is no item
-- gap: the score, less what the subject's unexposed items of the same difficulty predict; only for exposed levels
-- gap_low: lower end of the gap's 95% interval; NULL with under 10 documents on a side
-- gap_high: upper end of that interval
-- detectable: the smallest true gap that these data would show four times in five
-- covariate: what measured difficulty, beside length: a reference model, or none
-- note: why a gap or its interval is missing, or why it needs care
-- metric: the harness's metric that was scored
-- corpus: the corpus; or several that were taken together, with " + " between their names
-- corpora: the same names, as a list
-- step: for a checkpoint, the last training step whose copies count; else NULL
-- step_corpus: the corpus that the step is of
SELECT
    experiment, model, dataset, task, split, label_set, k, corpus, level, sentences, documents,
    score, gap, gap_low, gap_high, detectable, covariate, note, metric, subject, corpora, step, step_corpus
FROM private.current_effects
WHERE subject <> ''
