import unicodedata
from pathlib import Path

import pytest

import phraseme
from phraseme import models
from phraseme.categories import LABELS
from phraseme.finder import Finder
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
        ("en", "A decision was made.", "make a decision"),
        ("de", "Das Konzert findet morgen im Park statt.", "stattfinden"),
        ("fr", "Il s'agit du pont.", "il s'agit"),
        ("fr", "Elle a pris une décision difficile.", "prendre une décision"),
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
def test_each_card_has_a_dictionary_a_measure_and_its_datas_terms(language):
    folder = models.installed()[language]
    card = read_card(folder)
    assert card.scores[language]["method"] and card.scores[language]["f"] > 0.2
    assert {"VID", "NID", "AdvID"} <= set(card.entries) <= set(LABELS) >= set(card.categories)
    assert all(source["authors"] for source in card.data)
    is_restricted = any("NC" in source.get("licence", "") for source in card.data)
    assert is_restricted == ("NC" in card.licence) == ("_nc" in folder.parent.name)
    assert not any("1.2/DE" in source["name"] for source in card.data)


def test_the_main_package_stays_small():
    paths = (Path(models.__file__).parent / "ready").rglob("*")
    assert sum(path.stat().st_size for path in paths) < 55e6


@pytest.mark.parametrize(
    ("language", "text", "headwords"),
    [
        ("es", "Nunca me quejo del frío. Quéjate al director.", ["quejarse", "quejarse"]),
        ("es", "Se dio cuenta de todo, por supuesto.", ["darse cuenta", "por supuesto"]),
        ("es", "Ella quiere dar la cara.", ["dar la cara"]),
        ("fr", "Je m’aperçois trop tard de mon erreur.", ["s'apercevoir"]),
        ("fr", "Il s'est rappelé son nom tout de suite.", ["se rappeler", "tout de suite"]),
        ("fr", "Il faut partir. Il y a du vent.", ["il faut", "il y a"]),
        ("it", "Si è arrabbiato.", ["arrabbiarsi"]),
        ("pt", "O cliente queixar-se-á do atraso.", ["queixar-se"]),
        ("de", "Er kam nach Hause.", ["nach Hause"]),
        ("de", "Du musst das Licht ausschalten.", ["ausschalten"]),
        ("de", "Er räumte das Zimmer auf und schlief sofort ein.", ["aufräumen", "einschlafen"]),
        ("de", "Sie wandte sich um.", ["sich umwenden"]),
        ("pl", "Poczuł się źle.", ["poczuć się"]),
        ("ro", "Comisia ţine seama de cereri.", ["ține seama"]),
        ("he", "הספר יצא לאור בשנה שעברה.", ["יצא לאור"]),
        ("en", "She gave up. He woke up. We moved in.", ["give up", "wake up", "move in"]),
        (
            "en",
            "She is acting out. They butter up. She is fed up.",
            ["act out", "butter up", "fed up"],
        ),
        ("en", "We kept costs in check.", ["in check"]),
        ("en", "He finally let go. We ran out of milk.", ["let go", "run out of"]),
        ("en", "I am going to London.", []),
        ("en", "When Maria saw @user #tag she left.", []),
    ],
)
def test_expressions_come_with_their_dictionarys_headword(language, text, headwords):
    if language not in models.installed():
        pytest.skip("the non-commercial models are not installed")
    assert [lemma for lemma, _ in found(phraseme.load(language), text)] == headwords


def test_a_listed_expression_has_its_meaning():
    [mwe] = phraseme.load("es").tag("Por supuesto que sí.")[0].mwes[:1]
    assert mwe.listed and "of course" in mwe.meaning


def test_an_idioms_context_tells_a_literal_use(english):
    def score(text):
        mwes = english.using(min_score=0.02).tag(text)[0].mwes
        return max((mwe.score for mwe in mwes if mwe.lemma == "spill the beans"), default=0)

    literal = "The cook dropped the pan, spilled the beans on the kitchen floor and got a mop."
    assert score(literal) < 0.42 < score("The minister spilled the beans about the secret deal.")


@pytest.mark.parametrize("name", ["de", "DE", "de-AT", "deu", "German", "de_DE.UTF-8"])
def test_names_of_a_language(name):
    assert language_code(name) == "de"


def test_a_missing_model_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(models, "find_spec", lambda name: None)
    with pytest.raises(phraseme.ModelError, match=r"pip install \./packages/phraseme-models-nc"):
        phraseme.load("Turkish")


def test_an_edition_renames_and_drops_categories(english):
    text = "Of course she gave the whole idea up."
    assert len(found(english, text)) == 2
    assert found(english.using(edition="1.2"), text) == [("give up", "VPC.full")]
    assert found(english.using(edition="2.0"), text)[1] == ("give up", "IVPC.full")


def test_a_higher_least_score_keeps_fewer(english):
    text = "Of course she gave the whole idea up and took a look at the fire engine."
    [loose] = english.using(min_score=0.2).tag(text)
    least = min(mwe.score for mwe in loose.mwes) + 0.001
    [strict] = english.using(min_score=least).tag(text)
    assert [mwe for mwe in loose.mwes if mwe.score >= least] == list(strict.mwes) != []


def test_an_unlisted_german_headword_keeps_the_capitals_of_its_nouns():
    finder = Finder(phraseme.load("de").model, "de")

    def headword(text):
        sentence = phraseme.Sentence.from_words(text.split())
        return finder.name(sentence, phraseme.Mwe((3, 4, 5), "VID")).lemma

    assert headword("Das hat ihm ein Zittern gemacht") == "ein Zittern machen"
    assert headword("Sie rief : Ein Zittern gemacht").startswith("ein ")
