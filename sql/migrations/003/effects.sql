-- The revision as it was asked for, such as step1000. It is no part of the experiment's id.
ALTER TABLE private.experiments ADD COLUMN checkpoint VARCHAR;

-- The number of copies joins the key, so the table is made anew.
CREATE TEMPORARY TABLE earlier_effects AS FROM private.leak_effects;
DROP TABLE private.leak_effects;
-- A row says that the user linked this experiment's model to these corpora. It is shown only while `stamp` is current.
CREATE TABLE private.leak_effects (
    experiment VARCHAR NOT NULL,
    corpus VARCHAR NOT NULL, -- the names in `corpora`, with " + " between them
    corpora VARCHAR[] NOT NULL, -- in order of name
    stamp VARCHAR NOT NULL, -- the stamp of each of them, with a space between
    step BIGINT, -- copies that come after this training step of `step_corpus` do not count
    step_corpus VARCHAR,
    subject VARCHAR NOT NULL DEFAULT '', -- empty for the whole experiment
    copies VARCHAR NOT NULL DEFAULT '', -- empty for any number
    level VARCHAR NOT NULL,
    method INTEGER NOT NULL, -- the version of the estimate
    covariate VARCHAR NOT NULL,
    covariate_source VARCHAR NOT NULL, -- the reference experiment, or the digest of the dataset that the baseline learnt from
    sentences INTEGER NOT NULL,
    documents INTEGER NOT NULL,
    score DOUBLE,
    gap DOUBLE,
    gap_low DOUBLE,
    gap_high DOUBLE,
    detectable DOUBLE,
    note VARCHAR,
    PRIMARY KEY (experiment, corpus, stamp, subject, copies, level)
);
INSERT INTO private.leak_effects BY NAME SELECT *, [corpus] AS corpora FROM earlier_effects;
DROP TABLE earlier_effects;
