import unicodedata

import pytest

import phraseme
from phraseme import models
from phraseme.categories import LABELS
from phraseme.languages import language_code
from phraseme.models.storage import read_card


def found(tagger, text):
    return [(mwe.lemma, mwe.category) for sentence in tagger.tag(text) for mwe in sentence.mwes]


def test_the_first_example(english):
    [mwe] = english.tag("She gave the whole idea up.")[0].mwes
    assert (mwe.lemma, mwe.category, mwe.spans) == ("give up", "VPC.full", ((4, 8), (24, 26)))


@pytest.mark.parametrize(
    ("language", "text", "lemma"),
    [
        ("en", "Nobody wanted to rock the boat.", "rock the boat"),
        ("en", "An attempt was made.", "make attempt"),
        ("de", "Das Konzert findet morgen im Park statt.", "stattfinden"),
        ("fr", "Il s'agit du pont.", "il s'agir"),
        ("fr", "Elle a pris une décision difficile.", "prendre décision"),
        ("pl", "Ona boi się psów.", "bać się"),
        ("es", "Tenemos en cuenta la opinión del público.", "tener en cuenta"),
        ("it", "Devo rendermi conto del problema.", None),
        ("pt", "Trata-se do fim.", None),
        ("tr", "Mahkeme dün karar aldı.", None),
    ],
)
def test_case_apostrophes_and_accents_change_nothing(language, text, lemma):
    if language not in models.installed():
        pytest.skip("the non-commercial models are not installed")
    tagger = phraseme.load(language)
    plain = found(tagger, text)
    assert plain and (lemma is None or plain[0][0] == lemma)
    shouted = text.replace("i", "İ").upper() if language == "tr" else text.upper()
    for other in (
        shouted,
        text.lower(),
        text.replace("'", "’"),
        unicodedata.normalize("NFD", text),
    ):
        assert found(tagger, other) == plain


@pytest.mark.parametrize("language", models.installed())
def test_each_model_meets_the_bar_and_opens(language):
    folder = models.installed()[language]
    card = read_card(folder)
    assert card.scores[language]["f"] >= 0.35 and card.scores[language]["precision"] >= 0.55
    assert set(card.categories) <= set(LABELS) and all(source["authors"] for source in card.data)
    assert (
        ("NC" in card.licence)
        == (language in models.NON_COMMERCIAL)
        == ("_nc" in folder.parent.name)
    )
    assert sum(path.stat().st_size for path in folder.iterdir()) <= (
        4e6 if language == "en" else 2e6
    )


@pytest.mark.parametrize("name", ["de", "DE", "de-AT", "deu", "German", "de_DE.UTF-8"])
def test_names_of_a_language(name):
    assert language_code(name) == "de"


def test_a_missing_model_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    with pytest.raises(phraseme.ModelError, match=r"pip install \./packages/phraseme-models-nc"):
        phraseme.load("Portuguese")


def test_an_edition_renames_and_drops_categories(english):
    text = "Of course she gave the whole idea up."
    assert len(found(english, text)) == 2
    assert found(english.using(edition="1.2"), text) == [("give up", "VPC.full")]
    assert found(english.using(edition="2.0"), text)[1] == ("give up", "IVPC.full")


def test_a_higher_least_score_keeps_fewer(english):
    text = "Of course she gave the whole idea up and took a look at the fire engine."
    [loose], [strict] = (english.using(min_score=least).tag(text) for least in (0.2, 0.8))
    assert [mwe for mwe in loose.mwes if mwe.score >= 0.8] == list(strict.mwes) != list(loose.mwes)
