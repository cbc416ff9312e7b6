"""Ways in which the page could mislead its reader, each in a real browser."""

import base64
import csv
import io
import json
import shlex
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

from tagleak.cli.main import main
from tagleak.core import DatasetSettings, Sentence, Store, add_datasets
from tagleak.reports import document, write_report, writing
from tagleak.reports.sections import evidence
from tagleak.scanner import ScanSettings, scan
from tests.corpora import conllu, write, write_shard
from tests.harness.importing.made_up_logs import made_up_docs, write_lines

SHOWN = "article:not([hidden])"
COPY = f"{SHOWN} .copy:not([hidden])"
DOCS = made_up_docs(60)
FILLER = " ".join(doc["question"] for doc in DOCS[50:57])
GEESE = "Zoë’s geese lay 1,600 eggs a year, and she sells half at the market. How many are left?"
BARREL = f"{FILLER} A marmalade barrel holds how many jars? {FILLER[::-1]}"
SUMS = [{"question": GEESE, "answer": "800"}, {"question": BARREL, "answer": "52"}]
LONG = "a-benchmark-whose-name-is-so-long-that-it-goes-on-"
CHOICES = {"quiz": DOCS[:10], f"{LONG}and-on": DOCS[10:20], f"{LONG}and-off": DOCS[20:30]}
TAGS = ("NOUN", "VERB", "ADV", "ADP", "DET", "ADJ", "NOUN")
TAGGED = Sentence(("Otters", "swim", "upstream", "past", "the", "disused", "mill"), {"pos": TAGS})


def questions(docs):
    return [doc["question"] for doc in docs]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    folder = tmp_path_factory.mktemp("misleading")
    store = Store(folder / "some folder" / "a.duckdb")
    for name, docs in (CHOICES | {"sums": SUMS}).items():
        add_datasets(store, [write_lines(folder / name / "test.jsonl", docs).parent])
    add_datasets(store, [write(folder / "test.conllu", conllu([TAGGED]))], DatasetSettings(name="tags"))

    # The quiz's item 1 has the second choice as its key. Here that choice stands last.
    choices = [DOCS[1]["choices"][index] for index in (0, 2, 3, 1)]
    listed = "".join(f"{letter}. {choice}\n" for letter, choice in zip("ABCD", choices, strict=True))
    shards = [
        write_shard(folder / "01.jsonl", [f"{DOCS[1]['question']}\n{listed}Answer: D", *questions(DOCS[2:8])], "Code"),
        write_shard(folder / "02.jsonl", questions(DOCS[4:8] + DOCS[10:13] + DOCS[20:23]), "Web"),
    ]
    scan(store, ScanSettings(shards, corpus="web", workers=1))
    # Each word is so far from its label that only the rebuilt sentence finds the copy.
    tokens = [{"form": w, "misc": "x" * 90, "upos": t} for w, t in zip(TAGGED.words, TAGS, strict=True)]
    files = [
        write(folder / "notes.txt", f"Homework\n\n{GEESE}\nAnswer: 800\n{'and so on ' * 30}\n{BARREL}\n"),
        write(folder / "parsed.txt", "\n" + json.dumps(tokens).replace("Otters", "OTTERS")),
    ]
    scan(store, ScanSettings(files, corpus="loose", layout="files", workers=1))
    return store


@pytest.fixture(scope="module")
def written(study, tmp_path_factory):
    """Writes a report with only the sections that these tests read, since the others take time."""
    folder = tmp_path_factory.mktemp("pages")

    def write_page(name, most=4000, **chosen):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(document, "SECTIONS", () if chosen else (document.verdicts,))
            patch.setattr(document, "_OF_TAGGING", ())
            patch.setattr(evidence, "_MOST_SOURCES", 2 if chosen else 40)
            patch.setitem(writing._MOST_ENTRIES, ".html", most)
            return write_report(study, folder / name, **chosen).as_uri()

    return write_page


@pytest.fixture(scope="module")
def address(written):
    return written("whole.html")


def titles(page):
    return page.locator(f"{SHOWN} > div:first-child b").all_text_contents()


def search(page, words):
    page.get_by_label("Search").fill(words)
    return titles(page)


def test_the_search_takes_words_in_any_order_and_spelling(visit, address):
    page = visit(address)
    for words in ("Zoe geese eggs", "eggs  ZOË's", "Zoes geese", "1600 market", '"sells half" 1,600'):
        assert search(page, words) == ["sums test, position 0"], words
    assert search(page, "geese marmalade") == search(page, '"half sells"') == search(page, "geese 160") == []
    assert search(page, "barrel marmalade") == ["sums test, position 1"]
    assert "marmalade" not in page.inner_text(SHOWN)  # it is in the part that is too long to show


def test_a_shard_s_name_finds_all_its_entries(visit, address, study):
    page = visit(address)
    for name in ("01.jsonl", "02.jsonl"):
        query = "SELECT DISTINCT dataset, position FROM overlap WHERE ends_with(shard, ?)"
        assert sorted(search(page, name)) == sorted(
            "{dataset} test, position {position}".format(**row) for row in study.query(query, [name])
        )
        assert all(name in place for place in page.locator(f"{COPY} .place").all_text_contents())


def test_a_source_s_leaks_are_added_up(visit, address):
    rows = visit(address).locator("figure:has-text('subsets that leak most') tbody tr").all()
    # Code has most of any one benchmark, and Web most of all together.
    assert [row.locator("td").all_text_contents()[1:3] for row in rows] == [["Web", "10"], ["Code", "7"]]


def test_a_rebuilt_sentence_shows_the_file_s_own_text(visit, address):
    page = visit(f"{address}#entries?dataset=tags")
    assert '"form": "OTTERS", "misc": "xxx' in page.inner_text(f"{COPY} .passage")
    assert "Otters" not in page.inner_text(COPY)
    assert page.locator(f"{COPY} mark.answer").all_text_contents() == list(TAGS)


def test_a_copy_in_a_loose_file_has_its_own_line(visit, address):
    places = visit(f"{address}#entries?corpus=loose").locator(f"{COPY} .place").all_text_contents()
    assert sorted(place.partition(";")[0] for place in places) == [
        "loose: notes.txt, line 3",
        "loose: notes.txt, line 6",
        "loose: parsed.txt, line 2",
    ]


def test_the_command_lists_just_what_a_narrowed_report_promised(visit, written, tmp_path, monkeypatch):
    page = visit(written("narrow.html", most=3, datasets=["quiz", "sums"]))
    assert "holds 3 of the 9 " in page.inner_text("#evidence")
    monkeypatch.chdir(tmp_path)
    commands = page.locator("#evidence pre").all_text_contents()
    for command in commands:
        printed = CliRunner().invoke(main, [*shlex.split(command)[1:], "--format", "csv"]).stdout
        assert len(list(csv.DictReader(io.StringIO(printed)))) == 9
    assert len(commands) == 2


def test_a_shuffled_choice_is_marked_by_its_text_and_has_its_reason(visit, address, study):
    page, right = visit(f"{address}#entries?dataset=quiz&level=labelled"), DOCS[1]["choices"][1]
    assert page.locator(f"{SHOWN} > div:first-child mark.answer").all_text_contents() == [right]
    assert any(right in mark for mark in page.locator(f"{COPY} mark.answer").all_text_contents())
    (copy,) = study.query("FROM overlap WHERE dataset = 'quiz' AND level = 'labelled'")
    assert page.inner_text(f"{COPY} .reason") == copy["reason"]


def test_the_first_screen_names_the_worst_leak_with_answers_and_explains_its_words(visit, address):
    page = visit(address)
    names = [name.split()[0] for name in page.locator(".suite th[scope=row]").all_text_contents()]
    assert names[:3] == ["tags", "sums", "quiz"]
    worst = "The worst is tags test: 1 of 1 sentence (100.0%) with their answers, in the corpus loose."
    assert worst in page.inner_text("#suite")
    for term in ("Not found", "Not checked", "Too short to tell"):
        meaning = page.locator(f"dt:has-text('{term}') + dd")
        assert len(meaning.inner_text().split()) > 5 and meaning.bounding_box()["y"] < 800


@pytest.mark.parametrize("key", ["dataset", "corpus", "level"])
def test_an_unknown_name_in_the_address_shows_nothing(visit, address, key):
    page = visit(f"{address}#entries?{key}=gsm9k")
    assert titles(page) == [] and page.inner_text("#status") == f"This report has no {key} “gsm9k”. 0 entries."
    page.get_by_role("button", name="Clear").click()
    assert titles(page) and "gsm9k" not in page.inner_text("#entries")


def test_focus_stays_in_sight_and_comes_back(visit, address):
    page = visit(address)
    page.set_viewport_size({"width": 1280, "height": 200})
    links = page.locator(".suite tbody a").all()
    for link in links[::-1]:
        # As when the keyboard goes up the table: the next link is in the window, but under the header.
        link.evaluate("(link) => scrollBy(0, link.getBoundingClientRect().top - 1)")
        link.focus()
        header = page.locator(".suite thead").bounding_box()
        assert link.bounding_box()["y"] >= header["y"] + header["height"] - 1
    links[3].press("Enter")
    page.wait_for_function("document.activeElement.id === 'entries'")
    page.go_back()
    page.wait_for_function("(link) => document.activeElement === link", arg=links[3].element_handle(), timeout=5000)


def test_rows_of_labels_and_long_names_can_be_told_apart(visit, address):
    page = visit(f"{address}#entries?dataset=tags")
    assert page.inner_text(f"{SHOWN} .row-names").split() == ["word", "POS"]
    picture = base64.b64decode(page.locator("#verdicts img").first.get_attribute("src").partition(",")[2])
    drawn = "".join("".join(ElementTree.fromstring(picture).itertext()).split())
    assert all(name in drawn for name in CHOICES)
    spare = page.get_by_label("Dataset").evaluate("""(list) => {
        const pen = document.createElement("canvas").getContext("2d");
        pen.font = getComputedStyle(list).font;
        return list.clientWidth - Math.max(...[...list.options].map((option) => pen.measureText(option.text).width));
    }""")
    assert spare > 0
