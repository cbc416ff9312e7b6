"""The HTML report, in a real browser."""

import csv
import io
import re
import shlex
from urllib.parse import parse_qsl

import pytest
from click.testing import CliRunner

from tagleak.cli.main import main
from tagleak.core.wording import printable
from tagleak.reports import document, write_report, writing
from tests.reports.made_up_study import HOSTILE, QUESTIONS

SHOWN = "article:not([hidden])"


@pytest.fixture(scope="module")
def address(audit, tmp_path_factory):
    return write_report(audit, tmp_path_factory.mktemp("page") / "report.html").as_uri()


def follow_every_link(page):
    """For each link: the number on it, its filter, the entries that it shows, and what the page says of them."""
    return page.evaluate(
        """async (shown) => {
            const results = [];
            for (const link of document.querySelectorAll("a[data-where]")) {
                const moved = new Promise((done) => addEventListener("hashchange", done, { once: true }));
                const moves = link.hash !== location.hash;
                link.click();
                if (moves) await moved;
                const [status, rest] = ["status", "rest"].map((id) => document.getElementById(id));
                results.push({
                    count: Number((link.querySelector("small") ?? link).textContent.match(/\\d+/)[0]),
                    where: link.dataset.where,
                    titles: [...document.querySelectorAll(shown)].map((entry) => entry.querySelector("b").textContent),
                    status: status.textContent,
                    command: rest.hidden ? null : rest.textContent,
                });
            }
            return results;
        }""",
        SHOWN,
    )


def test_every_count_leads_to_exactly_its_entries(visit, address, audit):
    links = follow_every_link(visit(address))
    assert {key for link in links for key, _ in parse_qsl(link["where"])} >= {"task", "source", "split", "level"}
    for link in links:
        left_out = re.search(r"(\d+) left out", link["status"])
        assert len(link["titles"]) + int(left_out[1] if left_out else 0) == link["count"], link
        assert not left_out or re.search("level=(unknown|too_short|unchecked)", link["where"]), link
    query = """
        SELECT dataset || ' test, position ' || position::VARCHAR AS title FROM exposure
        WHERE corpus = 'pile_50%' AND dataset = 'treebank' AND split = 'test' AND task = 'pos' AND level = 'text'
    """
    (link,) = [one for one in links if one["where"].endswith("%25&dataset=treebank&split=test&task=pos&level=text")]
    assert sorted(link["titles"]) == sorted(row["title"] for row in audit.query(query)) != []


def test_a_page_that_holds_a_part_says_so_and_its_command_lists_all(visit, audit, tmp_path, monkeypatch):
    monkeypatch.setitem(writing._MOST_ENTRIES, ".html", 12)
    monkeypatch.setattr(document, "SECTIONS", (document.verdicts,))  # the rest only takes time
    monkeypatch.setattr(document, "_OF_TAGGING", ())
    links = follow_every_link(visit(write_report(audit, tmp_path / "r.html", corpora="pile_50%").as_uri()))
    partial = [link for link in links if len(link["titles"]) < link["count"]]
    assert all(f"{link['count'] - len(link['titles'])} left out" in link["status"] for link in partial)
    assert [link for link in links if link["command"]] == partial
    for key in ("level=text", "task=", "source=subset", "source=document"):
        link = next(link for link in partial if key in link["where"])
        printed = CliRunner().invoke(main, [*shlex.split(link["command"])[1:], "--format", "csv"]).stdout
        titles = [
            "{dataset} {split}, position {position}".format(**row) for row in csv.DictReader(io.StringIO(printed))
        ]
        assert len(titles) == link["count"] and set(link["titles"]) <= set(titles)


def test_filters_and_search_work_by_keyboard(visit, address):
    page = visit(address)
    page.locator("#suite a[data-where*='dataset=quiz'][data-where*='level=text']").focus()
    page.keyboard.press("Enter")
    page.wait_for_function("document.activeElement.id === 'entries'")
    assert page.locator(SHOWN).count() == 1 and QUESTIONS[1][0] in page.locator(SHOWN).text_content()
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.value") == "quiz"
    page.get_by_role("button", name="Clear").press("Enter")
    assert page.locator(SHOWN).count() == 25 and "The first 25 are shown" in page.inner_text("#status")
    page.get_by_role("button", name="Show the other").press("Enter")
    assert page.inner_text("#status") == f"{page.locator(SHOWN).count()} entries."

    page.get_by_label("Search").press_sequentially("FERRY  carries")
    assert page.locator(SHOWN).count() == 1 and page.inner_text("#status").startswith("1 of ")
    for expected in ("with its answers", "pile_50%: a.jsonl, line 3 (Web); field text", "step 300"):
        assert expected in page.locator(SHOWN).text_content()
    assert "84" in page.locator(f"{SHOWN} .copy mark.answer").text_content()
    assert "A ferry carries" in page.locator(f"{SHOWN} .copy mark").first.text_content()
    page.get_by_label("Search").fill("每年 春天")
    assert page.locator(SHOWN).count() == 1

    # Positions 6 to 8 stand in Code with their labels, and in Web as text: each subset shows its own copy.
    page.get_by_label("Search").fill('treebank "position 7"')
    for subset, level, place in (("Code", "labelled", "code.example"), ("Web", "text", "news.example")):
        page.get_by_label("Subset").select_option(f"subset:{subset}")
        assert page.locator(SHOWN).get_attribute("class") == f"level-{level}"
        assert place in page.locator(f"{SHOWN} .copy:not([hidden])").text_content()
    assert visit(page.url).locator(SHOWN).count() == 1
    page.go_back()
    assert "#" not in page.url


def test_hostile_text_is_shown_as_text(visit, address):
    page = visit(address)
    assert page.locator("script").count() == 2 and page.locator("img:not([src^='data:image/svg'])").count() == 0
    assert page.locator("a:not([href^='#'])").count() == 0
    page.get_by_role("combobox", name="Corpus").select_option(printable(HOSTILE))
    page.get_by_label("Search").fill("onerror=alert(1)>'\"|[x]")
    assert page.locator(SHOWN).count() > 1
    assert printable(HOSTILE) in page.inner_text("#suite caption")
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)").count(False) == 0


def test_tables_verdicts_and_entries_read_without_scripts(visit, address):
    page = visit(address, java_script_enabled=False)
    assert "3 of 3 benchmarks leaked" in page.inner_text("#suite") and "33.3%" in page.inner_text("#suite")
    assert "66.7 → clean 0.0" in page.inner_text("#suite")
    assert page.locator("#verdicts .alarm").first.is_visible() and page.locator("article").last.is_visible()
    assert not page.locator("form").is_visible()


@pytest.mark.parametrize(("width", "media"), [(1280, "screen"), (390, "screen"), (700, "print")])
def test_nothing_is_cut_off(visit, address, width, media):
    page = visit(address, width)
    page.emulate_media(media=media)
    wider = """() => {
        for (const part of document.querySelectorAll("details")) part.open = true;
        return [...document.querySelectorAll("html, .scroll, th, td, td a, article > div, p, pre")]
            .filter((element) => element.clientWidth && element.scrollWidth > element.clientWidth + 1)
            .map((element) => element.outerHTML.slice(0, 200));
    }"""
    assert page.evaluate(wider) == []


def test_plots_keep_their_size_on_a_phone(visit, address):
    scales = visit(address, 390).evaluate("""() => {
        for (const part of document.querySelectorAll("details")) part.open = true;
        return [...document.images].map((image) => image.width / image.naturalWidth);
    }""")
    assert min(scales) > 0.99
