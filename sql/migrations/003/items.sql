-- An item's own texts after its question, and its right choices after `key`.
ALTER TABLE private.items ADD COLUMN more_texts VARCHAR[] DEFAULT [];
ALTER TABLE private.items ADD COLUMN other_keys INTEGER[] DEFAULT [];
