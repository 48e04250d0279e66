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

from phraseme.arrays import Floats, Ints, Keys, mix
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.words import Words, tree_paths

BITS = 18
UNLINKED = np.float32(-20)
WEIGHT_STEP = 1 / 32
"""The weights of linear models are whole multiples of this, and are saved in one byte."""

_STRIDE = 2048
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
        self._terms = sorted({(t.row, t.shift) for p in parsed for t, _ in p if t.row >= 0})
        self._by_shift = {
            shift: np.array([(i, row) for i, (row, s) in enumerate(self._terms) if s == shift]).T
            for _, shift in self._terms
        }
        width = max(sum(t.name == side for t, _ in p) for p in parsed for side in ("left", "right"))
        self._picks = np.zeros((2, width, len(names)), np.intp)
        self._factors = np.zeros((2, width, len(names), 1), np.uint32)
        self._spacing = np.zeros((len(names), reach + 1), np.uint32)
        between = np.zeros(len(names), np.uint32)
        for i, (terms, salt) in enumerate(zip(parsed, templates.salts(names), strict=True)):
            spacing, used = [salt] * (reach + 1), [0, 0]
            for term, factor in terms:
                if term.row >= 0:
                    side = ("left", "right").index(term.name)
                    self._picks[side, used[side], i] = self._terms.index((term.row, term.shift))
                    self._factors[side, used[side], i] = factor % 2**32
                    used[side] += 1
                elif term.name == "between":
                    between[i] = factor % 2**32
                else:
                    spacing = [s + factor * _SPACINGS[term.name](d) for d, s in enumerate(spacing)]
            self._spacing[i] = [value % 2**32 for value in spacing]
        self._between = [(i, factor) for i, factor in enumerate(between) if factor]
        further = [(k, np.nonzero(self._factors[:, k, :, 0])) for k in range(1, width)]
        self._further = [(u, self._picks[:, k][u], self._factors[:, k][u]) for k, u in further]

    def parts(self, words: Words) -> Keys:
        """(left and right, templates, positions and then ``reach`` more)."""
        terms = np.zeros((len(self._terms), len(words) + self.reach), np.uint32)
        for shift, (rows, attributes) in self._by_shift.items():
            terms[rows, 1 : len(words) - 1] = words.attributes[
                attributes, 1 + shift : len(words) - 1 + shift
            ]
        parts: Keys = terms[self._picks[:, 0]] * self._factors[:, 0]
        for used, picks, factors in self._further:
            parts[used] += terms[picks] * factors
        return parts

    def slots(self, words: Words, sums: Keys, left: Ints, distance: Ints) -> Keys:
        """Finish, in place, the keys of pairs whose two parts have been added: (templates, ...)."""
        right = np.minimum(left + distance, len(words) - 1)
        if words.heads is None:
            between = (words.breaks[right] > words.breaks[left]).astype(np.uint32)
        else:
            between = (mix(tree_paths(words, left, right)) >> np.uint64(32)).astype(np.uint32)
        sums += self._spacing[:, distance]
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
        # (templates, distances, positions): a view, which sliding_window_view is slower to make.
        shape, (row, step) = (len(parts[1]), self.keys.reach + 1, n), parts[1].strides
        partners = np.ndarray(shape, np.uint32, parts[1], 0, (row, step, step))[:, nearest:]
        links = np.full((self.keys.reach + 2, n), UNLINKED)
        for start in range(0, n, _STRIDE):
            here, left = slice(start, start + _STRIDE), np.arange(start, min(start + _STRIDE, n))
            sums = np.add(parts[0, :, None, :n][..., here], partners[..., here], order="C")
            slots = self.keys.slots(words, sums, left, distance)
            steps = self.weights.take(slots, mode="wrap").sum(0, dtype=np.int16)
            logits = steps * np.float32(WEIGHT_STEP) + np.float32(self.bias)
            np.copyto(links[nearest:-1, here], logits, where=within_sentence(words, left, distance))
        return links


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
