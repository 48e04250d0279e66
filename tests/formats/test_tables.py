import csv
import json

import pytest
import sample_documents as made
from hypothesis import given
from hypothesis import strategies as st
from samples import cupt, parse, render

import phraseme
from phraseme import Entry, InputError, Mwe, Sentence
from phraseme.formats import Source
from phraseme.parallel import pipeline, tasks

JOB = "we gave the job up ."


def through(tagger, path, target, column=None):
    pipeline.run(tasks.Tagging(tagger, target.suffix[1:]), [Source(path, column=column)], target)


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").split("\n")[:-1]]


FIELDS = st.dictionaries(
    st.sampled_from(["id", "start", "words", "mwes", "place", "anchors", "é"]),
    st.none() | st.integers() | st.text(max_size=3) | st.lists(st.integers(), min_size=1),
)


@given(st.lists(st.tuples(FIELDS, st.sampled_from([JOB, f" {JOB} No.\n", "", " ", None]))))
def test_each_json_record_comes_out_with_its_own_fields(toy, tmp_path_factory, rows):
    given = [fields | {"text": text} for fields, text in rows]
    first, second, third = (tmp_path_factory.mktemp("r") / "a.jsonl" for _ in range(3))
    first.write_text("".join(json.dumps(record) + "\n" for record in given))
    through(toy, first, second)
    for before, after in zip(given, records(second), strict=True):
        assert after | before == after
        for word in after["phraseme_words" if "words" in before else "words"]:
            assert before["text"][word["start"] : word["end"]] == word["form"]
    through(toy, second, third)
    assert records(third) == records(second)


def test_the_library_keeps_empty_records_too(toy, tmp_path):
    lines = [json.dumps({"id": n, "text": text}) for n, text in enumerate(["", JOB, "", JOB, ""])]
    (path := tmp_path / "a.ndjson").write_text("\n".join(lines))
    tagged = list(toy.tag_file(path))
    assert [sentence.fields["id"] for sentence in tagged] == [1, 3]
    phraseme.write(tagged, path)
    assert [(r["id"], len(r["mwes"])) for r in records(path)] == list(enumerate([0, 1, 0, 1, 0]))


def test_a_field_of_several_sentences_is_one_record(english, tmp_path):
    text = "He gave up. She gave it up."
    (path := tmp_path / "a.jsonl").write_text(json.dumps({"body": text}) + "\n{}")
    through(english, path, out := tmp_path / "b.jsonl", "body")
    full, empty = records(out)
    assert [mwe["words"] for mwe in full["mwes"]] == [[1, 2], [5, 7]] and empty["mwes"] == []
    assert [text[a:b] for a, b in full["mwes"][1]["spans"]] == ["gave", "up"]
    with pytest.raises(InputError, match="no column 'bdoy'; it has body"):
        through(english, path, out, "bdoy")


@pytest.mark.parametrize("format", ["jsonl", "cupt", "conllu"])
def test_not_annotated_survives(format):
    sentences = [*parse("We gave up.", "text"), *parse(cupt("a b"))]
    assert [s.annotated for s in parse(render(sentences, format), format)] == [False, True]


def test_conllu_has_ids_and_keeps_further_columns():
    assert "\n\n# sent_id = 2\n# text = No.\n" in render(parse("Yes. No.", "text"), "conllu")
    wide = "# global.columns = ID FORM SENSE PARSEME:MWE\n1\tgo\ta|b\t1:VID\n"
    assert "\tSENSE=a\\pb|Mwe=1:VID\n" in render(parse(wide), "conllu")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        (
            "a.csv",
            f'\ufeffText\r\n\r\nn;Text ;mwes\r\n-1;"{JOB}\n\nno";x\r\n\r\n2\r\n;;;\r\n',
            f'\ufeffText\r\n\r\nn;Text ;mwes;"phraseme_mwes"\r\n-1;"{JOB}\n\nno";x;"give up"'
            "\r\n\r\n2;;;\r\n;;;\r\n",
        ),
        (
            "a.tsv",
            f'text\tn\n"So, {JOB}\t1\n"No" way\t2\n{JOB}\t3',
            f'text\tn\tmwes\n"So, {JOB}\t1\tgive up\n"No" way\t2\t\n{JOB}\t3\tgive up',
        ),
    ],
    ids=["csv", "tsv"],
)
def test_a_table_stays_as_it_was_written_and_gains_a_column(toy, tmp_path, name, before, after):
    (path := tmp_path / name).write_bytes(before.encode())
    phraseme.write(toy.tag_file(path), path)
    assert path.read_bytes().decode() == after


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,body\n1,a", "with --column; it has id, body"),
        ('id,text\n1,"a\n2,b', "row 2 has a quote"),
        ("id,text\n1,easy come, easy go", "row 2 has 3 cells under 2 titles"),
        pytest.param('text\n"' + "a\n" * 100_001, "more than 100,000 lines", id="long"),
        ("text,text\na,b", "two columns"),
    ],
)
def test_an_ambiguous_table_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        list(phraseme.read("a.csv", content=content.encode()))


def test_text_becomes_a_table_that_runs_no_formula(toy, tmp_path):
    phraseme.write(toy.tag(f"=1+1\n{JOB}", lines=True), path := tmp_path / "a.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    assert [(row["text"], row["mwes"]) for row in rows] == [("'=1+1", ""), (JOB, "give up")]


def test_parquet_keeps_its_rows_and_types(toy, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    (path := tmp_path / "a.parquet").write_bytes(made.parquet(n=[1, None, 3], t=[None, JOB, ""]))
    through(toy, path, out := tmp_path / "b.parquet", "t")
    table = parquet.read_table(out)
    assert table.drop_columns("mwes") == parquet.read_table(path)
    assert [[m["lemma"] for m in row] for row in table["mwes"].to_pylist()] == [[], ["give up"], []]


def test_a_workbook_keeps_its_formulas_and_gains_none(toy, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    rows = ["Survey"], [], ["n", "Text"], ["=1+1", None], [], [2, JOB]
    (path := tmp_path / "a.xlsx").write_bytes(made.xlsx(*rows))
    hostile = (s.with_mwes([Mwe((1,), "X", "=A1")]) for s in phraseme.read(path))
    phraseme.write(hostile, out := tmp_path / "b.xlsx")
    sheet = openpyxl.load_workbook(out).active
    assert [cell.value for cell in sheet["C"]] == [None, None, "mwes", None, None, "=A1"]
    assert (sheet["A4"].data_type, sheet["C6"].data_type) == ("f", "s")


def test_tokens_join_gaps_and_shared_words():
    mwes = [Mwe((0, 2), "LVC", "take walk"), Mwe((0, 4), "LVC", "take bath")]
    sentence = Sentence.from_words(["took", "a", "walk", "10 000", "bath"]).with_mwes(mwes)
    assert render([sentence], "tokens") == "took_walk took_bath a 10_000\n"
    assert phraseme.join_mwes(sentence, lemmas=True)[:2] == ["take_walk", "take_bath"]


@pytest.mark.parametrize("library", [None, "pandas", "polars"])
def test_a_column_with_missing_cells_gives_an_aligned_one(toy, library):
    cells = [None, "", JOB]
    if library:
        options = {"index": [7, 7, 1], "dtype": "string"} if library == "pandas" else {}
        cells = pytest.importorskip(library).Series(cells, **options)
    found = phraseme.tag_column(cells, toy.using(lexicon=[Entry("touch grass")]))
    assert type(found) is type(cells) and (library != "pandas" or list(found.index) == [7, 7, 1])
    missing, empty, [mwe] = found.to_list() if library else found
    assert (missing, empty, mwe) == (None, [], toy.tag(JOB)[0].mwes[0].as_json())
