"""The link model's verdict on pairs of words, and what follows from it for sets of words."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from phraseme.corpus import Sentence
from phraseme.systems.accurate.inputs import REACH, Batch, Inventory, Stretch
from phraseme.systems.fast.arrays import Floats, Ints, sigmoid
from phraseme.systems.fast.candidates import LONGEST, stack

Reader = Callable[[Sequence[Stretch], Batch], tuple[Floats, Floats]]
"""Runs the network: to a logit for each pair, and (words, 1 + categories) logits."""

_BATCH_WORDS = 1000
_MOST_PAIRS = 3
"""That start at one word."""
_SETS_AT_ONCE = 5000
_LEVELS = 0.02, 0.1, 0.3, 0.5, 0.7, 0.9


@dataclass(frozen=True, slots=True)
class Links:
    """For sentences laid end to end. A set of words is a row of rising positions, then -1."""

    chances: Floats
    """(words, 1 + REACH): that a word and the one so far to its right are in one MWE.

    Column 0 is the chance that the word is an MWE by itself.
    """
    categories: Floats
    """(words, categories): the log chance of each, given that the word is in an MWE."""
    names: Sequence[str]
    """Of the categories."""
    starts: Ints
    """Of the sentences."""

    @classmethod
    def read(
        cls, sentences: Sequence[Sentence], language: str, inventory: Inventory, reader: Reader
    ) -> "Links":
        *starts, total = accumulate((len(sentence.forms) for sentence in sentences), initial=0)
        chances = np.zeros((total, 1 + REACH), np.float32)
        names = inventory.categories_of(language)
        categories = np.zeros((total, len(names)), np.float32)
        placed = [
            (start + offset, stretch)
            for start, sentence in zip(starts, sentences, strict=True)
            for offset, stretch in inventory.stretches(sentence, language)
        ]
        for group in _by_length(placed):
            stretches = [stretch for _, stretch in group]
            batch = inventory.batch(stretches)
            logits, kinds = reader(stretches, batch)
            places = np.concatenate([at + np.arange(len(s.forms)) for at, s in group])
            first, second = places[batch.pairs[:2]]
            np.maximum.at(chances, (first, second - first), sigmoid(logits))
            kinds = kinds[:, [inventory.categories[name] for name in names]]
            np.add.at(categories, places, kinds - kinds.max(1, keepdims=True))
        return cls(chances, categories, names, np.array(starts, np.int64))

    def groups(self) -> Ints:
        """The sets that hang together by links of some strength, and the likely pairs and words."""
        first, distance = np.nonzero(self.chances >= _LEVELS[0])
        second, strength = first + distance, self.chances[first, distance]
        pairs = np.stack([first, np.where(distance > 0, second, -1)], 1)
        sets = [pairs[strength > np.sort(self.chances)[first, -1 - _MOST_PAIRS]]]
        for level in _LEVELS:
            kept = (strength >= level) & (distance > 0)
            ends = first[kept], second[kept]
            graph = coo_array((strength[kept], ends), shape=(len(self.chances),) * 2)
            labels = connected_components(graph, directed=False)[1]
            members = np.unique(ends)
            members = members[labels[members].argsort(kind="stable")]
            parts = np.split(members, np.flatnonzero(np.diff(labels[members])) + 1)
            sets += [part[None] for part in parts if 2 < len(part) <= LONGEST]
        return np.unique(stack(sets), axis=0)

    def score(self, sets: Ints) -> Floats:
        """The weakest member's best link, discounted by the strongest link that leaves the set."""
        parts = np.array_split(sets, 1 + len(sets) // _SETS_AT_ONCE)
        return np.concatenate([*map(self._score, parts)])

    def _score(self, sets: Ints) -> Floats:
        scores = np.zeros(len(sets), np.float32)
        sizes, steps = (sets >= 0).sum(1), np.arange(-REACH, REACH + 1)
        for size in np.unique(sizes):
            members = sets[sizes == size, :size, None]
            others = members + steps
            links = self.chances[np.minimum(members, others).clip(0), abs(steps)] * (others >= 0)
            inside = np.zeros(others.shape, np.bool_)
            for member in members.swapaxes(0, 1):
                inside |= others == member[:, None]
            best = (links * (inside & ((steps != 0) | (size == 1)))).max(2)
            scores[sizes == size] = best.min(1) * (1 - (links * ~inside).max((1, 2)))
        return scores

    def categorise(self, sets: Ints) -> Floats:
        """(sets, categories): the members' summed votes."""
        votes: Floats = (self.categories[sets] * (sets >= 0)[..., None]).sum(1)
        return votes


def _by_length(placed: list[tuple[int, Stretch]]) -> Iterator[list[tuple[int, Stretch]]]:
    group: list[tuple[int, Stretch]] = []
    for item in sorted(placed, key=lambda item: len(item[1].forms)):
        if group and (len(group) + 1) * len(item[1].forms) > _BATCH_WORDS:
            yield group
            group = []
        group.append(item)
    if group:
        yield group
