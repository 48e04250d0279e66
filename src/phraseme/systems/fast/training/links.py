"""Training the linker, once without each fold and once on all of them."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phraseme.arrays import Floats
from phraseme.systems.fast.features.links import BITS, Linker, PairKeys, within_sentence
from phraseme.systems.fast.training import linear
from phraseme.systems.fast.training.folds import Fold

_REACH = 3, 12
_COVERAGE = 0.98
_NEGATIVES = 200_000
_EPOCHS = 4


def _gold_links(fold: Fold, reach: int) -> Floats:
    """The weight of each true link, (distance, position). A long MWE's many links share its own."""
    links = np.zeros((reach + 1, len(fold.words)), np.float32)
    size = (fold.gold >= 0).sum(1)
    links[0, fold.gold[size == 1, 0]] = fold.weights[size == 1]
    for a, b in zip(*np.triu_indices(fold.gold.shape[1], 1), strict=True):
        distance = fold.gold[:, b] - fold.gold[:, a]
        near = (size > b) & (distance <= reach)
        links[distance[near], fold.gold[near, a]] = fold.weights[near] / (size[near] - 1) ** 0.5
    return links


def blank_linker(folds: Sequence[Fold], names: Sequence[str]) -> Linker:
    """With no weights yet, but with the reach and the bias that the corpus calls for."""
    spans = np.concatenate([fold.gold.max(1) - fold.gold[:, 0] for fold in folds])
    reach = int(np.clip(np.quantile(spans, _COVERAGE), *_REACH))
    singles = bool((spans == 0).mean() > 0.01)
    bias = math.log(len(spans) / sum(len(fold.words) for fold in folds) / (reach + singles))
    return Linker(PairKeys(names, reach), np.zeros(1 << BITS, np.int8), bias, singles)


class LinkTrainer:
    def __init__(self, folds: Sequence[Fold], start: Linker, seed: int) -> None:
        self._start, self._seed = start, seed
        keys, reach = start.keys, start.keys.reach
        random = np.random.default_rng(seed)
        distances = range(not start.singles, reach + 1)
        words = sum(len(fold.words) for fold in folds)
        # Near pairs are the hard ones, so more of them are sampled; an offset undoes the sampling.
        share = _NEGATIVES / words / sum(1 / max(d, 1) for d in distances)
        samples: list[tuple[Any, ...]] = []
        for number, fold in enumerate(folds):
            parts, gold = keys.parts(fold.words), _gold_links(fold, reach)
            for distance in distances:
                rate = min(1.0, share / max(distance, 1))
                apart = np.array([distance])
                left = np.flatnonzero(
                    within_sentence(fold.words, np.arange(len(fold.words)), apart)
                )
                negative = random.random(len(left)) < rate
                negative &= fold.judged(np.stack([left, left + distance], 1))
                left = left[negative | (gold[distance, left] > 0)]
                sums = parts[0][:, left] + parts[1][:, left + distance]
                slots = keys.slots(fold.words, sums, left, apart).T.astype(np.int32)
                offsets = np.full(len(left), start.bias - math.log(rate), np.float32)
                samples.append((slots, gold[distance, left], offsets, np.full(len(left), number)))
        self._slots, self._gold, self._offsets, self._folds = map(
            np.concatenate, zip(*samples, strict=True)
        )

    def fit(self, without: int = -1) -> Linker:
        rows = self._folds != without
        gold = self._gold[rows]
        weights = linear.fit(
            self._slots[rows],
            gold > 0,
            np.where(gold > 0, gold, 1),
            self._offsets[rows],
            bits=BITS,
            epochs=_EPOCHS,
            seed=self._seed,
            start=self._start.weights if self._start.weights.any() else None,
        )
        return replace(self._start, weights=weights)
