"""Logistic regression on hashed keys, with one weight a slot."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, sigmoid
from phraseme.systems.fast.features.links import WEIGHT_STEP
from phraseme.systems.fast.score.corrections import Corrections, log_odds

_RATE = 0.15
_DAMPING = 0.5
_CORRECTING = 3
"""Epochs. Few, so that one example seldom overturns the model."""
_DAMPING_FROM_START = 2.0
_SETTLING = 3000


def fit(
    slots: NDArray[np.int32],
    labels: Flags,
    weights: Floats,
    offsets: Floats,
    *,
    bits: int,
    epochs: int,
    seed: int,
    start: NDArray[np.int8] | None = None,
) -> NDArray[np.int8]:
    """AdaGrad on ``slots``, (examples, templates), from zero or from the weights ``start``.

    ``offsets`` add to the logits.
    """
    random = np.random.default_rng(seed)
    table = np.zeros(1 << bits, np.float32)
    squares = np.full(1 << bits, _DAMPING, np.float32)
    if start is not None:
        table[:] = start * WEIGHT_STEP
        # The gradients that each weight has already had are lost. The negatives here tell which
        # slots are common, and so are settled; the rare ones and the new ones learn on.
        errors = sigmoid(table.take(slots).sum(1) + offsets) * ~labels
        met = np.bincount(slots.ravel(), (errors * errors).repeat(slots.shape[1]), len(table))
        squares[:] = _DAMPING_FROM_START + _SETTLING * met * (start != 0)
    size = min(512, max(8, len(labels) // 50))
    for _ in range(epochs):
        order = random.permutation(len(labels))
        for first in range(0, len(labels), size):
            batch = order[first : first + size]
            used = slots.take(batch, 0).astype(np.intp)
            chances = sigmoid(table.take(used).sum(1) + offsets[batch])
            errors = ((chances - labels[batch]) * weights[batch]).repeat(used.shape[1])
            used = used.ravel()
            np.add.at(squares, used, errors * errors)
            np.subtract.at(table, used, np.float32(_RATE) * errors / np.sqrt(squares.take(used)))
    return np.array(np.rint(table / WEIGHT_STEP).clip(-127, 127), np.int8)


def correct(
    earlier: Corrections, keys: NDArray[Any], labels: Flags, chances: Floats, seed: int
) -> Corrections:
    """Move the weights of ``keys``, (templates, examples), where ``chances`` miss the labels."""
    distinct = np.union1d(earlier.keys, keys)
    slots, bits = distinct.searchsorted(keys.T).astype(np.int32), len(distinct).bit_length()
    alike = np.ones(len(labels), np.float32)
    steps = fit(slots, labels, alike, log_odds(chances), bits=bits, epochs=_CORRECTING, seed=seed)
    weights = steps[: len(distinct) + 1] * np.float32(WEIGHT_STEP)
    weights[distinct.searchsorted(earlier.keys)] += earlier.weights[:-1]
    kept = weights[:-1] != 0
    # Half precision is what a dictionary saves, and a model must not change when it is loaded.
    weights = np.pad(weights[:-1][kept], (0, 1)).astype(np.float16).astype(np.float32)
    return Corrections(distinct[kept], weights)
