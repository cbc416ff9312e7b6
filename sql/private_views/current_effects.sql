-- The stored effects whose scans, dataset and covariate have not changed since.
WITH links AS (
    SELECT DISTINCT corpora, dataset, unnest(corpora) AS corpus
    FROM private.leak_effects
    JOIN (SELECT experiment, dataset FROM private.experiments) USING (experiment)
), scans AS (
    SELECT
        corpora, dataset, string_agg(stamp, ' ' ORDER BY corpus) AS stamp,
        bool_or(outdated) AS outdated, bool_and(by_any_rules) AS by_any_rules
    FROM links
    JOIN private.exposure_stamps USING (corpus, dataset)
    GROUP BY corpora, dataset
)
SELECT
    -- What older matching rules did not find was stored as clean, and is unchecked.
    l.* REPLACE (CASE WHEN s.outdated AND l.level = 'clean' THEN 'unchecked' ELSE l.level END AS level),
    e.model, e.dataset, e.task, e.split, e.label_set, e.k, e.metric
FROM private.leak_effects AS l
JOIN private.experiments AS e USING (experiment)
JOIN scans AS s ON s.corpora = l.corpora AND s.dataset = e.dataset AND s.stamp = l.stamp
SEMI JOIN main.datasets AS d ON d.dataset = e.dataset AND d.digest = e.dataset_digest
WHERE l.covariate_source IN (SELECT digest FROM main.datasets UNION ALL SELECT experiment FROM private.experiments)
    -- The first method stored both of those levels, one of them empty.
    AND NOT (l.method = 1 AND s.outdated AND l.level = CASE WHEN s.by_any_rules THEN 'unchecked' ELSE 'clean' END)
