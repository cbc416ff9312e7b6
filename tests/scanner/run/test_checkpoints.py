from tagleak.core import Store
from tagleak.core.db import spool
from tagleak.core.db.store import Writer
from tagleak.scanner import ScanSettings, scan
from tagleak.scanner.readers import blocks
from tagleak.scanner.run import running
from tests.corpora import mixed_corpus, scan_rows


def test_checkpoints_give_the_same_rows_together_as_one_by_one(store, tmp_path, treebank, sample, monkeypatch):
    corpus = mixed_corpus(tmp_path / "corpus", sample, shards=3, documents=150)
    settings, combined, sizes = ScanSettings([corpus], datasets=[treebank], workers=2), spool.combined, []
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 8000)
    monkeypatch.setattr(running, "CHECKPOINT_BYTES", 5000)
    monkeypatch.setattr(Writer, "tick", lambda _: None)  # so all wait for the last commit
    monkeypatch.setattr(spool, "combined", lambda batch: sizes.append(len(batch)) or combined(batch))
    scan(store, settings)
    assert max(sizes) > 1
    monkeypatch.setattr(spool.Change, "fits", lambda _, batch: not batch)
    scan(plain := Store(tmp_path / "plain.duckdb"), settings)
    assert scan_rows(store) == scan_rows(plain)
    assert store.query("SELECT DISTINCT status, documents FROM shards") == [{"status": "complete", "documents": 150}]
