"""A user's list on a model that knows nothing, so that only the matcher is at work."""

from dataclasses import replace
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phraseme
from phraseme import Entry, Sentence
from phraseme.lexicon import cache as index_cache
from phraseme.lexicon import index
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.members import EntryParser
from phraseme.lexicon.morphology import Morphology
from phraseme.lexicon.parts import Analyser
from phraseme.lexicon.patterns import patterns_of
from phraseme.systems.dictionary_only import DictionaryOnly
from phraseme.tagger import Options, Tagger
from phraseme.text.words import Splitter


@cache
def blank(language):
    """The ready model's words and grammar, with neither its corpus nor its dictionary."""
    model = replace(phraseme.load(language).model, system=DictionaryOnly(), dictionaries={})
    return Tagger(model, Options())


def found(language, entry, text):
    tagged = blank(language).using(lexicon=[entry]).tag(text)
    return [mwe.text for sentence in tagged for mwe in sentence.mwes]


@pytest.mark.parametrize(
    ("language", "entry", "text", "words"),
    [
        ("de", "den Faden verlieren", "Er verlor plötzlich den Faden.", "verlor den Faden"),
        ("de", "den Faden verlieren", "weil er den Faden verloren hat", "den Faden verloren"),
        ("de", "den Löffel abgeben", "Er gab den Löffel ab.", "gab den Löffel ab"),
        ("de", "den Löffel abgeben", "ohne den Löffel abzugeben", "den Löffel abzugeben"),
        ("de", "jemandem die Daumen drücken", "Ich drücke dir die Daumen.", "drücke die Daumen"),
        ("de", "jdm. auf den Keks gehen", "Das geht mir auf den Keks.", "geht auf den Keks"),
        ("de", "sich umwenden", "Ich wandte mich schnell um.", "wandte mich um"),
        ("de", "ins Gras beißen", "Er hat ins Gras gebissen.", "ins Gras gebissen"),
        ("nl", "opgeven", "Hij weigert het op te geven.", "op geven"),
        ("fr", "se rendre compte", "Je me rends bien compte.", "me rends compte"),
        ("fr", "à cause de", "Il reste à cause du vent.", "à cause du"),
        ("fr", "poser un lapin à quelqu'un", "Elle m'a posé un lapin.", "posé un lapin"),
        ("es", "tomar el pelo a alguien", "Me estás tomando el pelo.", "tomando el pelo"),
        ("es", "quejarse", "Quéjate al director.", "Quéjate"),
        ("es", "acordarse", "No me acuerdo de nada.", "me acuerdo"),
        ("it", "rendersi conto", "Devo rendermi conto di tutto.", "rendermi conto"),
        ("it", "andarsene", "Domani me ne vado.", "me ne vado"),
        ("pt", "queixar-se", "O cliente queixar-se-á do atraso.", "queixar-se-á"),
        ("pl", "biały kruk", "Kupił białego kruka.", "białego kruka"),
        ("ro", "a ține seama", "Comisia ţine seama de cereri.", "ţine seama"),
        ("en", "to lose one's marbles", "She lost her marbles.", "lost her marbles"),
        ("en", "pull someone's leg", "He pulled the poor man's leg.", "pulled leg"),
        ("en", "leave (sb) cold", "The film left me cold.", "left cold"),
        ("en", "face to face", "We met face-to-face.", "face-to-face"),
        ("en", "carry out", "The team car-\nried out the survey.", "car-\nried out"),
        ("en", "figure out", "We ﬁgured out the cause.", "ﬁgured out"),
        ("en", "give up", "I ain't givin' up now.", "givin up"),
    ],
)
def test_an_entry_matches_as_its_language_inflects_and_orders_it(language, entry, text, words):
    assert found(language, entry, text) == [words]


@pytest.mark.parametrize(
    ("language", "entry", "text"),
    [
        ("fr", "se rappeler", "Il me rappelle mon frère."),
        ("es", "parecerse", "Me parece muy bien."),
        ("es", "pintarse", "Ayer pintaste la casa."),
        ("de", "einräumen", "Er räumte das Zimmer auf und schlief sofort ein."),
        ("de", "aufgehen", "Wir gehen auf die Straße."),
        ("en", "turn in", "They spoke in turn."),
        ("en", Entry("in law", "AdvID"), "Her mother-in-law came."),
        ("en", Entry("giving up", "NID"), "She gave up."),
        ("en", "give up", "Give it to me. Up we go."),
    ],
)
def test_words_that_only_look_like_an_entry_do_not_match(language, entry, text):
    assert found(language, entry, text) == []


def test_entries_that_cannot_match_are_counted_with_reasons(toy):
    entries = ["give up", "...", "* *", "on/off duty"]
    with pytest.warns(UserWarning, match="3 of the lexicon's 4 .*2 with no fixed word.*1 with alt"):
        toy.using(lexicon=entries)


def test_a_list_gives_its_meaning_and_can_block(toy):
    text = "We gave the job up. We touched grass."
    entries = [Entry("give up", "NotMWE"), Entry("touch grass", "VID", meaning="go outside")]
    assert [mwe.lemma for mwe in toy.tag(text)[0].mwes] == ["give up"]
    [mwe] = [m for s in toy.using(lexicon=entries).tag(text) for m in s.mwes]
    assert (mwe.lemma, mwe.meaning, mwe.listed, mwe.seen) == (
        "touch grass",
        "go outside",
        True,
        False,
    )


def test_an_edition_keeps_an_entry_that_has_no_category(toy):
    tagger = toy.using(lexicon=["kick the bucket"], edition="1.2")
    assert [m.category for m in tagger.tag("He will kick the bucket.")[0].mwes] == ["VID"]


def test_a_long_list_is_indexed_once(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(index_cache, "LONG_LIST", 2)
    entries, text = ["red tape", "wet blanket"], "What a wet blanket he is."
    first = toy.using(lexicon=entries).tag(text)
    with monkeypatch.context() as patch:
        patch.setattr(Dictionary, "build", None)
        assert toy.using(lexicon=entries).tag(text) == first and first[0].mwes
    [kept] = (tmp_path / "phraseme").iterdir()
    kept.write_bytes(b"damaged")
    assert toy.using(lexicon=entries).tag(text) == first


WORDS = st.sampled_from(["va", "vb", "nc", "nd", "ne"])


def plain_matches(pattern, forms):
    """Try every place, and keep for each step the nearest on each side."""
    found = [[at] for at, form in enumerate(forms) if form == pattern.members[0].key]
    for member, step in zip(pattern.members[1:], pattern.steps[1:], strict=True):
        grown = []
        for places in found:
            origin = places[step.parent]
            same = [at for at, form in enumerate(forms) if form == member.key]
            inside = [at for at in same if step.low <= at - origin <= step.high]
            nearest = [at for at in inside if at < origin][-1:] + [
                at for at in inside if at > origin
            ][:1]
            grown += [[*places, at] for at in nearest if at not in places]
        found = grown
    return {tuple(places) for places in found}


@given(
    st.lists(
        st.lists(WORDS | st.just("*"), min_size=2, max_size=4).filter(lambda e: e[0] != "*"),
        min_size=1,
        max_size=4,
    ),
    st.lists(st.lists(WORDS, min_size=1, max_size=14), min_size=1, max_size=3),
)
def test_the_index_finds_what_a_plain_search_finds(entries, texts):
    morphology = Morphology(language="und", verbs=frozenset(["va", "vb"]))
    parser = EntryParser(morphology, Splitter())
    members = (parser.members(Entry(" ".join(entry))) for entry in entries)
    patterns = [
        pattern
        for own in members
        for pattern in patterns_of(own, "", parser.morphology, commonness)
    ]
    built = index.Index.build(list(enumerate(patterns)))
    parts = Analyser(morphology)([Sentence.from_words(text) for text in texts])
    ours = {
        (entry, tuple(parts.word[row[row > 0]].tolist()))
        for matches in built.match(parts)
        for entry, row in zip(built.entry[matches.patterns].tolist(), matches.places, strict=True)
    }
    starts = [sum(map(len, texts[:n])) for n in range(len(texts))]
    assert ours == {
        (number, tuple(start + at for at in places))
        for number, pattern in enumerate(patterns)
        for start, text in zip(starts, texts, strict=True)
        for places in plain_matches(pattern, text)
    }


def commonness(key):
    return ord(key[-1]) % 3


def test_small_groups_give_the_same_matches(monkeypatch):
    tagger = blank("en").using(lexicon=["take up", "up the wall", "take it easy"])
    text = "Take it easy, take it up the wall and take up golf. " * 5
    whole = tagger.tag(text)
    monkeypatch.setattr(index, "_ROWS_AT_ONCE", 2)
    assert tagger.tag(text) == whole and len(whole[0].mwes) == 3
