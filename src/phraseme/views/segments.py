"""A sentence's text in stretches, within each of which the same MWEs have a word or a gap."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from phraseme.corpus import Mwe, Passage


class Segment(NamedTuple):
    text: str
    members: list[int]
    """The MWEs of which this is a part, by their index."""
    gaps: list[int]
    """The MWEs that pass over it."""
    closes: list[int]
    """The MWEs that have a run of words ending here."""


def runs(mwe: Mwe) -> list[tuple[int, int]]:
    """The offsets of each unbroken run of an MWE's words."""
    found: list[tuple[int, int]] = []
    for before, word, (start, end) in zip((-2, *mwe.words), mwe.words, mwe.spans, strict=False):
        if found and (word == before + 1 or start < found[-1][1]):
            start = found.pop()[0]
        found.append((start, end))
    return found


def gapped_text(passage: Passage, mwe: Mwe) -> str:
    return " … ".join(" ".join(passage.quote([run]).split()) for run in runs(mwe))


def segments(passage: Passage, mwes: Sequence[Mwe]) -> Iterator[Segment]:
    edges: dict[int, list[tuple[int, str]]] = {
        passage.start: [],
        passage.start + len(passage.text): [],
    }
    for index, mwe in enumerate(mwes):
        own = runs(mwe)
        for start, end in own:
            edges.setdefault(start, []).append((index, "member"))
            edges.setdefault(end, []).append((index, "over" if end == own[-1][1] else "gap"))
    states: dict[int, str] = {}
    for start, end in pairwise(sorted(edges)):
        states.update(edges[start])
        states = {index: state for index, state in sorted(states.items()) if state != "over"}
        yield Segment(
            passage.quote([(start, end)]),
            [index for index, state in states.items() if state == "member"],
            [index for index, state in states.items() if state == "gap"],
            [index for index, state in edges[end] if state != "member"],
        )
