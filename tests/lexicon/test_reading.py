import csv
import gzip
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phraseme import Entry, InputError
from phraseme.lexicon import reading
from phraseme.lexicon.reading import read_lexicon

ENTRIES = [Entry("kick the bucket", "idiom"), Entry("give up", "VPC")]


@pytest.fixture
def read(tmp_path):
    def read(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return read_lexicon(tmp_path / name)

    return read


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "kick the bucket,idiom\ngive up,VPC"),
        ("a.csv", "kick the bucket, idiom\ngive up, VPC"),
        ("a.CSV", '\ufeff"kick the bucket";"idiom"\r\n;\r\n give  up ; VPC \r\n'),
        (
            "a.csv",
            "My idioms;;\n\nCategory;Note;Expression\nidiom;a, b;kick the bucket\nVPC;;give up\n",
        ),
        ("a.csv", "Idioms\nsep=,\nphrase,type\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.csv", "Idioms\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.csv", "My idioms for week 3,\n,\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.csv", "Week 3,\n,\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.tsv", "# Exported today\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.csv", "id,expression,type\n1,kick the bucket,idiom\n2,give up,VPC\n"),
        ("a.csv", "Entry,Phrase,Type\n1,kick the bucket,idiom\n2,give up,VPC\n"),
        ("a.csv", "1,kick the bucket,idiom\n2,give up,VPC\n"),
        ("a.csv", ",kick the bucket,idiom\n,give up,VPC\n"),
        ("a.csv", "idiom,kick the bucket\nVPC,give up\n"),
        ("a.csv", "text,label\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.csv", 'kick the bucket,idiom,die; pass away\ngive up,VPC,"stop; quit"\n'),
        ("a.csv", "term,type\nkick the bucket,idiom\n\ufeffterm,type\ngive up,VPC\n"),
        ("a.csv", "Redewendung;Kategorie\nkick the bucket;idiom\ngive up;VPC\n"),
        ("a.tsv", "lemma\tcategory\nkick\u00a0the bucket\tidiom\ngive up\tVPC\n"),
        ("a.tsv", "expression,category\nkick the bucket,idiom\ngive up,VPC\n"),
        ("a.txt", "kick the bucket\tidiom\n\ngive up\tVPC\n"),
        ("a.txt", "lemma\tcategory\nkick the bucket\tidiom\ngive up\tVPC\n"),
        (
            "a.ndjson",
            '{"id":1,"lemma":"kick the bucket","category":"idiom"}\n\n'
            '{"Expression":"give up","type":"VPC","meaning":null}',
        ),
    ],
)
def test_lists_as_people_save_them(read, name, text):
    assert read(name, text) == ENTRIES


@pytest.mark.parametrize(
    ("name", "text", "entries"),
    [
        ("a.csv", "id,expression\n1,touch grass\n", [("touch grass",)]),
        ("a.csv", "Serial number,Phrase\n1,touch grass\n", [("touch grass",)]),
        ("a.csv", "No.,Idiom,Meaning\n1,touch grass,go out\n", [("touch grass", "", "", "go out")]),
        ("a.csv", "a b,NID\nprice tag,label\n", [("a b", "NID"), ("price tag", "label")]),
        ("a.csv", "price tag,label\na b,NID\n", [("price tag", "label"), ("a b", "NID")]),
        ("a.csv", "a b,NID\nfreikommen,idiom\n", [("a b", "NID"), ("freikommen", "idiom")]),
        ("a.csv", "touch grass\ngive up,VPC\n", [("touch grass",), ("give up", "VPC")]),
        ("a.csv", "a b,my kind\nc d,my kind\n", [("a b", "my kind"), ("c d", "my kind")]),
        ("a.csv", "expression\neasy come, easy go\na b\n", [("easy come, easy go",), ("a b",)]),
        ("a.csv", '"easy come, easy go"\n', [("easy come, easy go",)]),
        ("a.csv", 'term,meaning\na b,"one\ntwo"\n', [("a b", "", "", "one two")]),
        ("a.csv", "a b,not MWE\nc d,notmwe\n", [("a b", "NotMWE"), ("c d", "NotMWE")]),
        ("a.txt", 'easy come, easy go\n"big deal\n', [("easy come, easy go",), ('"big deal',)]),
        ("a.txt", "My idioms\n\n# verbs\ngive up\n", [("give up",)]),
        ("a.txt", "Achilles heel\ngive up\n", [("Achilles heel",), ("give up",)]),
    ],
)
def test_no_entry_is_lost_or_gained(read, name, text, entries):
    assert read(name, text) == [Entry(*entry) for entry in entries]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a b\neasy come, easy go\n", ":2: 'easy go' may be a category or the rest"),
        ("a b,VID\nsorry, mate\n", ":2: 'mate' may be a category or the rest"),
        ("term,type\neasy come, easy go\n", ":2: 'easy go' may be a category or the rest"),
        ("term,type\neasy come, easy go,VID\n", ":2: more cells than the 2 titles"),
        ("term,type\na b,VID\n,c d\n", ":3: nothing under the title 'term'"),
        ('a b,VID\nc d,"VID\ne f,NID\n', ":2: a quotation mark is never closed"),
        ('a b,VID\nc d,"VID', ":2: a quotation mark is never closed"),
        ('term,gloss\na b,"one\nc d,"two"\ne f,x\n', ":2: a quotation mark is never closed"),
        ('term,type\na b,"VID\nc d,NID"\n', ":2: a quotation mark takes in the rows below"),
        ("a b;to give in\nc d;to go out\n", ":1: 'to give in' may not be a category"),
        ("a b,VID\nterm,type\nc d,VID\n", ":1: 'a b' stands above the column titles of row 2"),
        ("a b\nidiom\nc d\n", ":1: 'a b' stands above"),
        ("Uttryck;Slag\nge upp;VPC\n", ":1: 'Uttryck' may be a column title"),
        ("Nr;Uttryck\n1;ge upp\n", ":1: these seem to be titles"),
        ("idiom,phrase\na b,c d\n", ":1: these titles do not tell"),
        ("Week 3\n\na b\nc d\n", ":1: 'Week 3' may be a heading or an entry"),
        ("a b,VID\n,NID\n", ":2: a category where an expression should be"),
        ("\n", "no entries"),
        ("expression\n", "no entries"),
        ("a b\n" + "c " * 30, ":2: an entry of more"),
        ("a b\n" * 9, "at most 5"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(read, monkeypatch, text, message):
    monkeypatch.setattr(reading, "MAX_ENTRIES", 5)
    with pytest.raises(InputError, match=message):
        read("a.csv", text)


def test_another_format_is_refused_by_name(read):
    with pytest.raises(InputError, match=r"a \.pdf file cannot be a lexicon"):
        read("a.pdf", "%PDF-1.4\n")


WORDS = st.sampled_from(["give", "up,", "idiom", "label", 'a"b', "x;", "1", "#", "é", "Type", "|"])
PHRASES = st.lists(WORDS, min_size=2, max_size=3).map(" ".join)


@given(
    rows=st.lists(st.tuples(PHRASES, st.sampled_from(["", "VID", "idiom"]), PHRASES), min_size=1),
    order=st.permutations(range(4)),
    delimiter=st.sampled_from(",;\t"),
)
def test_a_table_with_titles_is_read_as_written(tmp_path_factory, rows, order, delimiter):
    table = [("Expression", "Category", "Meaning", "No.")]
    table += [(*row, number) for number, row in enumerate(rows)]
    path = tmp_path_factory.getbasetemp() / "titled.csv"
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, delimiter=delimiter).writerows([row[i] for i in order] for row in table)
    assert read_lexicon(path) == [Entry(e, c, meaning=m) for e, c, m in rows]


def save_workbook(path, **sheets):
    pytest.importorskip("defusedxml")
    book = pytest.importorskip("openpyxl").Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_every_visible_sheet_of_a_workbook_is_read(tmp_path):
    first = [["Week 3"], [], ["No.", "Idiom", "Type"], [1, "kick the bucket", "idiom"]]
    second = [[None, "term", "label"], [None, "give up", "VPC"]]
    sheets = {"about": [["Made in May."]], "first": first, "hidden": [["a b"]], "second": second}
    path = save_workbook(tmp_path / "a.xlsx", **sheets)
    assert read_lexicon(path) == ENTRIES
    save_workbook(path, first=first, more=[["touch grass"]])
    with pytest.raises(InputError, match=r"a.xlsx\[more\]: one of several sheets"):
        read_lexicon(path)


def test_workbooks_that_cannot_be_read(tmp_path, monkeypatch):
    path = save_workbook(tmp_path / "a.xlsx", list=[["easy come, easy go"]])
    assert read_lexicon(path) == [Entry("easy come, easy go")]
    packed = path.read_bytes()
    monkeypatch.setattr("phraseme.formats.documents.archives.MAX_UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("filler", " " * 100_000)
    for content, cause in [
        (path.read_bytes(), "unpacks to more than 100,000 bytes"),
        (packed[:500], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "encrypted"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=cause):
            read_lexicon(path)


def wiktionary(word, pos, *senses, lang="English"):
    return json.dumps({"pos": pos, "word": word, "lang": lang, "senses": senses}) + "\n"


def test_wiktextract_gives_its_multiword_headwords(tmp_path):
    literal = {"glosses": ["Used other than figuratively or idiomatically: see red, tape."]}
    lines = [
        '{"title": "give it up", "redirect": "give up"}\n',
        wiktionary("tape", "noun", {"glosses": ["A band."]}),
        wiktionary("give up", "verb", {"glosses": ["To stop."]}, {"glosses": ["To hand over."]}),
        wiktionary("give up", "verb", {"glosses": ["To reveal."]}),
        wiktionary("gave up", "verb", {"glosses": ["past"], "form_of": [{"word": "give up"}]}),
        wiktionary("red tapes", "noun", {"glosses": ["plural"], "tags": ["form-of"]}),
        wiktionary("red tape", "noun", literal, {"glosses": ["Needless rules."]}),
        wiktionary("at once", "prep_phrase", {"tags": ["no-gloss"]}),
        wiktionary("very " * 30, "proverb", {}),
    ]
    (path := tmp_path / "a.jsonl.gz").write_bytes(gzip.compress("".join(lines).encode()))
    assert read_lexicon(path) == [
        Entry("give up", "VID", meaning="To stop."),
        Entry("red tape", "NID", meaning="Needless rules."),
        Entry("at once", "AdvID"),
    ]


def test_wiktextract_must_be_of_one_language(read):
    text = wiktionary("give up", "verb", {}) + wiktionary("il faut", "verb", {}, lang="French")
    with pytest.raises(InputError, match=r":2: entries of several languages \(English, French"):
        read("a.json", text)
