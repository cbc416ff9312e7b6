import json

import pytest

from tagleak.core import TagleakError
from tests.core.datasets.published import as_arrow, as_lines
from tests.core.datasets.test_datasets import CONLLU, RESAVED, read

WORDS = ("Ada", "Lund", "left", "Oslo", ".")
NER = ("B-PER", "I-PER", "O", "B-LOC", "O")
ONTONOTES = """#begin document (nw/a); part 000
nw/a 0 0 Ada NNP (TOP* - - - - (PERSON* (ARG0* -
nw/a 0 1 Lund NNP * - - - - *) *) (0)
nw/a 0 2 left VBD *) leave 01 - - * (V*) -

nw/a 0 0 Oslo NNP (TOP* - - - - (GPE) -
nw/a 0 1 # # *) - - - - * -

#end document
"""


@pytest.mark.parametrize("change", RESAVED)
def test_ontonotes(tmp_path, change):
    first, second = read(tmp_path, RESAVED[change](ONTONOTES))
    assert first.labels == {"pos": ("NNP", "NNP", "VBD"), "ner": ("B-PERSON", "I-PERSON", "O")}
    assert (second.words, second.labels["ner"], second.document) == (("Oslo", "#"), ("B-GPE", "O"), "nw/a")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (ONTONOTES.replace("- *) *)", "- * *)"), "line 4: the sentence ends inside"),
        (ONTONOTES.replace("(PERSON*", "*"), "line 3: column 11"),
        (ONTONOTES.replace("-\n\nnw", "-\nnw"), "line 5: word number 0"),
        (ONTONOTES.replace("Ada", "[WORD]"), "line 2: the words are masked"),
        ("NNP B-PER\nVBD O\nDT O\nNN O\n", "no words and labels"),
        ("\tPROPN\tB-PER\n\tVERB\tO\n", "no words and labels"),
        (as_lines([{"text": "Ada left", "spans": [[0, 3, "PER"]]}, {"text": "A", "spans": [[0, 3, "X"]]}]), "line 2"),
        (as_lines([{"text": "Ada left", "spans": [[0, 3, "PER"]]}, {"text": "A", "spans": ["X"]}]), "line 2"),
    ],
)
def test_what_is_in_doubt_is_refused(tmp_path, content, message):
    with pytest.raises(TagleakError, match=message):
        read(tmp_path, content)


def test_types_without_prefixes(tmp_path):
    words, types = ["Ada", "Lund", "#Oslo", "is", "far", "off", "."], ["person-other"] * 2 + ["place"] + ["O"] * 4
    columns = "".join(f"{word}\t{label}\n" for word, label in zip(words, types, strict=True))
    for content in (columns, as_lines([{"tokens": words, "ner_tags": types}])):
        [sentence] = read(tmp_path, content)
        assert sentence.labels == {"ner": ("B-person-other", "I-person-other", "B-place", "O", "O", "O", "O")}


def test_a_language_before_every_word_is_no_part_of_it(tmp_path):
    assert read(tmp_path, "zh-yue:Oslo B-LOC\nzh-yue:: O\n")[0].words == ("Oslo", ":")
    assert read(tmp_path, "re:Oslo B-LOC\nis O\n")[0].words == ("re:Oslo", "is")


@pytest.mark.parametrize("text", [{}, {"text": "du #pain"}])
def test_the_export_of_a_treebank_has_the_treebanks_words(tmp_path, text):
    names = ["_", "ADP", "DET", "X", "NOUN"]
    record = {"tokens": ["du", "de", "le", "x", "#pain"], "upos": [0, 1, 2, 3, 4], "xpos": [None] * 5} | text
    record["head"] = ["None", "3", "3", "None", "0"]
    [exported] = read(tmp_path, as_arrow([record], {"upos": {"feature": {"names": names}}}))
    original = read(tmp_path, CONLLU)[0]
    assert (exported.words, exported.labels, exported.surface) == (original.words, original.labels, original.surface)


@pytest.mark.parametrize(
    "record",
    [
        {"text": "Ada Lund left Oslo.", "label": [[0, 8, "PER"], [14, 18, "LOC"]]},
        {"text": "Ada Lund left Oslo.", "label": [[0, 7, "PER"], [14, 17, "LOC"]]},
        {"text": "Ada Lund left Oslo.", "label": [[4, 8, "LOC"], [0, 8, "PER"], [14, 18, "LOC"]]},
        {"text": "Ada Lund left Oslo.", "ents": {"start": [0, 14], "end": [8, 18], "label": ["PER", "LOC"]}},
        {"text": "Ada Lund left Oslo.", "tokens": WORDS, "spans": [[0, 8, "PER"], [14, 18, "LOC"]]},
        {"tokens": WORDS, "entities": [{"type": "PER", "start": 0, "end": 2}, {"type": "LOC", "start": 3, "end": 4}]},
        {"text": "Ada Lund left Oslo.", "label": [[0.0, 8.0, "PER"], ["14", "18", "LOC"]]},
        {"tokenized_text": WORDS, "ner": [[0, 1, "PER"], [3, 3, "LOC"]]},
        {"tokens": WORDS, "ner": [[0, 1, "PER"], [3, 3, "LOC"]]},
    ],
)
def test_spans_with_offsets(tmp_path, record):
    [sentence] = read(tmp_path, json.dumps([record]))
    assert (sentence.words, sentence.labels) == (WORDS, {"ner": NER})


def test_offsets_in_text_without_spaces_and_a_record_without_spans(tmp_path):
    records = [
        {"text": "(No.)", "spans": []},
        {"text": "他在北京。", "spans": [{"start": 2, "end": 4, "label": "LOC"}]},
    ]
    first, second = read(tmp_path, as_lines(records))
    assert (first.words, first.labels["ner"]) == (("(", "No", ".", ")"), ("O",) * 4)
    assert (second.words, second.labels["ner"]) == (tuple("他在北京。"), ("O", "O", "B-LOC", "I-LOC", "O"))
