from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import phraseme
from phraseme import Mwe, Sentence
from phraseme.lexicon.entries import identity
from phraseme.lexicon.headwords.learning import learn_headwords
from phraseme.text.words import Splitter


def spelled(language, forms, words, category):
    """By the profile's rules alone, as for an expression that no list and no corpus has."""
    model = phraseme.load(language).model
    headwords, morphology = model.headwords[language], model.morphology(language)
    use = headwords.use(Sentence.from_words(forms.split()), Mwe(words, category), morphology)
    return headwords.spell(use, model.splitters[language], morphology)


@pytest.mark.parametrize(
    ("language", "forms", "words", "category", "headword"),
    [
        ("fr", "Je m' aperçois", (1, 2), "IRV", "s'apercevoir"),
        ("fr", "Il s' est rappelé", (1, 3), "IRV", "se rappeler"),
        ("fr", "Il faut", (0, 1), "VID", "il faut"),
        ("es", "Se dio cuenta", (0, 1, 2), "VID", "darse cuenta"),
        ("es", "quiere dar la cara", (1, 2, 3), "VID", "dar la cara"),
        ("it", "Si è arrabbiato", (0, 2), "IRV", "arrabbiarsi"),
        ("de", "Sie wandte sich um", (1, 2, 3), "IRV", "sich umwenden"),
        ("de", "Er traf die Entscheidung", (1, 3), "LVC.full", "Entscheidung treffen"),
        ("de", "Wie geht's", (1,), "VID", "geht's"),
        ("pl", "Się poczuł", (0, 1), "IRV", "poczuć się"),
        ("en", "A decision was made", (1, 3), "LVC.full", "make decision"),
    ],
)
def test_an_unlisted_expression_is_spelled_by_rule(language, forms, words, category, headword):
    assert spelled(language, forms, words, category) == headword


def test_identity_ignores_case_and_typography_but_not_order():
    assert identity("Pull  one’s leg") == identity("pull one's leg")
    assert identity("turn in") != identity("in turn")


USES = st.tuples(
    st.permutations(["xa", "xb", "xc"]).map(lambda w: w[:2]), st.sampled_from(["VID", "AdvID"])
)


@given(st.lists(USES, min_size=1, max_size=6), USES)
def test_a_use_is_known_if_a_plain_comparison_finds_it_in_the_corpus(corpus, asked):
    def marked(forms, category):
        return Sentence.from_words(forms).with_mwes([Mwe((0, 1), category)])

    def same(forms, category):
        is_verbal = category == "VID"
        in_order = Counter(forms) == Counter(asked[0]) if is_verbal else forms == asked[0]
        return category == asked[1] and in_order

    headwords = learn_headwords([marked(*use) for use in corpus], Splitter(), {})
    sentence = marked(*asked)
    headword = headwords.known(sentence, sentence.mwes[0])
    assert (headword is not None) == any(same(*use) for use in corpus)
    assert headword is None or sorted(headword.split()) == sorted(asked[0])
