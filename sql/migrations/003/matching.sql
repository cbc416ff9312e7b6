-- Why a copy counts or does not, in plain words.
ALTER TABLE private.text_matches ADD COLUMN reason VARCHAR;
ALTER TABLE private.annotated_matches ADD COLUMN reason VARCHAR;
