"""Finding every match of known expressions, in any order and across gaps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from phraseme.systems.fast.arrays import Arrays, Hashes, Ints, expand, look_up

_WIDEST = 40
"""The most words that a match may stretch over."""


@dataclass(frozen=True, slots=True)
class Matches:
    words: Ints
    """(matches, size): positions in the order of the entry's words, then -1."""
    entries: Ints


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
        return cls(vocabulary, members, rarest, filed, starts)

    def arrays(self) -> dict[str, Any]:
        members = np.asfortranarray(self.members, np.int32)
        return {"vocabulary": self.vocabulary, "members": members, "rarest": self.rarest}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Index":
        return cls.of(*(arrays[field.name] for field in fields(cls)[:3]))

    def match(self, keys: Hashes, sentence: Ints) -> Matches:
        """Around each rarest word: the tightest match, and those to its left and to its right."""
        n = len(keys)
        ids = look_up(self.vocabulary, keys)
        known = np.flatnonzero((ids >= 0) & (sentence >= 0))
        ids = ids[known]
        places = np.concatenate([[-2 * n], np.sort(ids * n + known), [2**62]])
        owners, filed = expand(self.starts[ids], self.starts[ids + 1] - self.starts[ids])
        origin, entries = known[owners], self.filed[filed]

        def neighbours(members: Ints, origin: Ints, target: Ints) -> Ints:
            """The nearest occurrences before the target and from it on; -1 where there is none."""
            after = places.searchsorted(members * n + np.clip(target, 0, n - 1))
            found = np.stack([places[after - 1], places[after]]) - members * n
            usable = (found >= 0) & (found < n) & (abs(found - origin) < _WIDEST) & (found != origin)
            usable &= sentence.take(found, mode="clip") == sentence[origin]
            return np.where(usable, found, -1)

        # Most entries fail on any one other word, so try one before all.
        rarest = self.rarest[entries]
        probe = np.where(rarest == 0, min(1, self.members.shape[1] - 1), 0)
        member = self.members[entries, probe]
        kept = (member < 0) | (probe == rarest)
        kept |= (neighbours(member, origin, origin + probe - rarest) >= 0).any(0)
        origin, entries, rarest = origin[kept, None], entries[kept], rarest[kept, None]

        members = self.members[entries]
        members = members[:, : max(1, (members >= 0).any(0).sum())]
        target = origin + np.arange(members.shape[1]) - rarest
        found = np.where(target == origin, origin, neighbours(members, origin, target))
        found[:, members < 0] = -1
        whole = ((found >= 0).any(0) | (members < 0)).all(1)
        before, after = np.where(found >= 0, found, found[::-1])[:, whole]
        target, origin = target[whole], origin[whole]
        # On a tie, the side on which the entry has the word wins.
        nearer = 2 * abs(after - target) - (target > origin) < 2 * abs(before - target)
        words = np.concatenate([np.where(nearer, after, before), before, after])
        ordered = np.sort(words, 1)
        distinct = ((ordered[:, 1:] != ordered[:, :-1]) | (ordered[:, 1:] < 0)).all(1)
        return Matches(words[distinct], np.tile(entries[whole], 3)[distinct])
