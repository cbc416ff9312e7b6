-- The verdict that counts for each copy that has had one.
SELECT DISTINCT ON (copy) * FROM private.copy_verdicts ORDER BY copy, judged DESC
