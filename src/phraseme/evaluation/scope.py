"""Which kinds of MWE a gold corpus marks. One that marks no names cannot call a name wrong."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from phraseme.categories import NAME, NON_VERBAL, UNCATEGORISED, in_edition, is_verbal
from phraseme.corpus import Sentence

Pair = tuple[Sentence, Sentence]
"""A gold sentence and its prediction."""


def _kind(category: str) -> str:
    """Corpora take or leave whole kinds; of the categories, PARSEME makes only IAV optional."""
    if is_verbal(category):
        return "prepositional" if in_edition(category, "1.1") == "IAV" else "verbal"
    return "name" if category == NAME else "non-verbal"


def _is_known(category: str) -> bool:
    return is_verbal(category.removeprefix("AV.").removeprefix("NV.")) or category in (
        NAME,
        *NON_VERBAL,
    )


def unmarked_categories(pairs: Sequence[Pair]) -> tuple[str, ...]:
    """The predicted categories that are of a kind which the gold sentences never have.

    A gold category from outside PARSEME could stand for any kind, so then there are none.
    """
    gold, predicted = ({m.category for pair in pairs for m in pair[side].mwes} for side in (0, 1))
    if not all(map(_is_known, gold)):
        return ()
    marked = set(map(_kind, gold))
    return tuple(sorted(name for name in predicted - {UNCATEGORISED} if _kind(name) not in marked))


def leaving_out(categories: Collection[str], pairs: Iterable[Pair]) -> list[Pair]:
    return [
        (gold, replace(ours, mwes=tuple(m for m in ours.mwes if m.category not in categories)))
        for gold, ours in pairs
    ]
