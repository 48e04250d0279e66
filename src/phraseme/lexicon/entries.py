"""An entry of a lexicon, and when two expressions are the same one."""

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
