import json
import random
import shutil

import pytest

from tagleak.core import Store, TagleakError, add_datasets
from tagleak.scanner import LookupSettings, ScanSettings, lookup, lookup_text, scan
from tagleak.scanner.lookup import opening
from tests.corpora import conllu, filler, levels, write, write_shard
from tests.scanner.lookup.indexes import FAULTS, NAME, MiniService, build, build_of_tokens, found_rows, index_server

pytest.importorskip("infini_gram")

QUESTION = "Which harbour did the seventeen trawlers leave for, once the AND OR gale had blown over the skerries?"
SOLUTION = "The trawlers could not round the skerries, so all seventeen of them made for Lerwick.\n#### 17"


@pytest.fixture(scope="module")
def long_ones(sample):
    return sorted(range(len(sample)), key=lambda position: -len(" ".join(sample[position].words)))[:4]


@pytest.fixture(scope="module")
def texts(sample, long_ones):
    draw = random.Random(0)
    columns, plain, common, _ = (sample[position] for position in long_ones)
    return [
        *(filler(draw, 400) for _ in range(59)),
        f"{'𝄞' * 200}.Zürich tram{'東' * 200}",
        f"{filler(draw, 3000)}\n\n{conllu([columns])}{filler(draw, 3000)} naïve {' '.join(plain.words)} 東京",
        *(f"{filler(draw)} {' '.join(common.words)}" for _ in range(12)),
        f"Question: {QUESTION}\nAnswer: {SOLUTION}\nA NOUN, and\nNOUN again. Cats AND dogs OR mice.",
    ]


@pytest.fixture(scope="module")
def folder(tmp_path_factory, texts, treebank):
    """An index of bytes, and a database where its text was scanned and looked up. `stable` would fool the engine."""
    folder = tmp_path_factory.mktemp("stable")
    write_shard(folder / "data" / "00.jsonl", texts)
    build(folder / "data", folder / "index", "--token_dtype", "u8", "--add_metadata")
    write(folder / "quiz" / "test.jsonl", json.dumps({"question": QUESTION, "answer": SOLUTION}))
    store = Store(folder / "done.duckdb")
    add_datasets(store, [treebank, folder / "quiz"])
    shutil.copy(store.path, folder / "empty.duckdb")
    scan(store, ScanSettings(folder / "data", "scanned", workers=1))
    lookup(store, LookupSettings(folder / "index", splits="test"))
    return folder


@pytest.fixture(scope="module")
def done(folder):
    return Store(folder / "done.duckdb")


def test_it_finds_what_a_scan_finds_and_calls_nothing_clean(done, long_ones):
    scanned, looked_up = levels(done, corpus="scanned"), levels(done, corpus="index")
    assert [looked_up[position] for position in long_ones] == ["labelled", "text", "text", "unchecked"]
    assert looked_up == {position: level.replace("clean", "unchecked") for position, level in scanned.items()}
    assert levels(done, "answer", corpus="index") == levels(done, "answer", corpus="scanned") == {0: "labelled"}
    query = "SELECT line, subset, record_id FROM overlap WHERE corpus = 'index' AND dataset = 'quiz'"
    assert done.query(query) == [{"line": 74, "subset": "Web", "record_id": "00.jsonl:74"}]


def test_label_counts_are_the_scans_and_the_rest_is_unknown(done):
    query = "SELECT label, occurrences, tab_delimited, complete FROM label_frequency WHERE corpus = ? ORDER BY ALL"
    counts = done.query(query, ["index"])
    assert counts == done.query(query, ["scanned"]) and any(row["tab_delimited"] for row in counts)
    assert not done.query("FROM label_frequency WHERE corpus = 'index' AND coalesce(whole_word, documents) >= 0")


def test_a_cap_is_recorded_and_a_higher_one_fetches_the_rest(folder, done, store, long_ones, cli):
    def state(store):
        key = "corpus = 'index' AND dataset <> 'quiz' AND split = 'test'"
        [row] = store.query(f"FROM lookups WHERE {key}")
        documents = store.query(f"FROM overlap WHERE {key} AND position = ?", [long_ones[2]])
        return long_ones[2] in row["capped_positions"], len(documents)

    assert state(done)[0] and state(done)[1] >= 10
    shutil.copy(done.path, store.path)
    assert "unchecked" in cli("lookup", folder / "index", "--split", "test", "--max-documents", 20).stdout
    assert state(store) == (False, 12)


def test_a_failing_server_gives_the_same_rows_and_is_asked_nothing_twice(folder, done, store, cli):
    shutil.copy(folder / "empty.duckdb", store.path)
    with index_server(folder / "index") as server:
        command = ("lookup", NAME, "--api-base", server.url.replace("//", "//me:secret@"), "--split", "test")
        command += ("--rate", 5000)
        server.fails, server.faults = (lambda number: number > 200), ["refusal"]
        stopped = cli(*command, status=1).stderr
        assert stopped.index(f"sent to {server.url}") < stopped.index("Not now") and "secret" not in stopped
        assert set(levels(store, corpus=NAME).values()) <= {"unchecked", "too_short"}
        server.fails, server.faults = (lambda number: number % 3 == 0), FAULTS
        cli(*command)
        assert found_rows(store, NAME) == found_rows(done, "index")
        server.fails, asked = (lambda number: False), len(server.times)
        cli(*command)
        assert len(server.times) == asked + 1
    assert "secret" not in str(store.query("FROM history") + store.query("FROM indexes"))


def test_infini_gram_mini_gives_the_same_rows(folder, done, store, cli):
    shutil.copy(folder / "empty.duckdb", store.path)
    with index_server(folder / "index", kind=MiniService) as server:
        index = ("lookup", NAME, "--api-base", server.url, "--rate", 5000)
        cli(*index, "--split", "test")
        cut = ("start", "end", "text_hash")  # its passages end a few bytes later
        assert found_rows(store, NAME, *cut) == found_rows(done, "index", *cut)
        for text in ("Cats AND dogs OR mice", "Zürich tram", "ürich tra", "rich tr", "ch tram東"):
            [found] = cli.json(*index, "--text", text)
            assert found["count"] == 1 and text in found["contexts"][0]["context"] and "bytes" in found["counted"]


@pytest.mark.parametrize(("name", "host"), [("v4_pile", "api.infini-gram.io"), ("v2_pile", "api.infini-gram-mini.io")])
def test_an_index_s_name_chooses_the_service(name, host, monkeypatch):
    monkeypatch.setattr(opening, "hosted_index", lambda name, client, tokenizer: client.address)
    assert opening.open_index(LookupSettings(name), "Nothing is") == f"https://{host}/"


def test_the_rate_and_retry_after_are_kept(folder):
    with index_server(folder / "index") as server:
        server.fails, server.faults = (lambda number: number == 2), ["wait"]
        assert lookup_text(LookupSettings(NAME, api_base=server.url, rate=20, max_documents=5), "harbour").count > 5
    assert server.times[2] - server.times[1] >= 1 and server.times[-1] - server.times[1] >= 1 + 5 / 20


def test_one_string_with_operators_in_it(folder, cli, store):
    with index_server(folder / "index") as server:
        for index in ([folder / "index"], [NAME, "--api-base", server.url]):
            [found] = cli.json("lookup", *index, "--text", "Cats AND dogs OR mice")
            assert found["count"] == 1 and "NOUN again. Cats AND dogs OR mice." in found["contexts"][0]["context"]
        assert "Please limit" in cli("lookup", *index, "--text", "a" * 501, status=1).stderr
        assert "1,000 characters" in cli("lookup", *index, "--text", "a" * 1001, status=2).stderr
    assert "0 occurrences" in cli("lookup", folder / "index", "--text", "Cats AND mice").stdout
    assert not store.path.exists()


def test_what_is_no_index_is_an_error(folder, done, tmp_path, cli):
    assert "holds no index" in cli("lookup", tmp_path, status=1).stderr
    assert "is no folder" in cli("lookup", tmp_path / "missing", status=1).stderr
    table = shutil.copytree(folder / "index", tmp_path / "cut") / "table.0"
    table.write_bytes(table.read_bytes()[:-3])
    assert "cut short" in cli("lookup", table.parent, status=1).stderr
    table.unlink()
    assert "table.0: is missing" in cli("lookup", table.parent, status=1).stderr
    with index_server(folder / "index") as server:
        assert "Invalid index: v4_other" in cli("lookup", "v4_other", "--api-base", server.url, status=1).stderr
        server.fails, server.faults = (lambda number: True), ["error"]
        assert "Internal error" in cli("lookup", NAME, "--api-base", server.url, "--text", "a", status=1).stderr
    for settings, message in (({"corpus": "scanned"}, "comes from a scan"), ({"splits": "val"}, "No split 'val'")):
        with pytest.raises(TagleakError, match=message):
            lookup(done, LookupSettings(folder / "index", **settings))


@pytest.mark.parametrize("kind", ["bytes in pairs", "sentencepiece"])
def test_an_index_of_tokens(kind, folder, texts, store, long_ones, tmp_path):
    tokenizer = trained_tokenizer(kind, texts, 600)
    tokenizer.save(saved := str(tmp_path / "tokenizer.json"))
    trained_tokenizer(kind, [QUESTION, SOLUTION], 400).save(other := str(tmp_path / "other.json"))
    index = build_of_tokens(texts, tokenizer, tmp_path / "index")
    for wrong, message in ((None, "Give the --tokenizer"), (other, "that it was written with")):
        with pytest.raises(TagleakError, match=message):
            lookup_text(LookupSettings(index, tokenizer=wrong), "harbour")
    shutil.copy(folder / "empty.duckdb", store.path)
    result = lookup(store, LookupSettings(index, splits="test", tokenizer=saved))
    assert [levels(store, corpus="index")[position] for position in long_ones[:3]] == ["labelled", "text", "text"]
    assert "after a space" in result.counted
    assert [row["occurrences"] for row in result.label_frequency if row["label"] == "NOUN"] == [1]
    with index_server(index, tokenizer) as server:
        for given in (None, saved):
            found = lookup_text(LookupSettings(NAME, api_base=server.url, tokenizer=given), "Cats AND dogs")
            assert found.count == 1 and "again. Cats AND dogs OR" in found.contexts[0]["context"]
        counts = lookup(store, LookupSettings(NAME, api_base=server.url, labels_only=True, rate=5000)).label_frequency
    tabbed = {row["label"]: row["tab_delimited"] for row in counts}["NOUN"]
    assert tabbed == (texts[60].count("\tNOUN\t") if kind == "sentencepiece" else None)


def trained_tokenizer(kind, texts, size):
    from tokenizers import ByteLevelBPETokenizer, Regex, SentencePieceBPETokenizer, pre_tokenizers

    tokenizer = SentencePieceBPETokenizer() if kind == "sentencepiece" else ByteLevelBPETokenizer()
    if kind == "sentencepiece":  # as Llama's, which joins no digit, tab or line break to anything
        apart = pre_tokenizers.Split(Regex(r"[\d\t\n]"), "isolated")
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([tokenizer.pre_tokenizer, apart])
    tokenizer.train_from_iterator(texts, size, show_progress=False)
    return tokenizer
