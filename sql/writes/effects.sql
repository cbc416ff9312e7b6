-- name: leak_effects
DELETE FROM private.leak_effects AS old
WHERE EXISTS (FROM new_leak_effects AS new WHERE new.experiment = old.experiment AND new.corpora = old.corpora);
INSERT OR REPLACE INTO private.leak_effects BY NAME SELECT * FROM new_leak_effects;
