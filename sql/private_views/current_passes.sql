-- The passes, where one by older matching rules has searched for no dataset. 2 is `RULES` of matching.
SELECT * REPLACE (CASE WHEN rules = 2 THEN datasets ELSE [] END AS datasets) FROM private.passes
