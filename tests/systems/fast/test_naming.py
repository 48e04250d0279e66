"""Expressions with the same lemmas are told apart."""

import pytest
from samples import cupt, parse

import phraseme
from phraseme import Entry, Sentence

CORPUS = [
    "they spoke in/1:AdvID turn/1 .",
    "she gave/1:VPC.full up/1 .",
    "he handed/1:VPC.full in/1 the plan .",
    "we filled/1:VPC.full in/1 the form .",
    "he turned/1:VPC.full down/1 the plan .",
    "we checked/1:VPC.full in/1 .",
    "we were in/1:AdvID charge/1 .",
    "it is up/1:AdjID and/1 running/1 .",
    "we took/1:LVC.full a walk/1 .",
    "we saw the plan .",
]
LISTED = ["giving up", "give up", "check in", "up and running", "take walk", "took off"]


@pytest.fixture(scope="module")
def system():
    corpus, lexicon = parse(cupt(*CORPUS)) * 12, [*map(Entry, LISTED)]
    return phraseme.train(corpus, lang="en", lexicon=lexicon, trees=20, folds=3).model.system


def candidate(system, text, *words):
    found = system.candidates([Sentence.from_words(text.split())], "en", 0.0)
    [row] = [i for i, row in enumerate(found.words) if tuple(row[row >= 0]) == words]
    return found.categories[row], bool(found.seen[row]), found.lemmas[row]


def test_another_order_is_another_expression(system):
    assert candidate(system, "they spoke in turn .", 2, 3) == ("AdvID", True, "")
    assert candidate(system, "he turned in the plan .", 1, 2) == ("VPC.full", False, "")
    assert candidate(system, "we were in check .", 2, 3) == ("AdvID", False, "")
    assert candidate(system, "they ran up and left .", 1, 2, 3)[1:] == (False, "")


def test_a_light_verb_may_follow_its_noun(system):
    assert candidate(system, "a walk was taken .", 1, 3) == ("LVC.full", True, "take walk")


def test_an_entry_that_is_inflected_spells_only_that_form(system):
    for verb in "gave", "giving":
        assert candidate(system, f"she {verb} up .", 1, 2) == ("VPC.full", True, "give up")
    assert candidate(system, "she takes off .", 1, 2)[2] == ""
    assert candidate(system, "it is up and running .", 2, 3, 4)[2] == "up and running"
