"""The ways in which a prediction differs from the gold MWEs of a sentence."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from phraseme.corpus import Mwe

UNMARKED = "unmarked kind"
KINDS = ("missed", "spurious", "partly right", "wrong category", UNMARKED)


class Mistake(NamedTuple):
    kind: str
    gold: Mwe | None
    predicted: Mwe | None


def mistakes(
    gold: Sequence[Mwe], predicted: Sequence[Mwe], unmarked: Collection[str] = ()
) -> Iterator[Mistake]:
    """A missed MWE and the spurious one that shares most words with it make one partly right.

    A prediction in one of the ``unmarked`` categories is not called spurious.
    """
    unmatched = [mwe for mwe in predicted if all(mwe.words != other.words for other in gold)]
    for mwe in gold:
        same = [other for other in predicted if other.words == mwe.words]
        near = max(unmatched, key=lambda other: len({*other.words} & {*mwe.words}), default=None)
        if same:
            if all(other.category != mwe.category for other in same):
                yield Mistake("wrong category", mwe, same[0])
        elif near and {*near.words} & {*mwe.words}:
            unmatched.remove(near)
            yield Mistake("partly right", mwe, near)
        else:
            yield Mistake("missed", mwe, None)
    for mwe in unmatched:
        yield Mistake(UNMARKED if mwe.category in unmarked else "spurious", None, mwe)
