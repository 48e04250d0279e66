"""A linear guess at whether two words are in the same MWE, made for every nearby pair.

It leans on single words and their classes, so it generalises. Words that are all linked to each
other become candidates, and the links' strengths become features. A word linked to itself is a
one-word MWE.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats, Ints, Keys, mix, rows_where
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.words import Words, tree_paths

BITS = 18
UNLINKED = np.float32(-20)
WEIGHT_STEP = 1 / 32
"""The weights of linear models are whole multiples of this, and are saved in one byte."""

_STRIDE = 1024
"""Words at a time, so that their pairs' keys fit in the processor's cache."""

_SPACINGS = {
    "distance": lambda d: d,
    "near": lambda d: min(d, 3) + (d > 5),
    "apart": lambda d: min(d, 1),
}


class PairKeys:
    """A pair's key is a sum of parts, so the part of each word is worked out only once."""

    def __init__(self, names: Sequence[str], reach: int) -> None:
        self.names, self.reach = list(names), reach
        parsed = [templates.parse(name) for name in names]
        width = max(sum(t.name == side for t, _ in p) for p in parsed for side in ("left", "right"))
        # Each side's first terms, its second terms and so on: attribute, shift and factor.
        table = np.zeros((width, 2, len(names), 3), np.int64)
        self._spacing = np.zeros((len(names), reach + 1), np.uint32)
        between = np.zeros(len(names), np.uint32)
        for i, (terms, salt) in enumerate(zip(parsed, templates.salts(names), strict=True)):
            spacing, used = [salt] * (reach + 1), [0, 0]
            for term, factor in terms:
                if term.row >= 0:
                    side = ("left", "right").index(term.name)
                    table[used[side], side, i] = term.row, term.shift, factor % 2**32
                    used[side] += 1
                elif term.name == "between":
                    between[i] = factor % 2**32
                else:
                    spacing = [s + factor * _SPACINGS[term.name](d) for d, s in enumerate(spacing)]
            self._spacing[i] = [value % 2**32 for value in spacing]
        self._between = [(i, factor) for i, factor in enumerate(between) if factor]
        self._rounds: list[tuple[Ints, Ints, Ints, Keys]] = []
        for layer in table.reshape(width, -1, 3):
            used_by = rows_where(layer[:, 2] > 0) if self._rounds else np.arange(len(layer))
            rows, shifts, factors = layer[used_by].T
            self._rounds.append((used_by, rows, 1 + shifts, factors[:, None].astype(np.uint32)))

    def parts(self, words: Words) -> Keys:
        """(left and right, templates, positions and then ``reach`` more)."""
        length = len(words) + self.reach
        padded = np.zeros((len(words.attributes), length + 2), np.uint32)
        padded[:, 1 : len(words) + 1] = words.attributes
        shifted = _windows(padded, 3, length)
        (_, rows, shifts, factors), *further = self._rounds
        parts: Keys = shifted[rows, shifts] * factors
        for used_by, rows, shifts, factors in further:
            parts[used_by] += shifted[rows, shifts] * factors
        return parts.reshape(2, -1, length)

    def slots(self, words: Words, sums: Keys, left: Ints, distance: Ints) -> Keys:
        """Finish, in place, the keys of pairs whose two parts have been added: (templates, ...)."""
        right = np.minimum(left + distance, len(words) - 1)
        if words.heads is None:
            between = (words.breaks[right] > words.breaks[left]).astype(np.uint32)
        else:
            between = (mix(tree_paths(words, left, right)) >> np.uint64(32)).astype(np.uint32)
        sums += self._spacing.take(distance, 1)
        for template, factor in self._between:
            sums[template] += factor * between
        sums >>= np.uint32(32 - BITS)
        return sums


@dataclass(frozen=True, slots=True)
class Linker:
    keys: PairKeys
    weights: NDArray[np.int8]
    bias: float
    singles: bool
    """Whether the language has one-word MWEs."""

    def link(self, words: Words) -> Floats:
        """Logits, (distance, left word's position), with one more row for all that is further."""
        parts, n, nearest = self.keys.parts(words), len(words), int(not self.singles)
        distance = np.arange(nearest, self.keys.reach + 1)[:, None]
        partners = _windows(parts[1], self.keys.reach + 1, n)[:, nearest:]
        links = np.full((self.keys.reach + 2, n), UNLINKED)
        for start in range(0, n, _STRIDE):
            here, left = slice(start, start + _STRIDE), np.arange(start, min(start + _STRIDE, n))
            sums = np.add(parts[0, :, None, :n][..., here], partners[..., here], order="C")
            slots = self.keys.slots(words, sums, left, distance)
            steps = self.weights.take(slots, mode="clip").sum(0, dtype=np.int16)
            logits = steps * np.float32(WEIGHT_STEP) + np.float32(self.bias)
            np.copyto(links[nearest:-1, here], logits, where=within_sentence(words, left, distance))
        return links


def _windows(rows: Keys, count: int, length: int) -> Keys:
    """(rows, starts, length): a view, which `sliding_window_view` is slower to make."""
    row, step = rows.strides
    return np.ndarray((len(rows), count, length), rows.dtype, rows, 0, (row, step, step))


def within_sentence(words: Words, left: Ints, distance: Ints) -> NDArray[np.bool_]:
    owner = words.sentence[left]
    same: NDArray[np.bool_] = (owner == words.sentence.take(left + distance, mode="clip")) & (
        owner >= 0
    )
    return same


def strength(links: Floats, left: NDArray[Any], right: NDArray[Any]) -> Floats:
    """The link between each two positions, the left one first."""
    found: Floats = links[np.minimum(np.maximum(right - left, 0), len(links) - 1), left]
    return found
