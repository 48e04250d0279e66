import html
import io
import json
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
import sample_documents as made
from hypothesis import given
from hypothesis import strategies as st
from samples import parse, render

import phraseme
from phraseme import InputError
from phraseme.formats import Source, blocks

for library in ("defusedxml", "openpyxl", "pyarrow", "pypdfium2", "pyromark"):
    pytest.importorskip(library)

SAMPLES = made.in_each_format()
PLACES = {
    "txt": "line 5",
    "html": "line 3",
    "md": "line 10",
    "srt": "cue 5, 00:00:05,000",
    "vtt": "cue 5, 00:00:05.000",
    "csv": "row 4",
    "tsv": "row 4",
    "jsonl": "line 3",
    "epub": "chapter 2",
    "docx": "paragraph 3",
    "pdf": "page 2",
    "xlsx": "sheet Sheet, row 4",
    "parquet": "row 3",
}


def read(name, content, **options):
    content = content.encode() if isinstance(content, str) else content
    return list(phraseme.read(name, content=content, **options))


def texts(name, content):
    return [" ".join(sentence.text.split()) for sentence in read(name, content)]


def tag(tagger, kind):
    source = Source(f"a.{kind}", content=SAMPLES[kind], column="body")
    return tagger.tag(source.sentences(tagger.splitter))


@pytest.mark.parametrize("kind", SAMPLES)
def test_the_same_text_gives_the_same_mwes_and_says_where(english, kind):
    def summary(sentences):
        return [(s.forms, [(m.words, m.text, m.lemma, m.score) for m in s.mwes]) for s in sentences]

    sentences = tag(english, kind)
    assert summary(sentences) == summary(tag(english, "txt"))
    assert "give up" in [mwe.lemma for mwe in sentences[1].mwes]
    assert sentences[-1].place == f"a.{kind}, {PLACES[kind]}"
    assert "She [gave]1 the whole idea [up]1.\n" in render(sentences, "brackets")


WORDS = st.lists(st.sampled_from(["gave", "up", "Zoë", "日", "𝔘p", "end.", "a,"]), min_size=1)
MARKUP = {
    "html": ["<b>{}</b>", "<p>{}", "{}<br/>", "<!-- x -->{}", '<a\r\nhref="a>b">{}</a>', "{}\n\n"],
    "md": ["**{}**", "\n\n# {}", "[{}](gave 'up')", "{} `up`", "\n> {}", "<i>{}</i>", "{}\r\n"],
    "srt": ["<i>{}</i>", "{{\\an8}}{}", "\r\n{}", "\n\n9\n00:00:02,000 --> 00:00:03,000\n{}"],
    "vtt": ["<c.red>{}</c>", "<00:01.000>{}", "&nbsp;{}", "\n\nid\n00:09.000 --> 00:10.000\n{}"],
}


@pytest.mark.parametrize("kind", MARKUP)
@given(words=WORDS, data=st.data())
def test_offsets_quote_each_word_from_the_source(kind, words, data):
    patterns = st.sampled_from(["{}", *MARKUP[kind]])
    source = " ".join(data.draw(patterns).format(word) for word in words)
    source = "\ufeff" + (made.subtitles([source]) if kind in ("srt", "vtt") else source)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(blocks, "BLOCK_CHARACTERS", data.draw(st.sampled_from([30, 9000])))
        sentences = read(f"a.{kind}", source)
    found = [word for sentence in sentences for word in sentence.words]
    assert [source[start:end] for _, start, end in found] == [word.form for word in found]
    assert "".join(word.form for word in found) == "".join(words)
    for sentence, again in zip(sentences, parse(render(sentences, "jsonl"), "jsonl"), strict=True):
        assert again.as_json() == sentence.as_json() == json.loads(json.dumps(sentence.as_json()))
        assert [again.passage.quote([w[1:]]) for w in again.words] == list(sentence.forms)


@pytest.mark.parametrize("kind", ["html", "md"])
def test_a_reference_is_one_character_of_its_word(kind):
    source = "A caf&eacute; <b>&#x41;T</b>&amp;T"
    [sentence] = read(f"a.{kind}", source)
    assert sentence.text == "A café AT&T"
    assert [html.unescape(source[a:b]) for _, a, b in sentence.words] == list(sentence.forms)


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<td>give</td><td>up</td>", ["give", "up"]),
        ("give<br>up<br><br>now", ["give up", "now"]),
        ("gi<wbr>ve up<sup><a>[1]</a></sup> 1<sup>st</sup>", ["give up 1st"]),
        ("<p hidden>no<p>yes<div hidden><div>no</div>no</div>too", ["yes", "too"]),
        ("<p>run <code>no</p><p>yes", ["run", "yes"]),
        ("<ruby>日<rt>hi</ruby>本<script/>語", ["日本語"]),
        ("<![if x]>a<![endif]> < b" + "<a " * 50_000, ["a < b"]),
    ],
    ids=range(7),
)
def test_html_shows_what_a_browser_does(source, expected):
    assert texts("a.html", source) == expected


def test_a_pause_a_speaker_or_a_sound_ends_a_sentence():
    cues = made.subtitles(["<v A>we give", "<v B>up\n[door]", "1984"], "WEBVTT\n\n", ".")
    expected = ["we give", "up", "[door]", "1984", "then"]
    assert texts("a.vtt", cues + "01:00.000 --> 01:01.000\nthen") == expected


def test_rolling_captions_give_each_line_once():
    cues = ["we<00:01.500><c> give</c>", "we give\n ", "we give\nup<00:03.500><c> now</c>"]
    assert texts("a.vtt", made.subtitles(cues, "WEBVTT\n\n", ".")) == ["we give up now"]


def test_a_pdf_keeps_the_hyphen_of_a_compound():
    lines = ["A well-known man car-", "ried on, well-", "known in Anglo-", "Saxon lands."]
    expected = "A well-known man carried on, well-known in Anglo-Saxon lands."
    assert texts("a.pdf", made.pdf(lines)) == [expected]


ENTITY = '<!DOCTYPE d [<!ENTITY e "give up">]>'
LOCKED = '<e><CipherReference URI="b/c%200.xhtml"/></e>'


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        *((f"a.{k}", SAMPLES[k][:300], "damaged") for k in ("epub", "docx", "xlsx", "parquet")),
        ("a.pdf", b"%PDF-1.4\n", "damaged"),
        ("a.docx", SAMPLES["epub"], "not docx"),
        ("a.pdf", made.pdf([]), "no text layer"),
        ("a.docx", b"\xd0\xcf\x11\xe0" * 9, "encrypted"),
        ("a.epub", made.epub("x", more={"META-INF/encryption.xml": LOCKED}), "encrypted"),
        ("a.docx", made.docx("<w:p><w:r><w:t>&e;</w:t></w:r></w:p>", ENTITY), "Entities"),
        ("a.epub", made.epub(" " * 20_000_001), "unpacks to more than"),
        ("a.srt", "We give up.", ":1: expected a cue"),
        ("a.srt", made.subtitles("ab").replace("02,000", "xx"), ":6: expected a cue"),
        ("a.txt", SAMPLES["pdf"], "a PDF file"),
        ("a", SAMPLES["docx"], "a ZIP archive"),
        ("a", SAMPLES["vtt"], "looks like vtt"),
        ("a.odt", "", r"does not read \.odt"),
    ],
    ids=lambda value: value if len(value) < 30 else "",
)
def test_a_bad_document_gets_one_line_with_the_cause(name, content, cause):
    with pytest.raises(InputError, match=cause) as caught:
        read(name, content)
    assert "\n" not in str(caught.value) and "--encoding" not in str(caught.value)


def test_an_archive_is_refused_by_its_declared_size(monkeypatch):
    monkeypatch.setattr("phraseme.formats.documents.archives.MAX_TEXT_BYTES", 100)
    for kind in ("epub", "docx", "xlsx"):
        with pytest.raises(InputError, match="unpacks to more than 100 bytes of text"):
            read(f"a.{kind}", SAMPLES[kind])


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_subtitles_keep_all_but_gain_underlines(english, run, tmp_path, kind):
    source = SAMPLES[kind].decode().replace("\n", "\r\n")
    (tmp_path / f"a.{kind}").write_bytes(source.encode())
    run("tag", f"a.{kind}", "--lang=en", "-o", f"b.{kind}")
    marked = (tmp_path / f"b.{kind}").read_bytes().decode()
    assert "<i><u>gave</u></i> the..." in marked and "<u>turned out</u>" in marked
    assert marked.replace("<u>", "").replace("</u>", "") == source


@pytest.mark.parametrize("version", ["2.0", "3.0"])
def test_an_e_book_keeps_its_structure_and_gives_meanings(english, tmp_path, version):
    body = made.tagged(made.PARAGRAPHS) + '<p>We <a href="x">gave u<b>p</b></a>.</p>'
    (path := tmp_path / "a.epub").write_bytes(made.epub(body, "<p>No.</p>", version=version))
    glossed = (
        s.with_mwes(replace(mwe, meaning='to <stop> & "rest"') for mwe in s.mwes)
        for s in english.tag_file(path)
    )
    phraseme.write(glossed, copy := tmp_path / "b.epub")
    before, after = (zipfile.ZipFile(io.BytesIO(each.read_bytes())) for each in (path, copy))
    assert before.namelist() == after.namelist() and after.infolist()[0].compress_type == 0
    assert [n for n in after.namelist() if after.read(n) != before.read(n)] == ["b/c 0.xhtml"]
    chapter = ElementTree.fromstring(after.read("b/c 0.xhtml"))
    links = chapter.findall(".//{*}a[@class='mwe']")
    note = chapter.find(f".//*[@id='{links[0].get('href')[1:]}']")
    assert (links[0].text, "".join(note.itertext())) == ("gave", 'give up: to <stop> & "rest"')
    assert not chapter.findall(".//{*}a//{*}a")
    assert [s.text for s in phraseme.read(copy)] == [s.text for s in phraseme.read(path)]
