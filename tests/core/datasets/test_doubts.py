"""Files that could be misread are refused, and the flag that the message names settles it."""

import pytest

from tagleak.core import DatasetSettings, Item, TagleakError
from tagleak.core.datasets import Hint, read_records
from tests.core.datasets.published import BIRDS, PASSAGE, THEN, Q, as_arrow, as_lines
from tests.core.datasets.test_datasets import RESAVED, read
from tests.core.datasets.test_questions import items
from tests.corpora import write

TOWNS = ["Orrin", "Velsund", "Tarn", "Ashby", "Melk", "Ronda"]
SENTENCES = [f"The {bird[4:]} of {town} sings at dawn." for town in TOWNS for bird in BIRDS]


def records(**fields):
    """Records with a question of their own. A field that is a function is given the record's number."""
    return [
        {"question": f"Who sings in {town}?"} | {name: v(n) if callable(v) else v for name, v in fields.items()}
        for n, town in enumerate(TOWNS)
    ]


@pytest.mark.parametrize(
    ("listed", "message", "settings", "parts"),
    [
        (
            records(setting=SENTENCES.__getitem__, answer="auk"),
            "'setting' holds running text.*--context-field",
            {"context_field": "setting"},
            {"context": SENTENCES[0]},
        ),
        (
            records(aside=lambda n: "" if n else PASSAGE * 2, answer="auk"),
            "'aside' holds running text.*--ignore-field aside",
            {"ignore_fields": "aside"},
            {"context": None},
        ),
        (
            records(question="Is it true?", context=SENTENCES.__getitem__, answer="yes"),
            "questions in 'question' are nearly all alike.*--question-field",
            {"question_field": "context"},
            {"question": SENTENCES[0]},
        ),
        (
            records(antwort=TOWNS.__getitem__),
            "no answer was found, but 'antwort'.*--answer-field antwort",
            {"answer_field": "antwort"},
            {"short_answers": ("Orrin",)},
        ),
        (
            records(answer_given=" (A)"),
            "no answer was found, but 'answer_given'",
            {"answer_field": "answer_given"},
            {"short_answers": ("(A)",)},
        ),
        (
            records(pick1=TOWNS.__getitem__, pick2=lambda n: TOWNS[n - 1], answer="B"),
            "'pick1' may hold choices.*--choices-field",
            {"choices_fields": ["pick1", "pick2"]},
            {"key": 1},
        ),
        (
            records(picks=lambda n: [TOWNS[n], "Oslo"], answer="Oslo"),
            "'picks' may hold choices",
            {"choices_fields": "picks"},
            {"key": 1},
        ),
        (
            [{"instruction": Q, "input": THEN, "output": PASSAGE}],
            "'output' holds running text.*--answer-field",
            {"answer_field": "output"},
            {"answers": (PASSAGE,)},
        ),
        (
            [{"premise": PASSAGE, "question": Q, "choice1": "auk", "choice2": "rook", "choice3": "wren", "label": 2}],
            "'question' holds running text",
            {"question_field": "question"},
            {"context": PASSAGE, "answers": ("wren",)},
        ),
        (
            [{"translation": {"de": "Der Alk singt.", "en": THEN}}],
            "--question-field translation.de --solution-field translation.en",
            {"question_field": "translation.en"},
            {"question": THEN, "solution": "Der Alk singt."},
        ),
        (
            [{"first": PASSAGE, "second": THEN, "label": 0, "keywords": ["auk"]}],
            r"no question among .* Give --question-field\.$",
            {"question_field": ["first", "second"]},
            {"texts": (PASSAGE, THEN), "short_answers": ("0",)},
        ),
        (
            [
                {"intro": sentence, "qas": [record]}
                for sentence, record in zip(SENTENCES, records(answer="1"), strict=False)
            ],
            "'intro' holds running text",
            {"context_field": "intro"},
            {"context": SENTENCES[0]},
        ),
        (
            records(question=lambda n: {"text": SENTENCES[n], "why": SENTENCES[n + 9]}, answer="auk"),
            "'question.why' holds running text",
            {"solution_field": "question.why"},
            {"question": SENTENCES[0], "solution": SENTENCES[9]},
        ),
    ],
)
def test_a_doubt_names_the_flag_that_settles_it(tmp_path, listed, message, settings, parts):
    with pytest.raises(TagleakError, match=message):
        read(tmp_path, as_lines(listed))
    first = items(tmp_path, as_lines(listed), **settings)[0]
    assert {part: getattr(first, part) for part in parts} == parts


@pytest.mark.parametrize(
    "other",
    [
        {"instruction": "Answer the question below in a few words."},
        {"title": SENTENCES.__getitem__},
        {"formatted": lambda n: f"Please answer this now: Who sings in {TOWNS[n]}?"},
        {"theme": lambda n: ["birds of the open sea", "rooks"][n % 2]},
        {"tokens": lambda n: ["Who", "sings", "in", TOWNS[n]]},
        {"subject": [{"odd": None}], "aliases": [{"odd": 1}], "solution": None, "weights": lambda n: [[n, 0.5]]},
    ],
)
def test_a_field_that_was_not_asked_for_blocks_nothing(tmp_path, other):
    plain = items(tmp_path, as_lines(records(answer="auk")))
    assert items(tmp_path, as_lines(records(answer="auk", **other))) == plain


def test_a_question_that_the_user_names_is_read_with_a_warning(tmp_path, caplog):
    content = as_lines(records(setting=SENTENCES.__getitem__, answer="auk"))
    assert len(items(tmp_path, content, question_field="question")) == len(TOWNS)
    assert "'setting' holds running text" in caplog.text


def test_a_refusal_names_every_field_in_doubt(tmp_path):
    content = as_lines(records(stereotype=SENTENCES.__getitem__, issue=lambda n: SENTENCES[-n], answer="auk"))
    with pytest.raises(TagleakError, match=r"(?s)--ignore-field stereotype.*--ignore-field issue"):
        read(tmp_path, content)


def test_numbered_answers_are_no_choices_where_items_have_only_one(tmp_path):
    content = as_lines(records(answer_0="auk", answer_1=lambda n: "razorbill" * (n % 2), answer_2=""))
    for settings in ({}, {"answer_field": "answer_0"}):
        found = items(tmp_path, content, **settings)
        assert [(one.choices, one.short_answers) for one in found[:2]] == [((), ("auk",)), ((), ("auk", "razorbill"))]


def test_a_key_whose_letter_and_text_differ_is_refused(tmp_path):
    with pytest.raises(TagleakError, match="names none of the 4 choices"):
        read(tmp_path, as_lines([{"question": Q, "choices": BIRDS, "answer": "A. the auk"}]))


def test_the_first_item_is_shown_in_a_script_without_spaces(cli, tmp_path):
    path = write(tmp_path / "test.jsonl", as_lines([{"question": "海雀在悬崖上筑巢" * 20, "answer": "是"}]))
    assert "question 海雀在悬崖上筑巢" in cli("data", "add", path).stderr


def test_a_class_in_each_spelling(tmp_path):
    content = as_arrow([{"premise": PASSAGE, "hypothesis": THEN, "label": 0}], {"label": {"names": ["entailment"]}})
    assert items(tmp_path, content)[0].short_answers == ("entailment", "0")


def test_a_folder_names_the_direction_of_a_translation(tmp_path):
    content = as_lines([{"translation": {"de": "Der Alk singt.", "en": THEN}}])
    assert items(tmp_path, content, "en-de/test.jsonl") == [Item(THEN, solution="Der Alk singt.")]


@pytest.mark.parametrize("change", ["crlf", "bom", "blank lines", "no last line end"])
def test_files_with_no_header(tmp_path, change):
    asked = [f'"Well, {town}, or not, who sings there?' for town in TOWNS]
    table = RESAVED[change]("".join(f"{question}\t1,00{n}\n" for n, question in enumerate(asked)))
    assert items(tmp_path, table, "sums.tsv") == [
        Item(q, short_answers=(f"1,00{n}",), subject="sums") for n, q in enumerate(asked)
    ]
    assert items(tmp_path, RESAVED[change]("\n".join(SENTENCES) + "\n"), "eng.devtest") == list(map(Item, SENTENCES))


@pytest.mark.parametrize(
    ("name", "line", "message"),
    [
        ("a.tsv", "{text}\tAm Morgen singt der Vogel {n}.", "2 columns and no header.*--question-field 1"),
        ("a.tsv", "{text}\t{n}", "only count the rows"),
        ("a.txt", "__label__{n} {text}", "holds texts.*--question-field.$"),
        ("a.txt", "{n} {text}", "holds texts.*--question-field.$"),
    ],
)
def test_files_with_no_header_whose_parts_are_unclear(tmp_path, name, line, message):
    with pytest.raises(TagleakError, match=message):
        read(tmp_path, "\n".join(line.format(text=text, n=n) for n, text in enumerate(SENTENCES)), name)


def test_a_first_row_with_no_answer_is_no_title(tmp_path):
    assert items(tmp_path, f"{Q}\t\n{THEN}\t2\n{PASSAGE}\t3\n", "a.tsv")[0].question == Q
    assert items(tmp_path, "index\tsentence1\tsentence2\tlabel\n", "a.tsv") == []


def test_flags_that_were_saved_as_text(tmp_path):
    answers = [{"text": "auk", "label": "0"}, {"text": "rook", "label": "1"}]
    assert items(tmp_path, as_lines([{"question": Q, "answers": answers}])) == [Item(Q, None, ("auk", "rook"), 1)]


def test_an_arrow_stream_that_is_cut_between_batches(tmp_path):
    with pytest.raises(TagleakError, match="cut short"):
        read(tmp_path, as_arrow(records(answer="auk"))[:-8])


def test_keys_in_a_file_of_their_own(tmp_path):
    content = as_lines(records(answerA="auk", answerB="rook")[:2])
    write(tmp_path / "dev-labels.lst", "2\r\n1\r\n\r\n")
    assert [item.key for item in items(tmp_path, content, "dev.jsonl")] == [1, 0]
    given = str(write(tmp_path / "gold", "A\nB\n"))
    assert [item.key for item in items(tmp_path, content, "dev.jsonl", key_file=given)] == [0, 1]
    with pytest.raises(TagleakError, match=r"dev-labels.lst: has 2 answers for 4 items"):
        read(tmp_path, content * 2, "dev.jsonl")


@pytest.mark.parametrize(
    ("record", "hint", "expected"),
    [
        (
            {"text": "Auks nest on cliffs"},
            Hint("Auks nest on", (), "cliffs"),
            Item("Auks nest on", short_answers=("cliffs",)),
        ),
        ({"prompt": Q, "key": 7}, Hint(Q, (), 0), Item(Q)),
        ({"question": Q, "choices": BIRDS}, Hint(Q, "ABCD", 2), Item(Q, choices=tuple(BIRDS), key=2)),
        ({"question": Q, "choices": BIRDS, "answer": 2}, Hint(Q, BIRDS, 1), Item(Q, choices=tuple(BIRDS), key=1)),
        ({"question": Q, "answer": "auk", "x": PASSAGE}, Hint(f"Q: {Q}", (), "auk"), Item(Q, short_answers=("auk",))),
        ({"frage": Q, "x": 1}, Hint(f"Q: {Q}", BIRDS, 1), Item(Q, choices=tuple(BIRDS), key=1)),
        (
            {"frage": Q},
            Hint(f"{PASSAGE}\nQuestion: {Q}\nA. the rook\nB. the auk\nAnswer:", "AB", 1),
            Item(Q, PASSAGE, tuple(BIRDS[:2]), key=1),
        ),
        ({"frage": Q}, Hint("Q: Who?\nA: Auks\nQ: Why?"), Item("Q: Who?\nA: Auks\nQ: Why?")),
        (
            {"sentence1": PASSAGE, "sentence2": THEN, "label": 1},
            Hint(f"{PASSAGE} {THEN}", ["no", "yes"], 1),
            Item(PASSAGE, short_answers=("yes", "1"), more_texts=(THEN,)),
        ),
        (  # The harness's own MultiRC task has its choices the wrong way round.
            {"paragraph": PASSAGE, "question": Q, "answer": "the rook", "label": 0},
            Hint(Q, ["yes", "no"], 0),
            Item(Q, PASSAGE, short_answers=("false", "no"), more_texts=("the rook",)),
        ),
        (
            {"question": Q, "answer": "auk", "x": PASSAGE},
            Hint(f"{PASSAGE} {Q}", (), "auk"),
            Item(f"{PASSAGE} {Q}", short_answers=("auk",)),
        ),
    ],
)
def test_a_harness_settles_what_the_fields_leave_open(record, hint, expected):
    [sentence] = read_records([record], DatasetSettings(), [hint], name="")
    assert sentence.item == expected


def test_records_as_a_program_holds_them():
    [sentence] = read_records([{"question": Q, "choices": tuple(BIRDS), "answer": 1, 7: None}])
    assert sentence.item.answers == ("the auk",)
    with pytest.raises(TagleakError, match="no question"):
        read_records([{}])
