-- name: replace_dataset
-- Put a dataset in the place of the one of its name, or remove that one. Matches stay if the content is the same.
CREATE OR REPLACE TEMP TABLE replaced AS SELECT dataset_id FROM private.datasets SEMI JOIN new_name USING (name);

DELETE FROM private.datasets WHERE dataset_id IN (FROM replaced);
DELETE FROM private.dataset_files WHERE dataset_id IN (FROM replaced);
DELETE FROM private.sentences WHERE dataset_id IN (FROM replaced);
DELETE FROM private.gold_labels WHERE dataset_id IN (FROM replaced);

INSERT INTO private.datasets BY NAME FROM new_datasets;
INSERT INTO private.dataset_files BY NAME FROM new_dataset_files;
INSERT INTO private.sentences BY NAME FROM new_sentences;
INSERT INTO private.gold_labels BY NAME FROM new_gold_labels;

DELETE FROM replaced WHERE dataset_id IN (SELECT dataset_id FROM private.datasets);
DELETE FROM private.items WHERE dataset_id IN (FROM replaced);
-- Its searches for paraphrases and translations are stored as datasets are.
INSERT INTO replaced SELECT search_id FROM private.likeness_searches SEMI JOIN replaced USING (dataset_id);
DELETE FROM private.likeness_searches WHERE search_id IN (FROM replaced);
DELETE FROM private.text_matches WHERE dataset_id IN (FROM replaced);
DELETE FROM private.annotated_matches WHERE dataset_id IN (FROM replaced);
DELETE FROM private.joins WHERE dataset_id IN (FROM replaced);
UPDATE private.passes AS p
SET datasets = [id FOR id IN p.datasets IF NOT list_contains(gone.ids, id)]
FROM (SELECT list(dataset_id) AS ids FROM replaced) AS gone
WHERE list_has_any(p.datasets, gone.ids);

-- name: put_items
-- Keep a question benchmark's items. This stands apart from replace_dataset, which spools of release 1 call without any.
DELETE FROM private.items WHERE dataset_id IN (SELECT dataset_id FROM new_items);
INSERT INTO private.items BY NAME FROM new_items;
