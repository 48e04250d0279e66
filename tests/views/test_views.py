import re

import pytest
from samples import cupt, parse, render

import phraseme
from phraseme import Mwe, Sentence
from phraseme.categories import LABELS
from phraseme.views import html
from phraseme.views.glossary import EXPLANATIONS
from phraseme.views.tables import Table

MARKUP = '"><img src=x onerror=alert(1)><script>alert(1)<script>'
HOSTILE = Sentence.from_words([MARKUP, "\x1b[2J\x9b", "b"]).with_mwes(
    [Mwe((0, 2), MARKUP + "\x1b]0;")]
)
OVERLAP = parse(cupt("took/1:LVC.full;2:LVC.full a walk/1 and a bath/2"))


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


@pytest.mark.parametrize(
    ("text", "direction"),
    [
        ("X קיבלה/1:LVC אתמול החלטה/1", "rtl"),
        ("Massachusetts Institute of Technology קיבל/1:LVC החלטה/1", "rtl"),
        ("They said/1:VID שלום/1 and left", "ltr"),
    ],
)
def test_a_sentence_runs_in_the_direction_of_its_own_words(page, text, direction):
    page.set_content(render(parse(cupt(text)), "html"))
    assert page.locator("p:has(mark)").evaluate("e => getComputedStyle(e).direction") == direction


def test_a_page_claims_no_language_that_it_does_not_know():
    assert '<html lang="">' in render(OVERLAP, "html")
    assert '<html lang="de">' in "".join(html.page([], "de"))


def test_find_and_copy_meet_the_sentence_alone(page):
    text = "She made/1:LVC.full a decision/1 and gave/2:VPC.full it up/2 today"
    page.set_content(render(parse(cupt(text)), "html"))
    assert page.evaluate("find('gave it up today')")
    page.locator("mark").first.click(click_count=3)
    assert page.evaluate("`${getSelection()}`").strip() == parse(cupt(text))[0].text
    assert page.locator("sup").last.evaluate("e => getComputedStyle(e, '::after').content") == '"2"'


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_every_index_can_be_read_on_its_tint(page, scheme):
    def luminance(colour):
        linear = [((c / 255 + 0.055) / 1.055) ** 2.4 for c in colour]
        return 0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    def channels(css):
        return [int(c) for c in re.findall(r"\d+", css)]

    page.emulate_media(color_scheme=scheme)
    page.set_content(render(parse(cupt(" ".join(f"a/{i}:VID" for i in range(1, 6)))), "html"))
    paper = channels(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    inks = page.locator("sup").evaluate_all("all => all.map(e => getComputedStyle(e).color)")
    assert len(set(inks)) == 5
    for ink in map(channels, inks):
        tint = [0.15 * a + 0.85 * b for a, b in zip(ink, paper, strict=True)]
        dark, light = sorted(map(luminance, (ink, tint)))
        assert light / dark > 4.5


def test_the_views_give_the_meaning_and_name_each_figure():
    known = Mwe((0, 1), "IVPC.full", "give up", 0.9, False, meaning="to <quit>\x1b", listed=True)
    tagged = [Sentence.from_words("abc").with_mwes([known, Mwe((2,), "VID", "c", 0.5, False)])]
    assert render(tagged, "brackets").splitlines()[1:] == [
        "  1 a b → give up  IVPC.full (phrasal verb)  score 0.90  listed",
        "    “to <quit>\\u001b”",
        "  2 c → c  VID (verbal idiom)  score 0.50  new",
    ]
    shown = html.render(tagged[0])
    assert all(part in shown for part in ("to &lt;quit&gt;", "score 0.90 · listed", "0.50 · new"))


def test_the_key_explains_every_category():
    assert set(EXPLANATIONS) == set(LABELS)
    assert EXPLANATIONS["VID"] in render([], "html")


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
