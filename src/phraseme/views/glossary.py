"""The words with which the views explain an MWE to a reader who is no linguist."""

from functools import lru_cache
from typing import NamedTuple

from phraseme.categories import LABELS, NAME, UNCATEGORISED, in_edition
from phraseme.corpus import Mwe

EXPLANATIONS = {
    "VID": "A phrase with a verb that means something other than its words: spill the beans.",
    "LVC.full": "The noun carries the meaning and the verb adds little: make a decision.",
    "LVC.cause": "The verb only adds that the subject brings the noun about: give a headache.",
    "IRV": "A verb that needs its reflexive, or changes meaning with it: help oneself.",
    "VPC.full": "A verb whose particle changes its meaning wholly: give up.",
    "VPC.semi": "A verb that keeps its meaning, to which the particle adds: eat up.",
    "MVC": "Two verbs that act as one: make do.",
    "IAV": "A verb that needs its preposition, or changes meaning with it: come across.",
    "LS.ICV": "A verb with a pronoun that stands for nothing: Italian farcela, to manage.",
    "NID": "A fixed phrase that acts as a noun: red tape.",
    "AdjID": "A fixed phrase that acts as an adjective: down to earth.",
    "AdvID": "A fixed phrase that acts as an adverb or a modal: by and large.",
    "AdpID": "Several words that act as one preposition: in spite of.",
    "ConjID": "Several words that act as one conjunction: as long as.",
    "DetID": "Several words that act as one determiner: a lot of.",
    "IntjID": "An exclamation, or a set thing to say: never mind.",
    "PronID": "Several words that act as one pronoun: each other.",
    NAME: "A name of several words: New York.",
    UNCATEGORISED: "An expression that was given no category, such as one that you listed.",
}

REMARKS = {
    "score": "How likely the model takes it to be an expression here, from 0 to 1.",
    "listed": "The model’s dictionary, or your own list, has it.",
    "new": "Neither those nor the model’s training corpus has it.",
}


class Description(NamedTuple):
    label: str
    explanation: str


@lru_cache(maxsize=256)
def describe(category: str) -> Description:
    """A category of any edition in plain words, which are empty for one that is unknown."""
    name = in_edition(category, "1.1") or category
    return Description(LABELS.get(name, ""), EXPLANATIONS.get(name, ""))


def remarks(mwe: Mwe) -> list[str]:
    """Those of `REMARKS` that apply."""
    found = [] if mwe.score is None else [f"score {mwe.score:.2f}"]
    if mwe.listed:
        found.append("listed")
    elif mwe.seen is False:
        found.append("new")
    return found
