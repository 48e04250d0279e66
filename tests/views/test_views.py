import pytest
from samples import cupt, parse, render

import phraseme
from phraseme import Mwe, Sentence
from phraseme.views.tables import Table

MARKUP = '"><img src=x onerror=alert(1)><script>alert(1)<script>'
HOSTILE = Sentence.from_words([MARKUP, "\x1b[2J\x9b", "b"]).with_mwes(
    [Mwe((0, 2), MARKUP + "\x1b]0;")]
)
OVERLAP = parse(cupt("took/1:LVC.full;2:LVC.full a walk/1 and a bath/2"))


@pytest.fixture
def page(browser):
    page = browser.new_page()
    yield page
    page.close()


def test_the_terminal_shows_gaps():
    [sentence] = parse(cupt("She gave/1:VPC.full it up/1"))
    assert render([sentence], "brackets") == (
        "She [gave]1 it [up]1\n  1 gave … up → gave up  VPC.full (phrasal verb)\n"
    )
    assert "gave\x1b[0m\x1b[4m it \x1b[0m" in render([sentence], "terminal")


def test_escape_sequences_do_not_reach_the_terminal():
    shown = render([HOSTILE], "brackets") + Table("\x1b", ["a"], [["\x1b[2J"]]).text()
    assert "\x1b" not in shown and "\x9b" not in shown


def test_tables_escape_for_markdown_and_latex():
    table = Table("", ["system"], [["a_b|<c>&"]])
    assert r"a\_b\|\<c\>\&" in table.markdown()
    assert r"a\_b\textbar{}\textless{}c\textgreater{}\&" in table.latex()


def test_a_notebook_gets_the_view():
    assert OVERLAP[0]._repr_html_().count("<mark") == 4


def test_overlaps_get_their_own_line_and_colour_in_both_themes(page, tmp_path):
    phraseme.write(OVERLAP, tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    walk, bath = (page.locator("mark", has_text=word) for word in ("walk", "bath"))
    assert bath.bounding_box()["height"] > walk.bounding_box()["height"]
    colour = "e => getComputedStyle(e).borderBottomColor"
    light = walk.evaluate(colour), bath.evaluate(colour)
    page.emulate_media(color_scheme="dark")
    assert len({*light, walk.evaluate(colour), bath.evaluate(colour)}) == 4


def test_hebrew_runs_from_right_to_left(page, tmp_path):
    phraseme.write(parse(cupt("X קיבלה/1:LVC אתמול החלטה/1")), tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    first, second = (mark.bounding_box()["x"] for mark in page.locator("mark").all())
    assert first > second > 400


def test_ten_thousand_sentences_open_and_scroll(page, tmp_path):
    phraseme.write(OVERLAP * 10_000, tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    page.evaluate("document.body.lastElementChild.scrollIntoView()")
    assert page.evaluate("document.querySelectorAll('.sentence').length") == 10_000
    assert page.evaluate("scrollY") > 100_000


def test_markup_is_inert_in_the_view_and_the_report(page, tmp_path):
    gold = tmp_path / "<img src=x>.jsonl"
    phraseme.write([HOSTILE], gold)
    phraseme.write([HOSTILE], tmp_path / "view.html")
    phraseme.write_report(gold, [HOSTILE.with_mwes([])], tmp_path / "report.html", gold)
    for name, scripts in (("view", 0), ("report", 1)):
        page.goto((tmp_path / f"{name}.html").as_uri())
        assert (page.locator("img").count(), page.locator("script").count()) == (0, scripts)
        assert MARKUP in page.locator(".sentence p").text_content()


def test_the_report_sorts_and_filters_mistakes(page, tmp_path):
    gold = parse(cupt("a/1:VID b/1", "c d", "e/1:VID f/1 g", "h/1:VID x i/1", "j/1:VID"))
    ours = parse(cupt("a b", "c/1:VID d/1", "e/1:VID f/1 g/1", "h/1:IRV x i/1", "j/1:VID"))
    phraseme.write_report(gold, ours, tmp_path / "a.html", gold[:1])
    page.goto((tmp_path / "a.html").as_uri())
    assert page.locator("#shown").inner_text() == "4 of 4"
    for kind, word in {
        "missed": "a",
        "spurious": "c",
        "partly right": "e",
        "wrong category": "h",
    }.items():
        page.select_option("[name=kind]", kind)
        assert page.locator(".sentence:not([hidden]) p").text_content()[0] == word
    page.select_option("[name=novelty]", "seen")
    assert page.locator("#shown").inner_text() == "0 of 4"
