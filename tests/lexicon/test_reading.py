import csv

import pytest
from samples import cupt, parse

import phraseme
from phraseme import Entry, InputError, Mwe, Sentence
from phraseme.lexicon import reading
from phraseme.lexicon.reading import read_lexicon

ENTRIES = [Entry("kick the bucket", "idiom"), Entry("give up", "VPC")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "kick the bucket,idiom\ngive up,VPC"),
        ("a.CSV", '\ufeff"kick the bucket";"idiom"\r\n;\r\n give  up ; VPC \r\n'),
        (
            "a.csv",
            "My idioms;;\n\nCategory;Note;Expression\nidiom;a, b;kick the bucket\nVPC;;give up\n",
        ),
        ("a.csv", "Idioms\nsep=,\nphrase,type\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.tsv", "lemma\tcategory\nkick\u00a0the bucket\tidiom\ngive up\tVPC\n"),
        ("a.tsv", "expression,category\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.txt", "kick the bucket\tidiom\n\ngive up\tVPC\n"),
    ],
)
def test_lists_as_people_save_them(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert read_lexicon(tmp_path / name) == ENTRIES


def test_categories_may_come_first(tmp_path):
    (tmp_path / "a.csv").write_text("VID,kick the bucket\n")
    assert read_lexicon(tmp_path / "a.csv") == [Entry("kick the bucket", "VID")]


def test_a_comma_in_a_plain_list_is_part_of_the_entry(tmp_path):
    (tmp_path / "a.txt").write_text("easy come, easy go\n")
    assert read_lexicon(tmp_path / "a.txt") == [Entry("easy come, easy go")]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no entries"),
        ("a b\n" + "c " * 30, ":2: an entry of more"),
        ("a b\n" * 9, "at most 5"),
    ],
)
def test_refusals(tmp_path, monkeypatch, text, message):
    monkeypatch.setattr(reading, "MAX_ENTRIES", 5)
    (tmp_path / "a.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        read_lexicon(tmp_path / "a.txt")


def test_extraction_counts_variants_of_one_expression():
    corpus = parse(
        cupt("make/1:LVC a plan/1", "plan/1:LVC make/1", "Make/1:LVC my plan/1", "x/1:NotMWE")
    )
    [found] = phraseme.extract(corpus)
    assert (found.lemma, found.count, found.variants) == (
        "make plan",
        3,
        ["make … plan", "plan make"],
    )
    assert (found.mean_score, found.new, found.examples[0]) == (None, None, "make a plan")


@pytest.mark.parametrize("kind", ["csv", "tsv", "jsonl"])
def test_formulas_are_inert_and_read_back(tmp_path, kind):
    starts = ["=SUM(A1;B1)", "+1", "-x", "@y", "'=z", "'tis", '"q", r']
    corpus = [Sentence.from_words([s, "b"]).with_mwes([Mwe((0, 1), "=cat")]) for s in starts]
    phraseme.write_lexicon(phraseme.extract(corpus), path := tmp_path / f"a.{kind}")
    assert set(read_lexicon(path)) == {Entry(f"{start} b", "=cat") for start in starts}
    if kind != "jsonl":
        rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter=",\t"[kind == "tsv"])
        assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)
