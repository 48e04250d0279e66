"""The link model's verdict on pairs of words, and what follows from it for sets of words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from phraseme.arrays import Floats, Ints, sigmoid
from phraseme.corpus import Sentence
from phraseme.decoding import stack
from phraseme.systems import by_length
from phraseme.systems.accurate.inputs import REACH, Batch, Inventory, Stretch
from phraseme.systems.fast.propose.seen import LONGEST

Reader = Callable[[Sequence[Stretch], Batch], Sequence[Floats]]
"""Runs the network: to a logit for each pair, (words, 1 + categories) logits, and, if the network
judges, another logit for each pair."""

_BATCH_WORDS = 1000
_MOST_PAIRS = 3
"""That are proposed for one word."""
_SETS_AT_ONCE = 5000
_LEVELS = 0.02, 0.1, 0.3, 0.5, 0.7, 0.9


@dataclass(frozen=True, slots=True)
class Links:
    """For sentences laid end to end. A set of words is a row of rising positions, then -1."""

    chances: Floats
    """(words, 1 + REACH): that a word and the one so far to its right are in one MWE.

    Column 0 is the chance that the word is an MWE by itself.
    """
    uses: Floats
    """Of the same shape: if a dictionary's entry matches both words, the log odds that they are
    used as that expression, not literally or by accident. All 0 unless the network judges."""
    categories: Floats
    """(words, categories): the log chance of each, given that the word is in an MWE."""
    names: Sequence[str]
    """Of the categories."""
    starts: Ints
    """Of the sentences."""

    @classmethod
    def read(
        cls, sentences: Sequence[Sentence], language: str, inventory: Inventory, reader: Reader
    ) -> Links:
        *starts, total = accumulate((len(sentence.forms) for sentence in sentences), initial=0)
        chances, uses = np.zeros((2, total, 1 + REACH), np.float32)
        names = inventory.categories_of(language)
        categories = np.zeros((total, len(names)), np.float32)
        placed = [
            (start + offset, stretch)
            for start, sentence in zip(starts, sentences, strict=True)
            for offset, stretch in inventory.stretches(sentence, language)
        ]
        for rows in by_length([len(stretch.forms) for _, stretch in placed], _BATCH_WORDS):
            group = [placed[row] for row in rows]
            stretches = [stretch for _, stretch in group]
            batch = inventory.batch(stretches)
            logits, kinds, *judged = reader(stretches, batch)
            places = np.concatenate([at + np.arange(len(s.forms)) for at, s in group])
            first, second = places[batch.pairs[:2]]
            np.maximum.at(chances, (first, second - first), sigmoid(logits))
            if judged:
                uses[first, second - first] = judged[0]
            kinds = kinds[:, [inventory.categories[name] for name in names]]
            np.add.at(categories, places, kinds - kinds.max(1, keepdims=True))
        return cls(chances, uses, categories, names, np.array(starts, np.int64))

    def groups(self) -> Ints:
        """Each word with one of its likeliest partners, and with all of them at several strengths.

        All words of an MWE are linked to each other, so any that is not shared leads to the rest.
        """
        left, distance = np.nonzero(self.chances >= _LEVELS[0])
        words = np.union1d(left, left + distance)[:, None]
        parts = np.array_split(words, 1 + len(words) // _SETS_AT_ONCE)
        return np.unique(stack([self._groups_of(part) for part in parts]), axis=0)

    def _groups_of(self, words: Ints) -> Ints:
        near = words + np.arange(-REACH, REACH + 1)
        chances = self._link(words, near)
        likely = chances >= np.sort(chances)[:, -_MOST_PAIRS, None].clip(_LEVELS[0])
        rows, steps = np.nonzero(likely & (likely.cumsum(1) <= _MOST_PAIRS))
        sets = [np.stack([words[rows, 0], np.where(steps == REACH, -1, near[rows, steps])], 1)]
        for level in _LEVELS:
            linked = (chances >= level) | (near == words)
            sizes = linked.sum(1)
            for size in np.unique(sizes[(sizes > 2) & (sizes <= LONGEST)]):
                sets.append(near[linked & (sizes == size)[:, None]].reshape(-1, size))
        return np.unique(stack(sets), axis=0)

    def score(self, sets: Ints) -> Floats:
        """The mean link within a set, times the chance that no other word links to all of it."""
        scores, sizes = np.zeros(len(sets), np.float32), (sets >= 0).sum(1)
        for size in np.unique(sizes):
            rows = np.flatnonzero(sizes == size)
            first, second = np.triu_indices(size, min(1, size - 1))
            for part in np.array_split(rows, 1 + len(rows) // _SETS_AT_ONCE):
                members = sets[part, :size]
                within = self._link(members[:, first], members[:, second]).mean(1)
                others = members[:, :1, None] + np.arange(-REACH, REACH + 1)
                beyond = self._link(members[..., None], others) * (others != members[..., None])
                scores[part] = within * (1 - beyond.min(1).max(1))
        return scores

    def within(self, sets: Ints) -> tuple[Floats, Floats]:
        """For each set, the mean of its pairs' chances, and of their `uses`."""
        one, other = np.triu_indices(sets.shape[1])
        first, distance = sets[:, one], sets[:, other] - sets[:, one]
        is_alone = (sets >= 0).sum(1, keepdims=True) == 1
        counts = (sets[:, other] >= 0) & ((distance > 0) | is_alone) & (distance <= REACH)
        shares = (counts / counts.sum(1, keepdims=True).clip(1)).astype(np.float32)
        pairs = first, distance.clip(0, REACH)
        return (self.chances[pairs] * shares).sum(1), (self.uses[pairs] * shares).sum(1)

    def _link(self, one: Ints, other: Ints) -> Floats:
        first, distance = np.minimum(one, other), abs(one - other)
        chances = self.chances[first.clip(0), distance.clip(max=REACH)]
        return np.where((first >= 0) & (distance <= REACH), chances, np.float32(0))

    def categorise(self, sets: Ints) -> list[str]:
        """By the members' summed votes."""
        votes = (self.categories[sets] * (sets >= 0)[..., None]).sum(1)
        return [self.names[best] for best in votes.argmax(1)]
