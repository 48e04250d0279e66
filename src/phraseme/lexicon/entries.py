"""An entry of a lexicon, and when two expressions are the same one."""

from collections.abc import Sequence
from dataclasses import dataclass

from phraseme.text.lemmas import regular

MAX_ENTRY_WORDS = 20


@dataclass(frozen=True, slots=True)
class Entry:
    expression: str
    """The headword, perhaps with open slots: "pull someone's leg"."""
    category: str = ""
    """`NotMWE` blocks the expression."""
    source: str = ""
    """The list that it comes from, so that training can learn how far to trust each."""
    meaning: str = ""
    """A short gloss."""


def identity(headword: str) -> str:
    """Expressions are the same if their headwords are, but for case, spacing and typography.

    Order counts: *turn in* is not *in turn*.
    """
    return " ".join(regular(headword).casefold().split())


def use_key(lemmas: Sequence[str], *, verbal: bool) -> str:
    """What all uses of an expression share, before its headword is known.

    Only a verb's expression comes in any order: *turned* it *in* is *turn in*, not *in turn*.
    """
    return "+" + " ".join(sorted(lemmas)) if verbal else " ".join(lemmas)
