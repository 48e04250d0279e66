"""Proposing sets of words: known expressions, listed ones, and words that the linker joins."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, fields
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from phraseme.arrays import Arrays, Flags, Floats, Ints, nested, section
from phraseme.decoding import identify, stack
from phraseme.systems.fast.lexicon import Index
from phraseme.systems.fast.links import linked_sets
from phraseme.systems.fast.listing import Listing
from phraseme.systems.fast.words import Words

LONGEST = 20

_WIDEST_LISTED_GAP = 4
_WIDEST_WANTED_GAP = 12

Annotation = tuple[tuple[int, ...], tuple[int, ...], int]
"""An MWE of the corpus: its lemmas, its stems and its category's number."""


@dataclass(frozen=True, slots=True)
class Known:
    """The expressions of the training corpus."""

    lemmas: Index
    stems: Index
    categories: Ints
    """The usual category of each entry of ``lemmas``."""
    lemma_spans: Ints
    stem_spans: Ints
    """How many words each entry may stretch over: its own, and its category's widest gap."""

    @classmethod
    def learn(
        cls, annotations: Iterable[Annotation], frequencies: dict[int, int], gaps: Ints
    ) -> "Known":
        lemmas: dict[tuple[int, ...], tuple[tuple[int, ...], Counter[int]]] = {}
        stems: dict[tuple[int, ...], tuple[tuple[int, ...], int]] = {}
        for (by_lemma, by_stem, category), count in Counter(annotations).most_common():
            lemmas.setdefault(tuple(sorted(by_lemma)), (by_lemma, Counter()))[1][category] += count
            stems.setdefault(tuple(sorted(by_stem)), (by_stem, category))
        return cls(
            Index.build([entry for entry, _ in lemmas.values()], frequencies),
            Index.build([entry for entry, _ in stems.values()], frequencies),
            np.array([votes.most_common(1)[0][0] for _, votes in lemmas.values()], np.int64),
            np.array(
                [len(e) + max(gaps[c] for c in votes) for e, votes in lemmas.values()], np.int64
            ),
            np.array([len(entry) + gaps[category] for entry, category in stems.values()], np.int64),
        )

    def arrays(self) -> dict[str, Any]:
        indexes = nested("lemmas", self.lemmas.arrays()) | nested("stems", self.stems.arrays())
        return indexes | {field.name: getattr(self, field.name) for field in fields(self)[2:]}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Known":
        lemmas, stems = (Index.from_arrays(section(name, arrays)) for name in ("lemmas", "stems"))
        return cls(lemmas, stems, *(arrays[field.name] for field in fields(cls)[2:]))


@dataclass(frozen=True, slots=True)
class Proposals:
    words: Ints
    """(candidates, size): rising positions, then -1, which is a boundary word."""
    known: Ints
    """The entry of the corpus that matches by lemma, or -1."""
    by_stem: Flags
    linked: Flags
    listed: Ints
    """The entry of the model's list, or -1."""
    listed_fit: Ints
    wanted: Ints
    """The entry of the user's list, or -1."""
    wanted_fit: Ints

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, rows: Ints | Flags) -> "Proposals":
        return Proposals(*(getattr(self, field.name)[rows] for field in fields(self)))

    def __add__(self, other: "Proposals") -> "Proposals":
        names = [field.name for field in fields(self)[1:]]
        columns = (np.concatenate([getattr(self, n), getattr(other, n)]) for n in names)
        return Proposals(stack([self.words, other.words]), *columns)

    @classmethod
    def bare(cls, words: Ints) -> "Proposals":
        none, no = np.full(len(words), -1), np.zeros(len(words), np.bool_)
        return cls(words, none, no, no, none, none + 1, none, none + 1)


def propose(
    words: Words,
    links: Floats,
    least_link: float,
    known: Known,
    listed: Listing | None,
    wanted: Listing | None = None,
) -> Proposals:
    by_lemma = known.lemmas.match(words["lemma"], words).within(known.lemma_spans)
    by_stem = known.stems.match(words["stem"], words).within(known.stem_spans)
    lists = [
        listing.match(words, gap) if listing else None
        for listing, gap in ((listed, _WIDEST_LISTED_GAP), (wanted, _WIDEST_WANTED_GAP))
    ]
    sources = [by_lemma.words, by_stem.words]
    sources += [found[0].words if found else by_lemma.words[:0] for found in lists]
    proposed = stack([*sources, *linked_sets(links, least_link)])
    _, firsts, merged = np.unique(identify(proposed), return_index=True, return_inverse=True)
    rows = [merged[a:b] for a, b in pairwise([0, *accumulate(map(len, sources)), len(merged)])]

    def gather(source: int, values: Any, otherwise: Any) -> Any:
        """Each candidate's value from the first of a source's rows that proposed it."""
        column = np.full(len(firsts), otherwise)
        if values is not None:
            column[rows[source][::-1]] = values if values is True else values[::-1]
        return column

    columns = [gather(0, by_lemma.entries, -1), gather(1, True, False), gather(4, True, False)]
    for source, found in enumerate(lists, 2):
        columns += [gather(source, found and found[0].entries, -1)]
        columns += [gather(source, found and found[1], 0)]
    sets = proposed[firsts]
    return Proposals(sets[:, : max(1, (sets >= 0).any(0).sum())], *columns)
