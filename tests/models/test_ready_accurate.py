from dataclasses import replace

import pytest

import phraseme
from phraseme import models

if not models.installed("accurate"):
    pytest.skip("the accurate models are not installed", allow_module_level=True)


def scores(tagger, text):
    return {mwe.lemma: mwe.score for sentence in tagger.tag(text) for mwe in sentence.mwes}


def test_every_language_of_the_main_package_has_one_for_commercial_use():
    own = {card.parent.name for card in models.OWN_FOLDER.glob("*/model.json")}
    assert set(models.installed("accurate")) == own
    assert not any("NC" in card.licence for card in models.cards("accurate"))


def test_the_package_stays_small():
    home = models.folder_of("en", "accurate").parent
    sizes = [path.stat().st_size for path in home.rglob("*") if path.is_file()]
    assert sum(sizes) < 90e6 and max(sizes) < 50e6


@pytest.mark.parametrize(
    ("language", "lemma", "meant", "literal"),
    [
        (
            "en",
            "break the ice",
            "She told a joke to break the ice with her new colleagues.",
            "The ship broke the ice on the frozen river with its steel bow.",
        ),
        (
            "de",
            "das Handtuch werfen",
            "Nach drei Niederlagen warf der Trainer das Handtuch.",
            "Nach dem Duschen warf sie das Handtuch in die Waschmaschine.",
        ),
    ],
)
def test_the_judge_tells_an_idiom_from_its_literal_use(language, lemma, meant, literal):
    tagger = phraseme.load(language, system="accurate")
    assert lemma in scores(tagger, meant) and lemma not in scores(tagger, literal)

    joins = tagger.model.system.joins
    joins[language] = replace(joins[language], match_weights=(9, 0, 0, 0, 0) * 2)
    assert lemma in scores(tagger, literal)


def test_a_sentence_is_tagged_the_same_whatever_comes_with_it():
    tagger = phraseme.load("es", system="accurate")
    texts = [
        "Por supuesto, lo tendremos en cuenta.",
        "Sí.",
        "Se dio cuenta de repente de su error.",
    ]
    together = [scores(tagger, text) for text in texts]
    found = [{m.lemma: m.score for m in s.mwes} for s in tagger.tag(" ".join(texts))]
    assert together[0] and found == [pytest.approx(own, abs=0.01) for own in together]


def test_a_users_list_still_counts():
    tagger = phraseme.load("nl", system="accurate", lexicon=["paarse fiets"])
    assert "paarse fiets" in scores(tagger, "Zij heeft twee paarse fietsen.")


def test_no_scrap_of_an_idiom_is_left_when_the_judge_rejects_it():
    tagger = phraseme.load("es", system="accurate")
    text, joins = "Ese abrigo me costó un ojo de la cara.", tagger.model.system.joins
    assert list(scores(tagger, text)) == ["costar un ojo de la cara"]

    eager = replace(joins["es"], weights=(0, 1, 0, 4, 0, 1), doubts={})
    joins["es"] = replace(eager, match_weights=(-20, 0, 0, 0, 0) * 2)
    assert not [lemma for lemma in scores(tagger, text) if "ojo" in lemma]


def test_a_doubt_lowers_only_the_new_expressions_of_its_category():
    tagger = phraseme.load("en", system="accurate")
    text, joins = "She gave up and moved to Port Zelmira.", tagger.model.system.joins
    assert list(scores(tagger, text)) == ["give up", "Port Zelmira"]

    joins["en"] = replace(joins["en"], doubts={"NAME": 20, "VPC.full": 20})
    assert list(scores(tagger, text)) == ["give up"]
