"""Finding every match of known expressions, in any order and across gaps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from phraseme.arrays import Arrays, Hashes, Ints, expand, look_up
from phraseme.systems.fast.words import Words

_BEFORE_AND_AFTER = np.array([[-1], [0]])


@dataclass(frozen=True, slots=True)
class Matches:
    words: Ints
    """(matches, size): positions in the order of the entry's words, then -1."""
    entries: Ints

    def within(self, spans: Ints) -> "Matches":
        """Those that stretch over no more words than their entry may."""
        first = self.words.view(np.uint64).min(1).view(np.int64)
        kept = self.words.max(1) - first < spans[self.entries]
        return Matches(self.words[kept], self.entries[kept])


@dataclass(frozen=True, slots=True)
class Index:
    """Expressions as rows of word IDs, each filed under its rarest word."""

    vocabulary: Hashes
    """Sorted; a word's ID is its place here."""
    members: Ints
    """(entries, size), padded with -1."""
    rarest: Ints
    """Which member of each entry is the rarest."""
    filed: Ints
    """The entries, in the order of their rarest words' IDs."""
    starts: Ints
    """Where each word's entries start in ``filed``."""
    sizes: Ints
    sketches: Ints

    @classmethod
    def build(cls, entries: Sequence[Sequence[int]], frequencies: Mapping[int, int]) -> "Index":
        uses = Counter(word for entry in entries for word in entry)
        ids = {word: i for i, word in enumerate(sorted(uses))}
        members = np.full((len(entries), max(map(len, entries), default=1)), -1)
        for row, entry in zip(members, entries, strict=True):
            row[: len(entry)] = [ids[word] for word in entry]
        commonness = np.array([*(uses[word] + frequencies.get(word, 0) for word in ids), 2**62])
        return cls.of(np.array(list(ids), np.uint64), members, commonness[members].argmin(1))

    @classmethod
    def of(cls, vocabulary: Hashes, members: Ints, rarest: Ints) -> "Index":
        members, rarest = members.astype(np.int64), rarest.astype(np.int64)
        triggers = members[np.arange(len(members)), rarest]
        filed = triggers.argsort(kind="stable")
        starts = triggers[filed].searchsorted(np.arange(len(vocabulary) + 1))
        sketches = np.bitwise_or.reduce((members >= 0) << (members % 63), 1)
        return cls(vocabulary, members, rarest, filed, starts, (members >= 0).sum(1), sketches)

    def arrays(self) -> dict[str, Any]:
        members = np.asfortranarray(self.members, np.int32)
        return {"vocabulary": self.vocabulary, "members": members, "rarest": self.rarest}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Index":
        return cls.of(*(arrays[field.name] for field in fields(cls)[:3]))

    def match(self, keys: Hashes, words: Words) -> Matches:
        """Around each rarest word: the tightest match, and those to its left and to its right."""
        n, opening, closing = len(keys), words.opening, words.closing
        ids = look_up(self.vocabulary, keys)
        known = np.flatnonzero((ids >= 0) & (words.sentence >= 0))
        ids = ids[known]
        places = np.concatenate([[-2 * n], np.sort(ids * n + known), [2**62]])
        owners, filed = expand(self.starts[ids], self.starts[ids + 1] - self.starts[ids])
        origin, entries = known[owners], self.filed[filed]

        def neighbours(members: Ints, origin: Ints, target: Ints) -> Ints:
            """The nearest occurrences before the target and from it on; -1 where there is none."""
            base = members * n
            after = places.searchsorted(base + np.minimum(np.maximum(target, 0), n - 1))
            found = places[after + _BEFORE_AND_AFTER] - base
            usable = (found >= opening[origin]) & (found < closing[origin]) & (found != origin)
            return np.where(usable, found, -1)

        # Each sentence has a bit for each of its words; an entry needs all of its own among them.
        sketches = np.zeros(len(words.starts), np.int64)
        np.bitwise_or.at(sketches, words.sentence[known], 1 << (ids % 63))
        kept = self.sketches[entries] & ~sketches[words.sentence[origin]] == 0
        origin, entries = origin[kept], entries[kept]
        rarest = self.rarest[entries]
        if not len(entries):
            return Matches(entries[:, None], entries)

        sizes = self.sizes[entries]
        rows, columns = expand(0 * entries, sizes)
        start = origin[rows]
        target = start + columns - rarest[rows]
        found = neighbours(self.members[entries[rows], columns], start, target)
        found = np.where(target == start, start, found)
        before, after = np.where(found >= 0, found, found[::-1])
        whole = np.bincount(rows[before < 0], minlength=len(entries)) == 0
        # On a tie, the side on which the entry has the word wins.
        nearer = 2 * abs(after - target) - (target > start) < 2 * abs(before - target)
        choices = np.array([np.where(nearer, after, before), before, after])
        worthwhile = np.zeros((3, len(entries)), np.bool_)
        variants, cells = np.nonzero(choices != choices[0])
        worthwhile[0], worthwhile[variants, rows[cells]] = True, True
        variants, matched = np.nonzero(worthwhile & whole)
        matches, cells = expand((sizes.cumsum() - sizes)[matched], sizes[matched])
        sets = np.full((len(matched), sizes[matched].max(initial=1)), -1)
        sets[matches, columns[cells]] = choices[variants[matches], cells]
        ordered = np.sort(sets, 1)
        distinct = ((ordered[:, 1:] != ordered[:, :-1]) | (ordered[:, 1:] < 0)).all(1)
        return Matches(sets[distinct], entries[matched[distinct]])
