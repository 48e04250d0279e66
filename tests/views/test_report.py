import pytest
from samples import cupt, parse

import phraseme

GOLD = parse(cupt("a/1:VID b/1", "c d", "e/1:VID f/1 g", "gave/1:VID it up/1 now", "j/1:VID k"))
OURS = parse(
    cupt("a b", "c/1:VID d/1", "e/1:VID f/1 g/1", "gave/1:IRV it up/1 now", "j/1:VID k/2:NAME")
)


@pytest.fixture
def report(page, tmp_path):
    phraseme.write_report(GOLD, OURS, tmp_path / "a.html", GOLD[:1])
    page.goto((tmp_path / "a.html").as_uri())
    return page


def shown(report):
    """The first letter of each sentence on show."""
    return "".join(text[0] for text in report.locator(".sentence:visible p").all_text_contents())


def test_mistakes_are_sorted_and_filtered(report):
    assert report.locator("#shown").inner_text() == "5 of 5"
    kinds = ["missed", "spurious", "partly right", "wrong category", "unmarked kind"]
    for kind, letter in zip(kinds, "acegj", strict=True):
        report.select_option("[name=kind]", kind)
        assert shown(report) == letter
    report.select_option("[name=novelty]", "seen")
    assert report.locator("#shown").inner_text() == "0 of 5"


def test_search_reads_sentences_and_headwords_but_not_labels(report):
    for wanted, letters in {"Gave  it up now": "g", "gave up": "g", "idiom": "", "1": ""}.items():
        report.fill("#search", wanted)
        assert shown(report) == letters


def test_a_bar_shows_the_mistakes_on_either_side(report):
    report.click(".bar[value=IRV]")
    assert (shown(report), report.input_value("[name=category]")) == ("g", "IRV")
    report.click(".bar[value=IRV]")
    assert shown(report) == "acegj"


def test_filters_hold_after_back(report):
    report.select_option("[name=gap]", "discontinuous")
    report.goto("about:blank")
    report.go_back()
    report.wait_for_selector("#shown:text('1 of 5')")
    assert shown(report) == "g"


def test_a_phone_has_the_filters_in_reach_and_no_sideways_scroll(report):
    report.set_viewport_size({"width": 390, "height": 844})
    assert report.locator("#search").bounding_box()["y"] < 844
    for summary in report.locator("summary").all():
        summary.click()
    assert report.evaluate("document.documentElement.scrollWidth") <= 390


@pytest.mark.parametrize("name", ["gold.cupt", "ours.cupt", "seen.cupt", "notes.html"])
def test_a_report_replaces_no_input_and_nobodys_work(tmp_path, name):
    gold, ours, seen = (tmp_path / f"{stem}.cupt" for stem in ("gold", "ours", "seen"))
    for path in (gold, ours, seen):
        phraseme.write(GOLD, path)
    (tmp_path / "notes.html").write_text("mine")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(phraseme.PhrasemeError, match="--force"):
        phraseme.write_report(gold, [ours], tmp_path / name, [seen])
    assert (tmp_path / name).read_bytes() == before


def test_a_report_replaces_an_earlier_one_and_with_force_anything(run, tmp_path):
    phraseme.write(GOLD, tmp_path / "gold.cupt")
    (tmp_path / "a.html").write_text("mine")
    run("evaluate", "gold.cupt", "gold.cupt", "--html", "a.html", "--force")
    phraseme.write_report(GOLD, OURS, tmp_path / "a.html")
    assert "spurious</b>" in (tmp_path / "a.html").read_text("utf-8")


def test_a_sentence_from_a_web_page_is_shown_whole(page, tmp_path):
    [sentence] = parse("<p>She <b>gave</b> it up today</p>", "html")
    gold = sentence.with_mwes([phraseme.Mwe((1, 3), "VID")])
    phraseme.write_report([gold], [gold.with_mwes([])], tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    assert page.text_content(".sentence p") == "She gave it up today"
