import re
import warnings

import pytest

from phraseme.languages.profile import PROFILES, profile
from phraseme.text.lemmas import fold
from phraseme.text.sentences import sentence_spans


@pytest.mark.parametrize("language", sorted(path.stem for path in PROFILES.iterdir()))
def test_a_profile_has_folded_words_and_sound_rules(language):
    own = profile(language)
    words = [*own.articles, *own.prepositions, *own.particles, *own.slots, *own.contractions]
    assert [fold(word, language) for word in words] == words
    assert {*own.prefixes} <= {*own.particles} and {*own.cited_possessives} <= {*own.possessives}
    for pattern, replacement in (*own.respellings, *own.reflexive_headword):
        assert re.sub(pattern, replacement, "word")


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("fr", "M. Dupont est parti. Mme. Durand reste.", 2),
        ("hu", "A 2004. évi törvény 3. cikke változott. Ez jó.", 2),
        ("hu", "A válasz 42. Ez jó.", 2),
        ("es", "Llegó la Srta. Pérez. Se fue.", 2),
    ],
)
def test_titles_and_ordinals_end_no_sentence(language, text, count):
    assert len(sentence_spans(text, language)) == count


def test_a_real_hyphen_at_a_lines_end_stays(english):
    [sentence] = english.split("a well-\nknown car-\nried thing")
    assert "carried" in sentence.forms and "wellknown" not in sentence.forms


def test_text_in_another_language_gets_a_warning(english):
    with pytest.warns(UserWarning, match="does not seem to be in English"):
        english.tag("Die Konferenz findet morgen statt, und wir kommen auch.")
    with warnings.catch_warnings(action="error"):
        assert english.tag("The zeitgeist of Weimar was, ahem, très chic, said Gropius.")


def test_many_languages_keep_their_lemma_dictionaries(monkeypatch):
    from phraseme.text.lemmas import lemmatizer

    languages = ["en", "it", "fr", "sl", "he", "hi", "fa", "gl", "id", "lv"]
    assert all(lemmatizer(language)("x1") is None for language in languages)
    monkeypatch.setattr(
        "simplemma.strategies.dictionaries.stream_dictionary_factory.StreamMap", None
    )
    assert lemmatizer("en")("crocodiles") == "crocodile"
