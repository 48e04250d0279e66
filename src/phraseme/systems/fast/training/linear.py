"""Logistic regression on hashed keys, with one weight a slot."""

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, sigmoid
from phraseme.systems.fast.features.links import WEIGHT_STEP

_RATE = 0.15
_DAMPING = 0.5


def fit(
    slots: NDArray[np.int32],
    labels: Flags,
    weights: Floats,
    offsets: Floats,
    *,
    bits: int,
    epochs: int,
    seed: int,
) -> NDArray[np.int8]:
    """AdaGrad from zero on ``slots``, (examples, templates). ``offsets`` add to the logits."""
    random = np.random.default_rng(seed)
    table = np.zeros(1 << bits, np.float32)
    squares = np.full(1 << bits, _DAMPING, np.float32)
    size = min(512, max(8, len(labels) // 50))
    for _ in range(epochs):
        order = random.permutation(len(labels))
        for start in range(0, len(labels), size):
            batch = order[start : start + size]
            used = slots.take(batch, 0).astype(np.intp)
            chances = sigmoid(table.take(used).sum(1) + offsets[batch])
            errors = ((chances - labels[batch]) * weights[batch]).repeat(used.shape[1])
            used = used.ravel()
            np.add.at(squares, used, errors * errors)
            np.subtract.at(table, used, np.float32(_RATE) * errors / np.sqrt(squares.take(used)))
    return np.array(np.rint(table / WEIGHT_STEP).clip(-127, 127), np.int8)
