-- A hash of some of a local file's content. NULL for a URL, and for what an earlier release scanned.
ALTER TABLE private.shards ADD COLUMN fingerprint BIGINT;

-- Where a copy starts: the field of its record, and the line of the document's text, from 1.
ALTER TABLE private.text_matches ADD COLUMN field VARCHAR;
ALTER TABLE private.text_matches ADD COLUMN text_line INTEGER;
ALTER TABLE private.found_sentences ADD COLUMN field VARCHAR;
ALTER TABLE private.found_sentences ADD COLUMN text_line INTEGER;
-- The document's own text for the sentence.
ALTER TABLE private.found_sentences ADD COLUMN excerpt VARCHAR;
