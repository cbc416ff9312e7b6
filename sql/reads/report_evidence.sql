-- In these statements `$splits` lists the corpus, dataset and split of all that the report covers.

-- name: report_sources
-- For each kind of source, the `$most` that hold most of all the datasets together.
WITH held AS (
    SELECT
        corpus, dataset, source, max(strength) AS strength, min(name) AS name, min(line) AS line, min(subset) AS subset,
        min(shard) AS shard
    FROM private.sources
    SEMI JOIN (SELECT unnest($splits, recursive := true)) USING (corpus, dataset, split)
    WHERE source <> '%'
    GROUP BY corpus, dataset, split, position, source
), by_dataset AS (
    SELECT
        corpus, dataset, source, min(name) AS name, min(line) AS line, min(subset) AS subset, min(shard) AS shard,
        count(*) AS found, count(*) FILTER (strength = 3) AS labelled
    FROM held
    GROUP BY corpus, dataset, source
), summed AS (
    SELECT
        corpus, source, split_part(source, ':', 1) AS kind, min(name) AS name, min(line) AS line, min(subset) AS subset,
        min(shard) AS shard, list(dataset ORDER BY found DESC, dataset) AS datasets,
        sum(found)::BIGINT AS found, sum(labelled)::BIGINT AS labelled
    FROM by_dataset
    GROUP BY corpus, source
)
SELECT
    *, (corpus, shard) IN (SELECT (corpus, path) FROM private.shards WHERE layout = 'files') AS whole_file,
    count(*) OVER (PARTITION BY kind) AS of_kind,
    row_number() OVER (
        PARTITION BY kind ORDER BY found DESC, labelled DESC, corpus, if(kind = 'document', (name, line), NULL), source
    ) AS place
FROM summed
WHERE NOT (kind = 'shard' AND whole_file) -- it is among the documents
QUALIFY place <= $most
ORDER BY kind, place

-- name: report_source_counts
-- The sentences at each level in each of `$sources`: for each corpus and task, and with either left out for the one
-- that leaked most.
SELECT corpus, dataset, split, source, task, ['text', 'annotated', 'labelled'][strength] AS level, count(*) AS count
FROM (
    SELECT corpus, dataset, split, source, task, max(strength) AS strength
    FROM private.sources
    SEMI JOIN (SELECT unnest($splits, recursive := true)) USING (corpus, dataset, split)
    WHERE source IN (SELECT unnest($sources::VARCHAR[]))
    GROUP BY dataset, split, source, position, CUBE (corpus, task)
)
GROUP BY ALL
ORDER BY ALL

-- name: report_entries
-- `$most` sentences, with their best copy for each task in each corpus and in each of `$sources`. Every split, level
-- and source takes turns, so that a small count is shown whole. Those with no text to show get `$unknown` turns.
-- Within a round, the order is that of `$datasets`.
WITH best AS MATERIALIZED (
    SELECT corpus, dataset, split, position, source, task, strength, shard, line
    FROM private.sources
    SEMI JOIN (SELECT unnest($splits, recursive := true)) USING (corpus, dataset, split)
    WHERE source IN (SELECT unnest(['%'] || $sources::VARCHAR[]))
    QUALIFY row_number() OVER (
        PARTITION BY corpus, dataset, split, position, source, task ORDER BY strength DESC, similarity DESC, shard, line
    ) = 1
), exposures AS MATERIALIZED (
    SELECT
        corpus, dataset, split, position, max(documents) AS documents, bool_or(in_other_split) AS in_other_split,
        min(list_position(['labelled', 'annotated', 'text', 'similar', 'too_short', 'unchecked'], level)) AS rank
    FROM exposure
    SEMI JOIN (SELECT unnest($splits, recursive := true)) USING (corpus, dataset, split)
    WHERE level <> 'clean'
    GROUP BY corpus, dataset, split, position
), turns AS (
    -- In each round the sources come after the splits and levels.
    SELECT
        dataset, split, position,
        row_number() OVER (PARTITION BY corpus, dataset, split, source, max(strength) ORDER BY position) + 0.5 AS turn
    FROM best
    WHERE source <> '%'
    GROUP BY corpus, dataset, split, position, source
    UNION ALL
    SELECT dataset, split, position, row_number() OVER (PARTITION BY corpus, dataset, split, min(rank) ORDER BY position) AS turn
    FROM exposures
    GROUP BY dataset, split, position, ROLLUP (corpus)
    QUALIFY turn <= $unknown OR min(rank) <= 4
), chosen AS MATERIALIZED (
    SELECT
        dataset, split, position, turn, min(rank) AS rank, sum(documents)::BIGINT AS documents,
        bool_or(in_other_split) AS in_other_split,
        list({corpus: corpus, level: ['similar', 'too_short', 'unchecked'][rank - 3]}) FILTER (documents = 0) AS unknown
    FROM (SELECT dataset, split, position, min(turn) AS turn FROM turns GROUP BY ALL)
    JOIN exposures USING (dataset, split, position)
    GROUP BY dataset, split, position, turn
    ORDER BY turn, min(rank), split = 'train', list_position($datasets, dataset), split, position
    LIMIT $most
), documents AS (
    SELECT
        corpus, dataset, split, position, shard, line, map(list(task), list(level)) AS levels,
        first(e ORDER BY strength DESC, list_position(['ner', 'chunk', 'pos'], task)) AS copy
    FROM private.evidence AS e
    SEMI JOIN (FROM best SEMI JOIN chosen USING (dataset, split, position))
        USING (corpus, dataset, split, position, shard, line)
    GROUP BY ALL
), stored AS MATERIALIZED (
    -- Each of those with the keys of its stored rows.
    SELECT d.*, s.shard_id, s.layout, own.dataset_id, coalesce(own.twin_of, own.position) AS stored_position
    FROM documents AS d
    JOIN private.shards AS s ON s.corpus = d.corpus AND s.path = d.shard
    JOIN private.datasets AS named ON named.name = d.dataset
    JOIN private.sentences AS own ON own.dataset_id = named.dataset_id AND own.split = d.split AND own.position = d.position
), rebuilt AS (
    -- The document's own text for a rebuilt sentence. Of a long one only the start is stored, which may lack the copy.
    SELECT
        d.shard_id, d.line, d.dataset_id, d.split, d.position,
        {
            text: string_agg(f.excerpt || if(len(f.excerpt) < f."end" - f.start, ' …', ''), chr(10) ORDER BY f.start)
                FILTER (len(f.excerpt) = f."end" - f.start OR len(f.words) < 2 * len(a.words)),
            field: arg_min_null(f.field, f.start), text_line: min(f.text_line)
        } AS rebuilt
    FROM stored AS d
    JOIN (SELECT * RENAME (position AS stored_position) FROM private.annotated_matches) AS a
        USING (shard_id, line, dataset_id, split, stored_position)
    JOIN private.found_sentences AS f ON f.shard_id = d.shard_id AND f.line = d.line AND f.start < a."end" AND f."end" > a.start
    WHERE a.task = d.copy.task
    GROUP BY d.shard_id, d.line, d.dataset_id, d.split, d.position
), copies AS (
    SELECT
        dataset, split, position,
        list(
            struct_insert(copy, levels := levels, sources := sources, layout := layout, rebuilt := rebuilt, text_match := text_match)
            ORDER BY copy.strength DESC, copy.similarity DESC, corpus, shard, line
        ) AS copies
    FROM stored
    JOIN (
        SELECT corpus, dataset, split, position, shard, line, list(DISTINCT source) FILTER (source <> '%') AS sources
        FROM best SEMI JOIN chosen USING (dataset, split, position)
        GROUP BY ALL
    ) USING (corpus, dataset, split, position, shard, line)
    LEFT JOIN rebuilt USING (shard_id, line, dataset_id, split, position)
    LEFT JOIN (
        SELECT shard_id, line, dataset_id, split, position AS stored_position, {field: field, text_line: text_line} AS text_match
        FROM private.text_matches
        WHERE supported
    ) USING (shard_id, line, dataset_id, split, stored_position)
    GROUP BY ALL
), places AS (
    -- The names of all the shards, subsets and web sites that hold a sentence, whether or not their copy is shown.
    SELECT dataset, split, position, map(list(corpus ORDER BY corpus), list(names ORDER BY corpus)) AS places
    FROM (
        SELECT
            corpus, dataset, split, position,
            list_sort(list(DISTINCT if(source = '%', name, source[strpos(source, ':') + 1:]))) AS names
        FROM private.sources
        SEMI JOIN (SELECT unnest($splits, recursive := true)) USING (corpus, dataset, split)
        SEMI JOIN (FROM chosen WHERE documents > 1) USING (dataset, split, position)
        WHERE split_part(source, ':', 1) IN ('%', 'subset', 'site')
        GROUP BY corpus, dataset, split, position
    )
    GROUP BY ALL
), rephrased AS (
    SELECT dataset, split, position, list(l ORDER BY corpus) AS likenesses
    FROM (
        SELECT DISTINCT ON (l.corpus, dataset, split, position) l.*, s.layout
        FROM private.likenesses AS l
        JOIN private.shards AS s USING (shard_id)
        WHERE level = 'similar'
        ORDER BY method, similarity DESC, shard, line
    ) AS l
    SEMI JOIN chosen USING (dataset, split, position)
    GROUP BY dataset, split, position
), gold AS (
    SELECT dataset, split, position, map(list(task ORDER BY task DESC), list(labels ORDER BY task DESC)) AS gold
    FROM gold_labels
    SEMI JOIN chosen USING (dataset, split, position)
    GROUP BY ALL
)
SELECT
    chosen.*, ['labelled', 'annotated', 'text', 'similar', 'too_short', 'unchecked'][rank] AS level, s.words, gold, copies, places,
    likenesses,
    CASE WHEN i.question IS NOT NULL THEN i END AS item
FROM chosen
JOIN sentences AS s USING (dataset, split, position)
LEFT JOIN copies USING (dataset, split, position)
LEFT JOIN places USING (dataset, split, position)
LEFT JOIN rephrased USING (dataset, split, position)
LEFT JOIN gold USING (dataset, split, position)
LEFT JOIN (
    SELECT d.name AS dataset, i.* FROM private.items AS i JOIN private.datasets AS d USING (dataset_id)
) AS i USING (dataset, split, position)
ORDER BY turn, rank, split = 'train', list_position($datasets, dataset), split, position

-- name: exposed_ids
SELECT
    corpus, dataset, split, position, task, level, documents, sent_id AS id, i.file, i.row
FROM exposure
JOIN sentences USING (dataset, split, position)
LEFT JOIN items AS i USING (dataset, split, position)
WHERE documents > 0
ORDER BY dataset, corpus, split, position, task
