-- A search for a dataset's items in other words or, with a model, in another language. It is planned and stored as if
-- it were a dataset: its id stands in `passes.datasets`, and as the `dataset_id` of its rows in `text_matches`.
CREATE TABLE private.likeness_searches (
    search_id BIGINT PRIMARY KEY,
    dataset_id BIGINT NOT NULL,
    model VARCHAR,
    revision VARCHAR
);

-- Only in those rows, whose `supported` is NULL. False for a text that is only listed for review.
ALTER TABLE private.text_matches ADD COLUMN is_similar BOOLEAN;

-- Those rows under their datasets' ids: the best one for each item and document.
CREATE MACRO private.stored_likenesses() AS TABLE
SELECT t.* REPLACE (l.dataset_id AS dataset_id), l.model
FROM private.text_matches AS t
JOIN private.likeness_searches AS l ON l.search_id = t.dataset_id
QUALIFY row_number() OVER (
    PARTITION BY t.shard_id, t.line, l.dataset_id, t.split, t.position ORDER BY t.is_similar DESC, l.model NULLS FIRST
) = 1;

-- A pass with nothing but such searches. Left unfinished, it makes no search incomplete, and waits for `--paraphrases`.
ALTER TABLE private.passes ADD COLUMN is_optional BOOLEAN DEFAULT false;
