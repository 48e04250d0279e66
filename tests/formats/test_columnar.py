import gzip
import lzma

import pytest
import samples
from hypothesis import given
from hypothesis import strategies as st
from samples import HEADER, cupt, marks, parse, render, row

import phraseme
from phraseme import InputError, Mwe
from phraseme.formats import blocks

RICH = (
    HEADER.replace("\n", " EXTRA\n")
    + "# source_sent_id = . . 1\n# text = Zum 10 000 #_\n"
    + "".join(
        line.replace("\n", "\tx\n")
        for line in [
            row("1-2", "Zum"),
            row(1, "Zu", "2:VID;1:LVC.full", feats="_|doc=7"),
            row(2, "dem", "1"),
            row("2.1", "geht"),
            row(3, "10 000", "2"),
        ]
    )
    + "# a note between rows\n"
    + row(4, "#", misc="SpaceAfter=No").replace("\n", "\tx\n")
    + row(5, "_").replace("\n", "\tx\n")
    + "\n"
)
PLAIN = cupt("She gave/1:VPC.full it up/1", "Fine")


def test_nothing_is_lost_from_a_cupt_file():
    [sentence] = parse(RICH)
    assert sentence.forms == ("Zu", "dem", "10 000", "#", "_")
    assert marks(sentence) == [((0, 1), "LVC.full"), ((0, 2), "VID")]
    assert [word[1:] for word in sentence.words] == [(0, 3), (0, 3), (4, 10), (11, 12), (12, 13)]
    assert render([sentence]) == RICH
    assert render(parse(RICH + RICH + PLAIN)) == RICH + RICH + PLAIN


@pytest.mark.parametrize("format", ["cupt", "conllu", "parsemetsv", "jsonl"])
@given(st.lists(samples.sentences(), max_size=3))
def test_words_and_mwes_survive_each_format(format, sentences):
    written = render(sentences, format)
    again = parse(written, format)
    assert [(list(s.forms), marks(s)) for s in again] == [
        (list(s.forms), marks(s)) for s in sentences
    ]
    assert render(again, format) == written


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + PLAIN,
        PLAIN.replace("\n", "\r\n"),
        PLAIN.rstrip(),
        PLAIN.replace("\n\n", "\n \t\n\n\n"),
        PLAIN.replace("*\n", "* \n"),
    ],
)
@pytest.mark.parametrize("name", ["a.CUPT", "a.cupt.gz", "a.cupt.XZ"])
def test_files_as_people_save_them(tmp_path, saved, name):
    pack = {"gz": gzip.compress, "XZ": lzma.compress}.get(name[-2:], bytes)
    (tmp_path / name).write_bytes(pack(saved.encode()))
    assert render(phraseme.read(tmp_path / name)) == PLAIN


@pytest.mark.parametrize("ending", ["\n\n", "\n", ""])
def test_concatenated_files(ending):
    part = "\ufeff" + PLAIN.rstrip() + ending
    assert [marks(s) for s in parse(part + part)] == [marks(s) for s in parse(PLAIN)] * 2


@pytest.mark.parametrize("format", ["cupt", "conllu", "parsemetsv"])
def test_comments_after_the_last_sentence_are_kept(format):
    text = render(parse(PLAIN), format) + "# checked\n# up to here\n\n"
    assert render(parse(text, format), format) == text


def test_block_boundaries_change_nothing(monkeypatch):
    text = RICH * 3 + PLAIN + "# newdoc\n\n" + PLAIN.removeprefix(HEADER) + "# end\n" * 30
    whole = parse(text)
    for size in (7, 100, 333):
        monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", size)
        assert parse(text) == whole


def test_columns_are_read_by_name_and_id_is_written_first():
    [sentence] = parse("# global.columns = FORM ID PARSEME:MWE\n#\t1\t1:VID\nx\t2\t1\n")
    assert (sentence.forms, marks(sentence)) == (("#", "x"), [((0, 1), "VID")])
    assert render([sentence]) == "# global.columns = ID FORM PARSEME:MWE\n1\t#\t1:VID\n2\tx\t1\n\n"


def test_tagging_a_blind_file_stars_its_ranges():
    def text(other, first):
        return HEADER + row("1-2", "du", other) + row(1, "de", first) + row(2, "le", other) + "\n"

    [blind] = parse(text("_", "_"))
    assert not blind.annotated
    assert render([blind]) == text("_", "_")
    assert render([blind.with_mwes([Mwe((0,), "VID")])]) == text("*", "1:VID")


def test_a_code_on_a_range_counts_for_its_words():
    [sentence] = parse(
        HEADER + row(1, "a", "1:VID") + row("2-3", "du", "1") + row(2, "de") + row(3, "le")
    )
    assert marks(sentence) == [((0, 1, 2), "VID")]


def test_a_range_of_one_word_is_kept_with_a_warning():
    text = HEADER + row("1-1", "a") + row(1, "a") + "\n"
    with pytest.warns(UserWarning, match="range 1-1"):
        assert render(parse(text)) == text


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (row(1, "a") + row(2, "b").replace("\t", " ", 1), ":3: 10 columns, header declares 11"),
        (row("1-999999999", "a") + row(1, "a"), ":2: range 1-999999999 lacks its words"),
        ("# c\n" + row(1, "a") + row(2, "b", "VID"), ":4: bad MWE cell 'VID'"),
        (row(1, "a") + row(1, "b"), ":3: word ID 1 where 2 should be; is a blank line missing"),
        (row("x", "a"), ":2: bad ID 'x'"),
    ],
)
def test_errors_name_the_line_and_the_cause(rows, message):
    with pytest.raises(InputError, match=message):
        parse(HEADER + rows)


def test_other_encodings_must_be_named(tmp_path):
    (path := tmp_path / "a.cupt").write_bytes(cupt("bien", "déjà").encode("latin-1"))
    with pytest.raises(InputError, match=r"a\.cupt:4: not utf-8.*--encoding"):
        list(phraseme.read(path))
    assert list(phraseme.read(path, encoding="latin-1"))[1].forms == ("déjà",)


def test_a_cut_archive_is_an_input_error(tmp_path):
    (path := tmp_path / "a.cupt.gz").write_bytes(gzip.compress(PLAIN.encode())[:-12])
    with pytest.raises(InputError, match="cannot be read"):
        list(phraseme.read(path))


def test_offsets_that_no_longer_fit_the_text_are_refused():
    line = render(parse(cupt("déjà/1:VID vu/1")), "jsonl")
    with pytest.raises(InputError, match=r":1: the offsets of 'vu' give"):
        parse(line.replace("é", "e\u0301"), "jsonl")


def test_an_endless_sentence_is_refused():
    with pytest.raises(InputError, match="more than 20,000,000 characters"):
        parse("x" * 21_000_000)


def test_what_would_fill_the_memory_is_refused():
    with pytest.raises(InputError, match="more than 400,000 rows"):
        parse("1\ta\n" * 400_001)
    with pytest.raises(InputError, match="more than 1,000,000 lists"):
        parse("[]," * 1_000_001, "jsonl")


def test_parsemetsv_takes_columns_from_its_companion(tmp_path):
    (path := tmp_path / "a.parsemetsv").write_text("1\tgave\t_\t1:VPC\n2\tup\tnsp\t1\n3\t.\t_\t_\n")
    parsed = "".join(
        row(i, w, lemma=w.upper())[:-3] + "\n" for i, w in enumerate(["gave", "up", "."], 1)
    )
    (tmp_path / "a.conllu").write_text(parsed)
    [sentence] = phraseme.read(path)
    assert (sentence.text, sentence.mwes[0].lemma) == ("gave up.", "GAVE UP")
    (tmp_path / "a.conllu").write_text(parsed.replace("\tup", "\tdown"))
    with pytest.raises(InputError, match=r":2: the word is 'up' here and 'down' in"):
        list(phraseme.read(path))


@pytest.mark.parametrize(
    "line",
    ["{", "[]", '{"text": 1}', '{"text": "a", "words": [{"form": "a", "start": 0, "end": 9}]}'],
)
def test_bad_json_lines(line):
    with pytest.raises(InputError, match=":2: "):
        parse('{"text": "fine"}\n' + line, "jsonl")


@pytest.mark.parametrize("name", ["parseme-1.2/GA/test", "streusle/dev", "swedish-pud/all"])
def test_real_corpora_are_rewritten_exactly(data, name):
    path = data / f"{name}.cupt.xz"
    assert (
        render(phraseme.read(path)).rstrip() == lzma.decompress(path.read_bytes()).decode().rstrip()
    )
