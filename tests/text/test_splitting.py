import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import HEADER, parse, render, row

import phraseme
from phraseme import Sentence
from phraseme.formats import blocks
from phraseme.text.learning import learn_splitter
from phraseme.text.lemmas import fold
from phraseme.text.words import Splitter

TRICKY = "aB1 .,'’-\"(\n\r\t\u2028\x85\u0301\u200b\u00ad\ufeffİ中😀#_"


def texts(text):
    return [sentence.text for sentence in parse(text, "text")]


@given(st.text(TRICKY, max_size=60))
def test_offsets_index_the_input_and_cover_all_but_spaces(text):
    sentences = parse(text, "text")
    for sentence in sentences:
        assert text[sentence.start :].startswith(sentence.text)
        assert all(text[word.start : word.end] == word.form for word in sentence.words)
    kept = "".join(text.replace("\ufeff", "").replace("\u200b", "").split())
    assert "".join(form for s in sentences for form in s.forms) == kept
    assert [list(s.forms) for s in parse(render(sentences))] == [list(s.forms) for s in sentences]


def test_a_wrapped_line_is_no_break_but_a_blank_one_is():
    assert texts("Title\r\n\r\nDr. Lee gave\r\nit up. Then\nshe left.") == [
        "Title",
        "Dr. Lee gave\r\nit up.",
        "Then\nshe left.",
    ]


def test_quotes_stay_with_their_sentence_and_a_stray_one_joins_nothing():
    assert texts('He said "Go." She went. A 5" nail. It “bent.” Oh.') == [
        'He said "Go."',
        "She went.",
        'A 5" nail.',
        "It “bent.”",
        "Oh.",
    ]


def test_text_with_no_sentence_end_is_cut_between_words():
    sentences = parse("word " * 60_000, "text")
    assert {len(sentence.forms) for sentence in sentences} == {2000}
    assert [sentence.start for sentence in sentences] == list(range(0, 300_000, 10_000))


def test_block_boundaries_change_nothing(monkeypatch):
    text = 'Mr. Ray came in. "Why?" he asked.\nNobody knew.\n\n' * 30
    whole = [(s.start, s.text) for s in parse(text, "text")]
    monkeypatch.setattr(blocks, "BLOCK_CHARACTERS", 173)
    assert [(s.start, s.text) for s in parse(text, "text")] == whole


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ("काम किया", ["काम", "किया"]),
        ("une de\u0301cision", ["une", "de\u0301cision"]),
        ("#win she  gave\tit\u2028up", ["#", "win", "she", "gave", "it", "up"]),
        ("(3.5 at www.example.org/a).", ["(", "3.5", "at", "www.example.org/a", ")", "."]),
    ],
)
def test_words(text, forms):
    assert parse(text, "text")[0].forms == forms


def test_folding():
    assert fold("İPTAL ALDI", "tr") == "iptal aldı"
    assert fold("S’AGIT DE\u0301", "fr") == "s'agit dé"


def contracted(token, *words):
    return row(f"1-{len(words)}", token) + "".join(row(i, w) for i, w in enumerate(words, 1)) + "\n"


def test_splits_are_learnt_from_a_corpus():
    corpus = HEADER + contracted("du", "de", "le")
    corpus += "".join(contracted(f"{verb}mi", verb, "mi") for verb in ("dir", "far", "dar"))
    for left, right in [("s'", "agit"), ("l'", "eau"), ("d'", "or")]:
        corpus += row(1, left, misc="SpaceAfter=No") + row(2, right) + "\n"
    corpus += row(1, "aujourd'hui") + row(2, "nulla") + row(3, "primi") + "\n"
    splitter = learn_splitter(parse(corpus), "fr")
    sentence = splitter.sentence("Du qu’il aujourd'hui rendermi nulla primi")
    assert sentence.forms == [
        "De",
        "le",
        "qu’",
        "il",
        "aujourd'hui",
        "render",
        "mi",
        "nulla",
        "primi",
    ]
    assert [word[1:] for word in sentence.words[:4]] == [(0, 2), (0, 2), (3, 6), (6, 8)]
    assert "1-2\tDu\t" in render([sentence])


def test_chinese_is_split_by_the_words_of_the_corpus():
    splitter = learn_splitter([Sentence.from_words(["我们", "做出", "了", "决定", "。"])], "zh")
    assert splitter.sentence("他做出决定了。").forms == ["他", "做出", "决定", "了", "。"]


@given(st.text(st.characters(max_codepoint=0xF00, categories=["L"]), min_size=1, max_size=8))
def test_the_short_cut_for_letters_gives_the_usual_tokens(chunk):
    tokens = [chunk[start:end] for start, end in Splitter().tokens(chunk)]
    assert Splitter().sentence(chunk).forms == tokens
    assert Splitter().sentence(chunk + ",").forms == [*tokens, ","]


def test_a_full_cache_of_chunks_changes_nothing(monkeypatch):
    text = "One,  two and\tthree; one, two."
    expected = Splitter().sentence(text, 7)
    monkeypatch.setattr("phraseme.text.memo.CACHED_WORDS", 2)
    assert Splitter().sentence(text, 7) == expected


@pytest.mark.parametrize("language", ["bg", "de", "es", "hu", "pl", "sv"])
def test_quotation_marks_and_a_speakers_dash_stay_off_words(language):
    splitter = phraseme.load(language).model.splitters[language]
    forms = splitter.sentence("""-Toma "una casa", 'dos casas'""").forms
    assert " ".join(forms) == """- Toma " una casa " , ' dos casas '"""
