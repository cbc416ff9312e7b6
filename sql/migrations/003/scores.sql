-- A harness may score a benchmark by the plain mean of its subtasks, such as subjects, however many items each has.
ALTER TABLE private.experiments ADD COLUMN averaged_metrics VARCHAR[]; -- the metrics that it scores so
ALTER TABLE private.predictions ADD COLUMN subtask VARCHAR;

-- Whether the harness says that its run left out some of the benchmark.
ALTER TABLE private.experiments ADD COLUMN limited BOOLEAN;
