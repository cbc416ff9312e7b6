"""A matcher from the cache folder finds what a new one does, whatever has happened to that folder."""

import os

import pytest

from tagleak.core import Store, add_datasets
from tagleak.core.packing import packed
from tagleak.scanner.joining import loading


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(loading, "_FEWEST_KEPT_ROWS", 1)
    monkeypatch.setattr(loading, "_LATEST", {})
    return tmp_path / "cache" / "tagleak" / "matchers"


@pytest.fixture
def check(store, treebank, sample):
    add_datasets(store, [treebank])
    datasets = [row["dataset_id"] for row in store.run("reads/dataset_ids")]
    documents = [" ".join(sentence.words[skip:]).encode() for sentence in sample for skip in (0, 1)]

    def found(matcher):
        matches = matcher.matches(*packed(documents), range(len(documents)))
        return [(matcher.targets.identity(m.row), m.copy.start, m.copy.similarity, m.supported) for m in matches]

    def check(store=store):
        loading._LATEST.clear()
        assert found(loading.matcher_for(store, datasets)) == expected != []

    expected, check.datasets = found(loading.matcher_for(store, datasets)), datasets
    return check


def test_a_kept_matcher_needs_no_database(kept, check):
    check()
    check(store=None)


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 0.999])
def test_a_cut_file_is_made_again(kept, check, share):
    check()
    (path,) = kept.iterdir()
    os.truncate(path, int(share * path.stat().st_size))
    check()
    check(store=None)


def test_a_folder_that_cannot_be_made_costs_only_time(kept, check):
    kept.parents[1].write_text("a file in its place")
    check()


def test_a_matcher_of_a_database_without_the_dataset_is_not_kept(kept, check, tmp_path):
    add_datasets(other := Store(tmp_path / "other.duckdb"), [])
    loading.matcher_for(other, check.datasets)
    check()


def test_other_code_gets_another_file_and_few_are_kept(kept, check, monkeypatch):
    for version in range(6):
        monkeypatch.setattr(loading, "_code", lambda version=version: [version])
        check()
        assert len(list(kept.iterdir())) == min(version + 1, 4)
