-- name: judge_copies
-- Store verdicts on copies.
INSERT OR IGNORE INTO private.copy_verdicts BY NAME FROM new_copy_verdicts;
