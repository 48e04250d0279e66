"""Patterns as arrays, each filed under its rarest word, and the search for their matches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Arrays, Flags, Ints, as_rows, expand, rows_where
from phraseme.lexicon.members import Role
from phraseme.lexicon.parts import POSITION_BITS, Parts, key_of
from phraseme.lexicon.patterns import Pattern, Step
from phraseme.text.memo import memoised

_POSITION = (1 << POSITION_BITS) - 1
_ROWS_AT_ONCE = 200_000
"""Bounds memory, whatever the text."""
_CELLS_PER_KEY = 16
_SALT = 0x9E3779B1


@dataclass(frozen=True, slots=True)
class Matches:
    patterns: Ints
    places: Ints
    """(matches, steps): the part that each step found, then 0, which is a boundary."""

    def __len__(self) -> int:
        return len(self.patterns)

    def __getitem__(self, rows: Ints | Flags) -> Matches:
        rows = as_rows(rows)
        return Matches(self.patterns[rows], self.places.take(rows, 0))


@dataclass(frozen=True, slots=True)
class Index:
    # By pattern, in the order of their first keys.
    entry: Ints
    size: Ints
    without_articles: Flags
    # By step, pattern after pattern. See `patterns.Step`.
    key: Ints
    form: Ints
    is_rigid: Flags
    role: NDArray[np.int8]
    parent: NDArray[np.int8]
    tie: NDArray[np.int8]
    low: NDArray[np.int8]
    high: NDArray[np.int8]
    side: NDArray[np.int8]
    # Derived: each pattern's first step, that step's key, and the end of the next step's key.
    first: Ints
    trigger: Ints
    companion: NDArray[np.uint32]

    @classmethod
    def build(cls, patterns: Sequence[tuple[int, Pattern]]) -> Index:
        """From patterns, each with the number of its entry."""
        key = memoised(key_of)
        filed = sorted(patterns, key=lambda pair: key(pair[1].members[0].key))
        members = [member for _, pattern in filed for member in pattern.members]
        words = [key(word) for member in members for word in (member.key, member.form)]
        vocabulary, ids = np.unique(np.array(words, np.int64), return_inverse=True)
        cells = chain.from_iterable(step for _, pattern in filed for step in pattern.steps)
        steps = np.fromiter(cells, np.int8).reshape(-1, len(Step._fields))
        return cls.from_arrays(
            {
                "entry": np.array([entry for entry, _ in filed], np.int64),
                "size": np.array([len(pattern.steps) for _, pattern in filed], np.int64),
                "without_articles": np.array([p.without_articles for _, p in filed], np.bool_),
                "is_rigid": np.array([member.is_rigid for member in members], np.bool_),
                "role": np.array([member.role for member in members], np.int8),
                "vocabulary": vocabulary,
                "key": ids[0::2],
                "form": ids[1::2] - ids[0::2],
                **dict(zip(Step._fields, steps.T, strict=True)),
            }
        )

    def arrays(self) -> dict[str, Any]:
        """Keys as small numbers, and forms as their difference, mostly 0: those compress well."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)[:-3]}
        vocabulary = np.union1d(self.key, self.form)
        key, form = (vocabulary.searchsorted(arrays[n]).astype(np.int32) for n in ("key", "form"))
        small = {"entry": self.entry.astype(np.int32), "size": self.size.astype(np.int8)}
        return arrays | small | {"vocabulary": vocabulary, "key": key, "form": form - key}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Index:
        saved = {field.name: arrays[field.name] for field in fields(cls)[:-3]}
        vocabulary, size = arrays["vocabulary"], saved["size"].astype(np.int64)
        key, first = vocabulary[saved["key"]], size.cumsum() - size
        saved |= {"form": vocabulary[saved["key"] + saved["form"]], "key": key, "size": size}
        saved["entry"] = saved["entry"].astype(np.int64)
        companion = key[first + (size > 1)].astype(np.uint32)
        return cls(**saved, first=first, trigger=key[first], companion=companion)

    def match(self, parts: Parts) -> Iterator[Matches]:
        """Every match, in groups of bounded size.

        From each occurrence of a pattern's first key, each further step takes the nearest
        occurrence of its own key within its window: one on each side, if the window has two.
        """
        occurrences = parts.occurrences[1:-1]
        keys, places = occurrences >> POSITION_BITS, occurrences & _POSITION
        starts = self.trigger.searchsorted(keys)
        counts = self.trigger.searchsorted(keys, "right") - starts
        # Few patterns have even their second key in the sentence, which a Bloom filter shows.
        present = np.zeros(_CELLS_PER_KEY << len(keys).bit_length(), np.bool_)
        salts, last_cell = (parts.sentence[places] * _SALT).astype(np.uint32), len(present) - 1
        present[(keys + salts) & last_cell] = True
        cuts = counts.cumsum().searchsorted(np.arange(_ROWS_AT_ONCE, counts.sum(), _ROWS_AT_ONCE))
        for group in map(slice, [0, *cuts], [*cuts, None], strict=True):
            owners, patterns = expand(starts[group], counts[group])
            cells = (self.companion.take(patterns) + salts[group].take(owners)) & last_cell
            rows = rows_where(present.take(cells))
            growing = Matches(patterns[rows], places[group][owners[rows], None])
            if len(growing) and len(found := self._complete(growing, parts)):
                yield found

    def _complete(self, growing: Matches, parts: Parts) -> Matches:
        done = []
        while len(growing):
            finished = self.size[growing.patterns] == growing.places.shape[1]
            if count := np.count_nonzero(finished):
                done.append(growing[finished])
                if count == len(growing):
                    break
                growing = growing[~finished]
            growing = self._advance(growing, parts)
        if len(done) < 2:
            return done[0] if done else growing
        places = np.zeros((sum(map(len, done)), done[-1].places.shape[1]), np.int64)
        row = 0
        for matches in done:
            places[row : row + len(matches), : matches.places.shape[1]] = matches.places
            row += len(matches)
        return Matches(np.concatenate([m.patterns for m in done]), places)

    def _advance(self, growing: Matches, parts: Parts) -> Matches:
        step = self.first[growing.patterns] + growing.places.shape[1]
        origin = growing.places[np.arange(len(step)), self.parent[step]]
        low, high, base = self.low[step], self.high[step], self.key[step] << POSITION_BITS
        # A clitic may be written on its verb, and so share its place.
        shares = self.role[step] == Role.CLITIC
        left, right = rows_where(low < 0), rows_where(high > 0)
        until = base[left] + origin[left] + np.minimum(high[left], shares[left] - 1)
        since = base[right] + origin[right] + np.maximum(low[right], 1)
        cells = parts.occurrences.searchsorted(np.concatenate([until + 1, since]))
        cells[: len(left)] -= 1
        rows = np.concatenate([left, right])
        found = parts.occurrences[cells] - base[rows]
        offset = found - origin[rows]
        near = rows_where((offset >= low[rows]) & (offset <= high[rows]))
        rows, found = rows[near], found[near]
        if not len(rows):
            return growing[rows]
        places, shares, origin = growing.places.take(rows, 0), shares[rows], origin[rows]
        is_free = (places != found[:, None]).all(1) & ~(shares & parts["has_enclitics"][found])
        kept = is_free | (shares & (found == origin))
        kept &= parts.sentence[found] == parts.sentence[origin]
        places = np.concatenate([places, found[:, None]], 1)
        return Matches(growing.patterns[rows], places)[kept]
