import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from samples import cupt, marks, parse, toy_corpus

import phraseme
from phraseme import Sentence, UsageError
from phraseme.models import storage
from phraseme.systems.dictionary_only import DictionaryOnly

SAVED = Path(__file__).parent / "saved_models"
CORRECTED = [
    f"{who} {text} ."
    for who in ("we", "they", "she", "he")
    for text in (
        "roll/1:VPC.full the patch back/1",
        "saw the flux/1:NID valve/1",
        "saw the patch",
    )
]


def found(tagger, text):
    return [(m.lemma, m.category, m.seen) for s in tagger.tag(text) for m in s.mwes]


def test_it_learns_new_expressions_and_keeps_the_old(toy, toy_model, tmp_path):
    trained = phraseme.train(parse(cupt(*CORRECTED)), tmp_path / "m", base=toy_model)
    saved, text = phraseme.load(tmp_path / "m"), "I rolled the job back. I saw the flux valve."
    assert found(saved, text) == [("roll back", "VPC.full", True), ("flux valve", "NID", True)]
    assert saved.tag(text) == trained.tag(text) and saved.fingerprint() != toy.fingerprint()
    old = toy_corpus(40, seed=1)
    for given in old, [Sentence.from_words(s.forms) for s in old]:
        assert [*map(marks, saved.tag(given))] == [*map(marks, old)]
    parsed = Sentence.from_words(
        ["we", "saw", "the", "flux", "valve"], lemma=["we", "see", "the", "flux", "valve"],
        upos=["PRON", "VERB", "DET", "NOUN", "NOUN"], head=[*"20552"],
        deprel=["nsubj", "root", "det", "compound", "obj"],
    )  # fmt: skip
    assert [mwe.lemma for mwe in saved.tag([parsed])[0].mwes] == ["flux valve"]
    assert saved.card.scores["en"]["f"] > saved.card.scores["en"]["base_f"]


def test_it_unlearns_what_the_corrections_leave_unmarked(english):
    text = "we looked up the stairs"
    corrected = [f"{text} {when} ." for when in ("today", "then", "again", "once", "twice", "now")]
    tagger = phraseme.train(parse(cupt(*corrected * 2, "I gave/1:VPC.full up/1")), base="en")
    assert found(english, f"{text}.") and not found(tagger, f"{text}.")


def test_it_keeps_the_bases_splitter_dictionary_credits_and_licence(english, run, tmp_path):
    (tmp_path / "new.cupt").write_text(cupt(*CORRECTED))
    assert (
        "the base model on the same data" in run("train", "new.cupt", "--base=en", "--out=m").stderr
    )
    tagger = phraseme.load(tmp_path / "m")
    assert tagger.card.data[0]["name"] == "new.cupt" and tagger.card.data[1:] == english.card.data
    assert tagger.card.licence == english.card.licence != ""
    assert tagger.splitter == english.splitter
    for language, dictionary in english.model.dictionaries.items():
        assert tagger.model.dictionaries[language].headwords == dictionary.headwords


def test_an_mwe_with_no_category_takes_the_models_own():
    corpus = parse(cupt(*["we saw the flux/1:MWE valve/1 ."] * 5))
    assert found(phraseme.train(corpus, base="en"), "I saw the flux valve.")[0][1] == "NID"


def test_a_model_goes_on_in_place_and_from_the_first_format(tmp_path):
    folder = shutil.copytree(SAVED / "fast-1", tmp_path / "m")
    phraseme.train(parse(cupt(*CORRECTED)), folder, base=folder)
    assert json.loads((folder / "model.json").read_text())["version"] > 1
    assert found(phraseme.load(folder), "We saw the flux valve.")


def test_an_accurate_model_goes_on_even_if_saved_for_tagging_only(tmp_path):
    pytest.importorskip("onnxruntime")
    phraseme.load(SAVED / "accurate-1").save(tmp_path / "base", tagging_only=True)
    phraseme.train(parse(cupt(*CORRECTED)) * 2, tmp_path / "m", base=tmp_path / "base")
    tagger = phraseme.load(tmp_path / "m")
    assert tagger.card.system == "accurate"
    assert ("roll back", "VPC.full", True) in found(tagger, "We rolled the patch back.")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"lang": "de"}, "knows en, but the data is in de"),
        ({"trees": 5}, "trees does not go with a base model"),
        ({"lexicon": ["a b"]}, "lexicon does not go with a base model"),
        ({"system": "accurate"}, "is `fast`, not `accurate`"),
    ],
)
def test_what_would_have_no_effect_is_refused(toy_model, options, message):
    with pytest.raises(UsageError, match=message):
        phraseme.train(toy_corpus(5), base=toy_model, **options)


def test_a_dictionary_with_no_corpus_gains_one(english, tmp_path):
    card = replace(english.card, has_corpus=False)
    storage.save(replace(english.model, card=card, system=DictionaryOnly()), tmp_path / "base")
    phraseme.train(parse(cupt(*CORRECTED)), tmp_path / "m", base=tmp_path / "base")
    tagger = phraseme.load(tmp_path / "m")
    assert found(tagger, "We saw the flux valve.") == [("flux valve", "NID", True)]
    assert tagger.model.dictionaries.keys() == english.model.dictionaries.keys()
