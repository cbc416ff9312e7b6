"""People publish a report's numbers, so it says what was overruled."""

from tagleak.scanner import reject_copies, restore_copies, sentence_evidence
from tests.corpora import write_shard
from tests.harness.importing.made_up_logs import made_up_docs, write_lm_eval


def test_a_rejection_outdates_the_effect_and_is_counted_wherever_numbers_are(cli, store, tmp_path):
    docs = made_up_docs(12)
    write_lm_eval(tmp_path / "run", "quiz", docs, {"none": {"acc": [1, 0] * 6}})
    texts = ["\n".join([doc["question"], *doc["choices"]]) for doc in docs[:4]]
    shard = write_shard(tmp_path / "web.jsonl", [*texts, f"Again: {texts[1]}"])
    audit = ("audit", tmp_path / "run", "--corpus", f"web={shard}", "-o", tmp_path / "out", "--workers", 1)
    cli(*audit)
    once, twice = (row["position"] for row in store.query("FROM overlap WHERE line <= 2 ORDER BY line"))
    one, other = (copy["copy"] for copy in sentence_evidence(store, "quiz", "test", twice).copies)
    assert store.query("FROM leak_effect")
    reject_copies(store, "quiz", "test", once, "A <b>riddle</b> of our own")
    reject_copies(store, "quiz", "test", twice, "no", one)
    assert not store.query("FROM leak_effect")

    assert cli.json(*audit)[0]["exposed"] == 3
    page, card = ((tmp_path / "out" / name).read_text() for name in ("report.html", "model-card.md"))
    assert "2 matches were rejected in review" in card and "In web, 2 matches were rejected" in page
    assert "A &lt;b&gt;riddle" in page
    assert "2 rejections applied" in cli("scan", "--corpus", "web", "--fail-on", "labelled").stderr

    restore_copies(store, "quiz", "test", twice)  # the counts stay, but the other copy may be at another training step
    reject_copies(store, "quiz", "test", twice, "no", other)
    assert not store.query("FROM leak_effect")
