import io
import json
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, normalizers

from tagleak.core import TagleakError
from tagleak.scanner.readers import blocks
from tagleak.scanner.readers.blocks import ShardError
from tagleak.scanner.readers.tokens import documents as documents_module
from tagleak.scanner.readers.tokens.vocabulary import load_vocabulary
from tests.containers import blocks_of, megatron_index, table, texts_of, train_tokenizer
from tests.corpora import write


@pytest.fixture(autouse=True)
def short_overlap(monkeypatch):
    """Tokens are held back until an overlap follows them, so small blocks need a small one."""
    monkeypatch.setattr(documents_module, "OVERLAP_TOKENS", 40)


@pytest.fixture(scope="module")
def texts(sample):
    return [" ".join(sentence.words) + " é中" * (n % 2) for n, sentence in enumerate(sample[:40])]


@pytest.fixture(scope="module")
def model(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("model")
    train_tokenizer(folder, texts[::2])
    return folder


@pytest.fixture(scope="module")
def encode(model):
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
    return lambda text: tokenizer.encode(text).ids


def packed(documents, kind="<u2", end=(0,)):
    return np.array([token for document in documents for token in (*document, *end)], kind).tobytes()


def formats(documents):
    ends = np.cumsum([len(document) + 1 for document in documents])
    np.save(array := io.BytesIO(), np.frombuffer(packed(documents, "<i8"), "<i8"))
    llmc = np.array([20240801, 7, ends[-1], *[0] * 253], "<i4").tobytes()
    return {
        "nanogpt": {"train.bin": packed(documents)},
        "wide": {"train.bin": packed(documents, "<u4")},
        "numpy": {"a.npy": array.getvalue()},
        "llm.c": {"web_train_000001.bin": llmc + packed([[0, *document] for document in documents], "<u4", ())},
        "megatron": {"a.bin": packed(documents, "<i4", ()), "a.idx": megatron_index(list(map(len, documents)), 4)},
        "olmo": {
            "part-0-00000.npy": packed(documents),
            "part-0-00000.csv.gz": table((*pair, "id", "a.jsonl", 1) for pair in pairwise([0, *ends])),
        },
        "datatrove": {"0.ds": packed(documents), "0.ds.index": ends.astype("<u8").tobytes(), "0.ds.metadata": "a|2\n9"},
    }


@pytest.mark.parametrize("block_bytes", [50, 1 << 20])
def test_every_format_gives_the_texts_back(tmp_path, texts, model, encode, monkeypatch, block_bytes):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", block_bytes)
    for name, files in formats(list(map(encode, texts))).items():
        paths = [write(tmp_path / name / file, content) for file, content in files.items()]
        assert texts_of(tmp_path / name, tokenizer=model) == texts_of(paths[0], tokenizer=model) == texts, name
        paths[0].write_bytes(paths[0].read_bytes()[: -1 if name in ("nanogpt", "wide") else -8])
        with pytest.raises(ShardError, match="cut short"):
            texts_of(tmp_path / name, tokenizer=model)


def test_what_cannot_be_right_is_refused(tmp_path, texts, model, encode):
    narrow = write(tmp_path / "narrow.bin", packed(map(encode, texts)))
    wide = write(tmp_path / "wide.bin", packed(map(encode, texts), "<u4"))
    train_tokenizer(tmp_path / "small", texts, 300)
    train_tokenizer(tmp_path / "other", [text[::-1] for text in texts], 2000)
    write(tmp_path / "bare" / "tokenizer.json", (model / "tokenizer.json").read_bytes())
    for path, options, message in [
        (narrow, {"tokenizer": None}, "give --tokenizer"),
        (narrow, {"token_bytes": 4}, "have 2 bytes, not 4"),
        (wide, {"token_bytes": 2}, "have 4 bytes, not 2"),
        (narrow, {"tokenizer": tmp_path / "small"}, "has only 300 tokens"),
        (narrow, {"tokenizer": tmp_path / "other"}, "was not written with"),
        (narrow, {"tokenizer": tmp_path / "bare"}, "Give --eos-id"),
        (narrow, {"eos_id": 14}, "cannot end documents"),
        (narrow, {"tokenizer": tmp_path}, "No tokenizer.json"),
        (write(tmp_path / "zeros.bin", bytes(800)), {}, "empty"),
    ]:
        with pytest.raises((ShardError, TagleakError), match=message):
            texts_of(path, **{"tokenizer": model} | options)
    assert texts_of(narrow, tokenizer=tmp_path / "bare", eos_id=0) == texts


def write_cuts(folder, content, cuts):
    for number, (start, end) in enumerate(pairwise([0, *cuts, len(content)])):
        write(folder / f"document-{number:05}-of-{len(cuts):05}.bin", content[start:end])


@pytest.mark.parametrize("seed", range(12))
def test_documents_and_steps_are_the_same_wherever_the_file_is_cut(tmp_path, texts, model, encode, monkeypatch, seed):
    draw, documents = random.Random(seed), list(map(encode, texts))
    monkeypatch.setattr(blocks, "BLOCK_BYTES", draw.choice([30, 500, 1 << 20]))
    content, starts = packed(documents), np.cumsum([0, *(len(document) + 1 for document in documents)])
    edge = 2 * int(draw.choice(starts[1:-1])) + seed % 5 - 2
    write_cuts(tmp_path, content, sorted({edge, edge + 7, *draw.sample(range(1, len(content)), 3)}))
    assert texts_of(tmp_path, tokenizer=model) == texts
    found = [
        [part.step for part in block.steps(line)]
        for block in blocks_of(tmp_path, tokenizer=model, tokens_per_step=20)
        for line in range(block.first_line, block.last_line + 1)
    ]
    assert found == [sorted({token // 20 + 1 for token in range(*pair)}) for pair in pairwise(starts)]
    next(tmp_path.glob("document-00000-*")).unlink()
    with pytest.raises(ShardError, match="steps cannot be counted"):
        texts_of(tmp_path, tokenizer=model, tokens_per_step=20)


def test_a_leak_across_rows_and_files_has_its_step(cli, store, tmp_path, sample, treebank, model, encode):
    """Steps have 4 rows of 65 tokens. The leak starts in row 21, and its end is in iteration 5: step 6."""
    filler, leak = encode("Nothing much é. " * 300), encode(" " + " ".join(sample[0].words) + " ")
    start = 22 * 65 - len(leak) // 2
    tokens = [*filler[:999], 0, *filler[: start - 1000], *leak, *filler][: 40 * 65]
    write_cuts(tmp_path / "c", packed([tokens], end=()), [700, 2 * (start + 5)])
    write(tmp_path / "c" / "document.idx", megatron_index([65] * 40))
    for per_step in (4 * 65, 4 * 64):
        cli("scan", tmp_path / "c", "--tokenizer", model, "--tokens-per-step", per_step, "--dataset", treebank)
        [row] = store.query("FROM overlap WHERE split = 'test'")
        assert (row["position"], row["step"], row["line"], row["shard"][-18:]) == (0, 6, 1, "00001-of-00002.bin")


@pytest.mark.parametrize("seed", range(6))
def test_tokens_with_no_ends_are_read_in_pieces_that_part_no_copy(tmp_path, texts, model, encode, monkeypatch, seed):
    """As deduplicated Pythia's are, with its index or without."""
    draw, tokens = random.Random(seed), encode(" ".join(texts[::2] * 3))
    tokens = tokens[: len(tokens) // 65 * 65]
    monkeypatch.setattr(documents_module, "PIECE_TOKENS", 200)
    monkeypatch.setattr(documents_module, "MAX_DOCUMENT_TOKENS", 500)
    monkeypatch.setattr(blocks, "BLOCK_BYTES", draw.choice([30, 500, 1 << 20]))
    write_cuts(tmp_path, packed([tokens], end=()), sorted({400, *draw.sample(range(1, 2 * len(tokens)), 3)}))
    if seed % 2:
        write(tmp_path / "document.idx", megatron_index([65] * (len(tokens) // 65)))
    starts, decode = range(0, len(tokens) - 39, 200), load_vocabulary(str(model), None).tokenizer.decode
    assert texts_of(tmp_path, tokenizer=model) == [decode(tokens[start : start + 240]) for start in starts]
    found = list(blocks_of(tmp_path, tokenizer=model, tokens_per_step=130))
    steps = [block.steps(line)[0].step for block in found for line in range(block.first_line, block.last_line + 1)]
    assert steps == [start // 130 + 1 for start in starts]
    assert sum(block.sizes.sum() for block in found) == 2 * len(tokens)


def test_some_of_the_cuts_can_be_scanned(cli, store, tmp_path, texts, model, encode):
    """`-of-00004` are five files, of one size but for the last."""
    content = packed(map(encode, texts))[: 14 * 130]
    write_cuts(tmp_path / "c", content, [400, 800, 1200, 1600])
    write(tmp_path / "c" / "document.idx", megatron_index([65] * 14))
    cuts = sorted((tmp_path / "c").glob("*.bin"))
    assert "cuts" not in cli("scan", tmp_path / "c", "--tokenizer", model).stderr
    for missing in (4, 2):
        kept = cuts[missing].read_bytes()
        cuts[missing].unlink()
        assert "Only 4 of the cuts" in cli("scan", tmp_path / "c", "--tokenizer", model, "--corpus", missing).stderr
        cuts[3].write_bytes(content[1200:1500])
        with pytest.raises(ShardError, match="should have 400 bytes"):
            texts_of(cuts[3], tokenizer=model)
        cuts[3].write_bytes(content[1200:1600])
        cuts[missing].write_bytes(kept)


def test_the_cuts_of_a_file_with_no_end_tokens_follow_its_index(tmp_path, texts, model, encode):
    documents = list(map(encode, texts))
    write_cuts(tmp_path, packed(documents, end=()), [2 * len(documents[0]), 501, 900])
    write(tmp_path / "document.idx", megatron_index(list(map(len, documents))))
    assert texts_of(tmp_path, tokenizer=model) == texts


def test_files_that_their_trainers_shuffle_have_no_steps(tmp_path, texts, model, encode):
    layouts = formats(list(map(encode, texts)))
    layouts["olmo alone"] = {"part-0-00000.npy": layouts["olmo"]["part-0-00000.npy"]}
    for name in ("llm.c", "olmo", "olmo alone", "megatron", "datatrove"):
        for file, content in layouts[name].items():
            write(tmp_path / name / file, content)
        with pytest.raises(ShardError, match="not in training order"):
            texts_of(tmp_path / name, tokenizer=model, tokens_per_step=20)


@pytest.mark.parametrize("is_padded", [False, True])
def test_an_index_keeps_a_chat_whole(tmp_path, texts, model, encode, is_padded):
    pairs = list(zip(texts[::2], texts[1::2], strict=True))
    chats = [[*encode(question), 0, *encode(answer), 0] for question, answer in pairs]
    chats = [chat + [0] * (300 - len(chat)) * is_padded for chat in chats]
    write(tmp_path / "chat.bin", packed(chats, end=()))
    write(tmp_path / "chat.idx", megatron_index(list(map(len, chats))))
    assert texts_of(tmp_path, tokenizer=model) == list(map("\n".join, pairs))


@pytest.mark.parametrize("heading", ["\nassistant\n", "model\n", "\n<|assistant|>"])
def test_with_no_index_a_reply_stays_with_its_question(tmp_path, texts, monkeypatch, heading):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 30)
    tokenizer = train_tokenizer(tmp_path / "model", [heading + text for text in texts])
    turns = [heading * (number % 2) + text for number, text in enumerate(texts)]
    path = write(tmp_path / "chat.bin", packed(tokenizer.encode(turn).ids for turn in turns))
    expected = list(map("\n".join, zip(turns[::2], turns[1::2], strict=True)))
    assert texts_of(path, tokenizer=tmp_path / "model") == expected


def test_a_tokenizer_that_truncates_is_read_whole(tmp_path, texts, model, encode):
    truncation = {"direction": "Right", "max_length": 3, "strategy": "LongestFirst", "stride": 0}
    described = json.loads((model / "tokenizer.json").read_bytes()) | {"truncation": truncation}
    path = write(tmp_path / "tokenizer.json", json.dumps(described))
    assert texts_of(write(tmp_path / "a.bin", packed(map(encode, texts))), tokenizer=path, eos_id=0) == texts


def sentencepiece_like(folder):
    words = ["</s>", *(f"<0x{byte:02X}>" for byte in range(256)), "▁", "a", "b", "▁a", "ab"]
    tokenizer = Tokenizer(models.BPE({w: n for n, w in enumerate(words)}, [("▁", "a"), ("a", "b")], byte_fallback=True))
    tokenizer.add_special_tokens(["</s>"])
    tokenizer.normalizer = normalizers.Sequence([normalizers.Prepend("▁"), normalizers.Replace(" ", "▁")])
    steps = [decoders.Replace("▁", " "), decoders.ByteFallback(), decoders.Fuse(), decoders.Strip(" ", 1, 0)]
    tokenizer.decoder = decoders.Sequence(steps)
    write(folder / "tokenizer_config.json", json.dumps({"eos_token": {"content": "</s>"}}))
    tokenizer.save(str(folder / "tokenizer.json"))
    return folder


def test_the_table_decodes_as_the_tokenizer_does(tmp_path, model):
    vocabularies = [load_vocabulary(str(folder), None) for folder in (model, sentencepiece_like(tmp_path))]
    assert [np.flatnonzero(vocabulary.is_separator).tolist() for vocabulary in vocabularies] == [[0], [0]]

    @settings(max_examples=100)
    @given(st.text(st.sampled_from("ab \n\t") | st.characters(codec="utf-8"), min_size=1))
    def check(text):
        for vocabulary in vocabularies:
            ids = vocabulary.tokenizer.encode(text).ids
            decoded = vocabulary.decode(np.array(ids, "<u2"))[0].tobytes().decode()
            assert decoded.lstrip(" ") == vocabulary.tokenizer.decode(ids).lstrip(" ")

    check()


def test_the_files_that_datatrove_writes(tmp_path, texts, model, encode):
    native = pytest.importorskip("datatrove.pipeline.tokens.tokenizer")
    megatron = pytest.importorskip("datatrove.pipeline.tokens.megatron_tokenizer")
    own = native.TokenizedFile(
        str(tmp_path), "0.ds", tokenizer_name_or_path="a", save_final_metadata=True, token_size=4
    )
    other = megatron.MegatronTokenizedFile(str(tmp_path), "1", token_size=2)
    for text in texts:
        own.write([*encode(text), 0], None)
        other.write(encode(text))
    own.close()
    other.close()
    assert texts_of(tmp_path, tokenizer=model) == texts * 2
