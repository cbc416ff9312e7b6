-- A hash of all of a document's text. NULL for what an earlier release scanned.
ALTER TABLE private.documents ADD COLUMN whole_hash BIGINT;
-- The first few other places where the document holds the item, each as its `start` and its `excerpt`.
ALTER TABLE private.text_matches ADD COLUMN other_places STRUCT(start INTEGER, excerpt VARCHAR)[];
