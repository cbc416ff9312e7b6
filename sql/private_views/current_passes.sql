-- The passes, where one by older matching rules has searched for no dataset. 3 is `RULES` of core/rules.py.
SELECT * REPLACE (CASE WHEN rules = 3 THEN datasets ELSE [] END AS datasets) FROM private.passes
