-- Why a copy counts or does not: in plain words, and as the JSON of its evidence.
ALTER TABLE private.text_matches ADD COLUMN reason VARCHAR;
ALTER TABLE private.text_matches ADD COLUMN evidence VARCHAR;
ALTER TABLE private.annotated_matches ADD COLUMN reason VARCHAR;
ALTER TABLE private.annotated_matches ADD COLUMN evidence VARCHAR;
-- Whether the document holds the item's passage. If it holds nothing else of the item, `supported` is NULL.
ALTER TABLE private.text_matches ADD COLUMN has_passage BOOLEAN;
