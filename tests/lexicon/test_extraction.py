import csv
import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import cupt, parse

import phraseme
from phraseme import Entry, Mwe, Sentence, UsageError, read_lexicon, write_lexicon
from phraseme.errors import OutputError
from phraseme.lexicon.association import WordCounts
from phraseme.lexicon.extraction import Extraction

KINDS = ["csv", "tsv", "jsonl"]
TEXT = "We gave the job up. It was the café effect."


def found(text, words=(0, 1), category="NID", **fields):
    """A sentence as a model returns it."""
    fields = {"score": 0.9, "seen": False} | fields
    return Sentence.from_words(text.split()).with_mwes([Mwe(words, category, **fields)])


def test_the_variants_of_one_expression_are_counted_together():
    corpus = parse(
        cupt("make/1:LVC a plan/1", "plan/1:LVC make/1", "Make/1:LVC my plan/1", "x/1:NotMWE")
    )
    [row] = phraseme.extract(corpus)
    assert (row.lemma, row.count, row.variants) == ("make plan", 3, ["make … plan", "plan make"])
    assert (row.mean_score, row.new) == (None, None)


def test_the_same_words_in_another_order_are_another_expression():
    annotated = parse(cupt("turn/1:VPC.full in/1", "in/1:AdvID turn/1", "In/1:AdvID turn/1"))
    tagged = [found(text, category="VID", seen=True) for text in ("turn in", "in turn", "In turn")]
    for corpus in (annotated, tagged):
        rows = phraseme.extract(corpus)
        assert [(row.lemma, row.count) for row in rows] == [("in turn", 2), ("turn in", 1)]


def test_a_token_of_two_words_is_not_listed_as_one_of_them():
    sentence = Sentence.from_words(["Wie", "geht's"], lemma=["wie", "gehen"])
    [row] = phraseme.extract([sentence.with_mwes([Mwe((1,), "VID")])])
    assert row.lemma == "geht's"


def test_files_and_texts_go_in_as_they_are(tmp_path, toy):
    (gold := tmp_path / "a.cupt").write_text(cupt("we gave/1:VPC.full up/1"))
    (book := tmp_path / "b.txt").write_text("No.\n\nWe gave the job up.")
    for corpus in (gold, str(gold), [gold], [str(gold)]):
        assert [row.lemma for row in phraseme.extract(corpus)] == ["gave up"]
    [row] = phraseme.extract([str(gold), str(book)], toy)
    assert (row.lemma, row.count, row.new) == ("give up", 2, False)
    assert row.examples[1] == f"{book}, line 3: We [gave] the job [up]."
    [row] = phraseme.extract(["No. " * 100, None, math.nan, "We gave the job up."], toy)
    assert row.examples == ["<text 4>, line 1: We [gave] the job [up]."]
    with pytest.raises(TypeError, match="not list"):
        phraseme.extract(toy.tag_texts(["No."]), toy)


def test_new_expressions_come_first_with_the_most_closely_bound_on_top():
    corpus = [found("of the day"), found("of the year"), found("of the week")]
    corpus += [found("doom scrolling of the night"), found("doom scrolling of the day")]
    corpus += [found("red tape", listed=True), *[found("at all", seen=True)] * 4]
    corpus += [found("Ada King", category="NAME")] * 2
    rows = phraseme.extract(corpus)
    assert [(row.lemma, row.new) for row in rows] == [
        ("doom scrolling", True),
        ("of the", True),
        ("at all", False),
        ("Ada King", True),
        ("red tape", False),
    ]
    assert rows[0].association == round(2 * math.log2(2 / (2 * 2 / 33)), 2)


def test_word_counts_do_not_grow_with_the_vocabulary(monkeypatch):
    monkeypatch.setattr("phraseme.lexicon.association._BUCKETS", 64)
    words = WordCounts()
    words.add(dict.fromkeys(map(str, range(1000)), 1))
    assert (len(words.counts), words.total) == (64, 1000)


@given(st.lists(st.lists(st.text("abA", min_size=3, max_size=4).map(" ".join).map(found))))
def test_parts_may_be_counted_apart(parts):
    total = Extraction()
    for part in parts:
        (extraction := Extraction()).add(part, None)
        total.merge(extraction)
    assert total.expressions() == phraseme.extract(s for part in parts for s in part)


@pytest.mark.parametrize("kind", KINDS)
def test_only_corrections_come_back_as_entries(tmp_path, kind):
    texts = ["=a b", "c\a d", "e’s f", "g h", "i j"]
    rows = phraseme.extract(found(text, seen=True, meaning=" so\nso ") for text in texts)
    write_lexicon(rows, path := tmp_path / f"a.{kind}")
    assert read_lexicon(path) == []
    rows[0] = replace(rows[0], category="NotMWE")
    rows[2] = replace(rows[2], lemma="e's f")
    rows[3] = replace(rows[3], meaning="mine")
    rows[4] = replace(rows[4], checksum=None)
    write_lexicon([*rows, replace(rows[1], lemma="k l")], path)
    assert read_lexicon(path) == [
        Entry("=a b", "NotMWE", meaning="so so"),
        Entry("g h", "NID", meaning="mine"),
        Entry("i j", "NID", meaning="so so"),
        Entry("k l", "NID", meaning="so so"),
    ]


@pytest.mark.parametrize("edit", [{}, {"category": "VID"}, {"meaning": "to stop"}])
def test_an_edit_changes_that_much_of_the_tagging_and_no_more(tmp_path, toy, edit):
    [row] = phraseme.extract([TEXT], toy)
    write_lexicon([replace(row, **edit)], path := tmp_path / "a.csv")
    [before], [after] = (t.tag(TEXT)[0].mwes for t in (toy, toy.using(lexicon=path)))
    trust = {"score": after.score, "listed": True} if edit else {}
    assert after == replace(before, **edit, **trust)


def test_a_row_marked_as_no_mwe_is_found_no_more(tmp_path, toy):
    [row] = phraseme.extract([TEXT], toy)
    write_lexicon([replace(row, category="NotMWE")], path := tmp_path / "a.csv")
    assert phraseme.extract([TEXT], toy.using(lexicon=path)) == []


def test_the_users_own_entries_stay_entries_in_the_next_list(tmp_path, toy):
    tagger = toy.using(lexicon=[Entry("café effect", "NID")])
    rows = phraseme.extract([TEXT], tagger)
    write_lexicon(rows, tmp_path / "a.csv")
    assert len(rows) == 2 and read_lexicon(tmp_path / "a.csv") == [Entry("café effect", "NID")]
    assert toy.using(lexicon=tmp_path / "a.csv").tag(TEXT) == tagger.tag(TEXT)


@pytest.mark.parametrize("kind", KINDS)
def test_formulas_are_inert_and_an_annotated_list_reads_back(tmp_path, kind):
    starts = ["=SUM(A1;B1)", "+1", "-x", "@y", "'=z", "'tis", '"q", r', "#"]
    corpus = [Sentence.from_words([s, "b"]).with_mwes([Mwe((0, 1), "=cat")]) for s in starts]
    write_lexicon(phraseme.extract(corpus), path := tmp_path / f"a.{kind}")
    assert set(read_lexicon(path)) == {Entry(f"{start} b", "=cat") for start in starts}
    if kind != "jsonl":
        rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=",\t"[kind == "tsv"])
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


@pytest.mark.parametrize("name", ["a.xlsx", "a.cupt", "a.json", "a.zip"])
def test_a_format_that_is_not_written_is_refused_by_name(tmp_path, name):
    with pytest.raises(UsageError, match=f"cannot be written as {name[1:]}"):
        write_lexicon([], tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_corrected_list_is_not_replaced(tmp_path):
    write_lexicon([], path := tmp_path / "a.csv")
    path.write_text("touch grass\n")
    with pytest.raises(OutputError, match="changed since"):
        write_lexicon([], path)
    assert path.read_text() == "touch grass\n"
    write_lexicon([], path, force=True)
    assert "checksum" in path.read_text("utf-8")
