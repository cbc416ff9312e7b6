-- The keys of the stored matches that a user has rejected. Every view of levels leaves these out.
SELECT shard_id, line, dataset_id, split, position, level, copy
FROM private.named_copies(true)
SEMI JOIN (FROM private.latest_verdicts WHERE rejected) USING (copy)
