-- name: likeness_searches
-- Say what the ids of some searches for paraphrases and translations stand for.
INSERT OR IGNORE INTO private.likeness_searches BY NAME FROM new_likeness_searches;
