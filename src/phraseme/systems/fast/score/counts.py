"""How often candidates with each key occurred in training, and how often they were MWEs."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Arrays, Flags, Floats, Ints, Keys, appended, rows_where

_FEW_CANDIDATES = 25_000
_LEAST_OCCURRENCES = 3
"""Among many candidates, a key that was never an MWE is forgotten unless it occurred this often."""


def rates(hits: NDArray[Any], occurrences: NDArray[Any]) -> Floats:
    """The smoothed share of MWEs, or -1 for a key that is not known."""
    smoothed = (hits + np.float32(0.05)) / (occurrences + np.float32(0.5))
    shares: Floats = np.where(occurrences > 0, smoothed, -1).astype(np.float32, copy=False)
    return shares


def _remembered(hits: NDArray[Any], occurrences: NDArray[Any], candidates: int) -> Flags:
    return (hits > 0) | (occurrences >= (_LEAST_OCCURRENCES if candidates > _FEW_CANDIDATES else 1))


@dataclass(frozen=True)
class Counts:
    keys: Keys
    """Sorted."""
    hits: Floats
    occurrences: Floats
    """Both end with a 0, for unknown keys."""

    @cached_property
    def _buckets(self) -> tuple[int, NDArray[np.int32], Keys]:
        """Keys are uniform, so their top bits lead almost straight to their place.

        The shift that leaves those bits; each bucket's start; the keys, then the greatest possible.
        """
        shift = 31 - max(len(self.keys), 1).bit_length()
        sizes = np.bincount(self.keys >> shift, minlength=1 << (32 - shift))
        return shift, (sizes.cumsum() - sizes).astype(np.int32), appended(self.keys, 2**32 - 1)

    @classmethod
    def of(cls, keys: Keys, hits: NDArray[Any], occurrences: NDArray[Any]) -> Counts:
        return cls(keys, *(np.pad(c.astype(np.float32), (0, 1)) for c in (hits, occurrences)))

    @classmethod
    def learn(cls, keys: Keys, labels: Flags) -> Counts:
        """From (templates, candidates)."""
        distinct, occurrences = np.unique(keys, return_counts=True)
        hits = np.bincount(distinct.searchsorted(keys[:, labels].ravel()), minlength=len(distinct))
        kept = _remembered(hits, occurrences, len(labels))
        return cls.of(distinct[kept], hits[kept], occurrences[kept])

    def plus(self, other: Counts) -> Counts:
        """With the other's counts added. Rare misses stay forgotten."""
        keys, places = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        hits, occurrences = (
            np.bincount(places, np.concatenate([ours[:-1], theirs[:-1]]), len(keys))
            for ours, theirs in ((self.hits, other.hits), (self.occurrences, other.occurrences))
        )
        kept = (hits > 0) | (occurrences >= _LEAST_OCCURRENCES)
        kept[places[: len(self.keys)]] = True
        return Counts.of(keys[kept], hits[kept], occurrences[kept])

    def __call__(self, keys: Keys) -> tuple[Floats, Floats]:
        """Hits and occurrences, in the shape of the keys."""
        if not len(self.keys):
            return np.zeros(keys.shape, np.float32), np.zeros(keys.shape, np.float32)
        wanted, (shift, starts, bounded) = keys.ravel(), self._buckets
        places = starts.take(wanted >> shift).astype(np.intp)
        found = bounded.take(places)
        behind = rows_where(found < wanted)
        while len(behind):
            places[behind] = further = places[behind] + 1
            found[behind] = there = bounded.take(further)
            behind = behind[there < wanted[behind]]
        places = np.where(found == wanted, places, len(self.keys))
        places = places.reshape(keys.shape)
        return self.hits.take(places), self.occurrences.take(places)

    def arrays(self) -> dict[str, Any]:
        # Steps between sorted keys, byte by byte, compress to half the size of the keys.
        columns = np.diff(self.keys, prepend=0), self.hits[:-1], self.occurrences[:-1]
        whole = np.array(columns, "<u4")[:, :, None]
        return {"bytes": np.ascontiguousarray(whole.view(np.uint8).transpose(0, 2, 1))}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Counts:
        whole = np.ascontiguousarray(arrays["bytes"].transpose(0, 2, 1)).view("<u4")[:, :, 0]
        return cls.of(whole[0].cumsum(dtype=np.uint32), whole[1], whole[2])


def out_of_fold(
    keys: Keys, labels: Flags, counted: Flags, folds: Ints, owed_to: Ints
) -> tuple[Floats, Floats]:
    """Each candidate's hits and occurrences in the other folds, (templates, candidates).

    ``owed_to`` is the fold whose annotation alone made a candidate known, or -1. That fold must
    not count it: a key with only misses would give away that the fold has it as an MWE.
    """
    hits, occurrences = np.empty(keys.shape, np.float32), np.empty(keys.shape, np.float32)
    width = int(folds.max()) + 1
    owed, positive = counted & (owed_to >= 0) & (owed_to != folds), counted & labels
    for row, template in enumerate(keys):
        distinct, ids = np.unique(template, return_inverse=True)
        cells, size = ids * width + folds, len(distinct) * width
        withheld = np.concatenate([cells[counted], (ids * width + owed_to)[owed]])
        for result, rows, own in (
            (hits, positive, cells[positive]),
            (occurrences, counted, withheld),
        ):
            everywhere = np.bincount(ids[rows], minlength=len(distinct))
            result[row] = everywhere[ids] - np.bincount(own, minlength=size)[cells]
    occurrences *= _remembered(hits, occurrences, int(counted.sum()))
    return hits, occurrences
