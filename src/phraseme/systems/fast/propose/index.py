"""Finding every match of many expressions, in any order and across gaps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from phraseme.arrays import Arrays, Flags, Hashes, Ints, clipped, expand, look_up, rows_where
from phraseme.systems.fast.features.words import Words

_BITS = np.array([[63], [61]])
_BEFORE_AND_AFTER = np.array([[-1], [0]])


@dataclass(frozen=True, slots=True)
class Matches:
    words: Ints
    """(matches, size): positions in the order of the entry's words, then -1."""
    entries: Ints

    @property
    def in_order(self) -> Flags:
        unsigned = self.words.view(np.uint64)
        return np.asarray((unsigned[:, 1:] >= unsigned[:, :-1]).all(1))

    def within(self, spans: Ints) -> Matches:
        """Those that stretch over no more words than their entry may."""
        if not len(self.entries):
            return self
        first = self.words.view(np.uint64).min(1).view(np.int64)
        kept = self.words.max(1) - first < spans[self.entries]
        return Matches(self.words[kept], self.entries[kept])


_NO_MATCHES = Matches(np.zeros((0, 1), np.int64), np.zeros(0, np.int64))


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
    """(2, entries): for each of its words, one of 63 bits and one of 61. A Bloom filter."""

    @classmethod
    def build(cls, entries: Sequence[Sequence[int]], frequencies: Mapping[int, int]) -> Index:
        uses = Counter(word for entry in entries for word in entry)
        ids = {word: i for i, word in enumerate(sorted(uses))}
        members = np.full((len(entries), max(map(len, entries), default=1)), -1)
        for row, entry in zip(members, entries, strict=True):
            row[: len(entry)] = [ids[word] for word in entry]
        commonness = np.array([*(uses[word] + frequencies.get(word, 0) for word in ids), 2**62])
        return cls.of(np.array(list(ids), np.uint64), members, commonness[members].argmin(1))

    @classmethod
    def of(cls, vocabulary: Hashes, members: Ints, rarest: Ints) -> Index:
        members, rarest = members.astype(np.int64), rarest.astype(np.int64)
        triggers = members[np.arange(len(members)), rarest]
        filed = triggers.argsort(kind="stable")
        starts = triggers[filed].searchsorted(np.arange(len(vocabulary) + 1))
        sketches = np.bitwise_or.reduce((members >= 0) << (members % _BITS[:, None]), 2)
        return cls(vocabulary, members, rarest, filed, starts, (members >= 0).sum(1), sketches)

    def entries(self) -> list[tuple[int, ...]]:
        """Each as its words' hashes."""
        rows = zip(self.vocabulary[self.members].tolist(), self.sizes.tolist(), strict=True)
        return [tuple(row[:size]) for row, size in rows]

    def plus(self, other: Index) -> tuple[Index, Flags]:
        """With those of the other's entries that are new bags of words, and which those are."""
        ours = self.entries()
        bags = {tuple(sorted(entry)) for entry in ours}
        new = np.array([tuple(sorted(e)) not in bags for e in other.entries()], np.bool_)
        both = Index.build([*ours, *compress(other.entries(), new)], {})
        rarest = np.concatenate([self.rarest, other.rarest[new]])
        return Index.of(both.vocabulary, both.members, rarest), new

    def arrays(self) -> dict[str, Any]:
        members = np.asfortranarray(self.members, np.int32)
        return {"vocabulary": self.vocabulary, "members": members, "rarest": self.rarest}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Index:
        return cls.of(arrays["vocabulary"], arrays["members"], arrays["rarest"])

    def match(self, keys: Hashes, words: Words) -> Matches:
        """Around each rarest word: the tightest match, and those to its left and to its right.

        ``keys`` has a hash for each position of ``words``. With the entry *give up*, filed under
        *give*, the positions of "up we give it up" are 1 to 5 and the matches are ``[3, 5]`` and
        ``[3, 1]``.
        """
        ids = look_up(self.vocabulary, keys)
        positions = rows_where((ids >= 0) & (words.sentence >= 0))
        ids = ids[positions]
        origins, entries = self._triggered(ids, positions, words)
        if not len(entries):
            return _NO_MATCHES
        # One cell for each word of each triggered entry. Its target is where the word would stand
        # if the entry were unbroken and in order.
        sizes = self.sizes[entries]
        rows, columns = expand(0 * entries, sizes)
        origin = origins[rows]
        target = origin + columns - self.rarest[entries][rows]
        members = self.members[entries[rows], columns]
        found = _neighbours(members, target, ids, positions, len(keys))
        usable = (found >= words.opening[origin]) & (found < words.closing[origin])
        found = np.where(target == origin, origin, np.where(usable & (found != origin), found, -1))
        before, after = np.where(found >= 0, found, found[::-1])
        whole = np.bincount(rows[before < 0], minlength=len(entries)) == 0
        if not np.count_nonzero(whole):
            return _NO_MATCHES
        # On a tie, the side on which the entry has the word wins.
        nearer = 2 * abs(after - target) - (target > origin) < 2 * abs(before - target)
        choices = np.array([np.where(nearer, after, before), before, after])
        # The left and the right variant count only where they differ from the tightest.
        worthwhile = np.zeros((3, len(entries)), np.bool_)
        variants, cells = (choices != choices[0]).nonzero()
        worthwhile[0], worthwhile[variants, rows[cells]] = True, True
        variants, matched = (worthwhile & whole).nonzero()
        matches, cells = expand((sizes.cumsum() - sizes)[matched], sizes[matched])
        sets = np.full((len(matched), sizes[matched].max(initial=1)), -1)
        sets[matches, columns[cells]] = choices[variants[matches], cells]
        ordered = np.sort(sets, 1)
        distinct = ((ordered[:, 1:] != ordered[:, :-1]) | (ordered[:, 1:] < 0)).all(1)
        return Matches(sets[distinct], entries[matched[distinct]])

    def _triggered(self, ids: Ints, positions: Ints, words: Words) -> tuple[Ints, Ints]:
        """Each position with each entry that is filed under its word and may be in its sentence."""
        starts = self.starts[ids]
        owners, filed = expand(starts, self.starts[1:][ids] - starts)
        origins, entries = positions[owners], self.filed[filed]
        if not len(entries):
            return origins, entries
        sentences = words.sentence[positions]
        firsts = sentences.searchsorted(np.arange(sentences[-1] + 1))
        absent = ~np.bitwise_or.reduceat(1 << (ids % _BITS), firsts, axis=1)
        lacks = self.sketches.take(entries, 1) & absent.take(sentences[owners], 1)
        kept = (lacks[0] | lacks[1]) == 0
        return origins[kept], entries[kept]


def _neighbours(members: Ints, targets: Ints, ids: Ints, positions: Ints, length: int) -> Ints:
    """(2, members): where each last occurs before its target, and first from there on.

    Where it does not, the result lies outside 0 to ``length``.
    """
    occurrences = np.concatenate([[-2 * length], np.sort(ids * length + positions), [2**62]])
    base = members * length
    after = occurrences.searchsorted(base + clipped(targets, 0, length - 1))
    found: Ints = occurrences[after + _BEFORE_AND_AFTER] - base
    return found
