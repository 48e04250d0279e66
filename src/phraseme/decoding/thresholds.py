"""The score from which a candidate counts as an MWE."""

import numpy as np

from phraseme.arrays import Flags, Floats, Ints
from phraseme.decoding.choosing import choose
from phraseme.evaluation.measures import Score

_THRESHOLD_SHARE = 0.4
_PRICE_OF_PRECISION = 0.01


def best_threshold(
    words: Ints, labels: Flags, scores: Floats, gold: int, wanted_precision: float = 0.0
) -> tuple[float, Score]:
    """For calibrated scores, F is highest at a threshold of half that F.

    That is steadier than the threshold that happens to be best on a small corpus. New text scores
    lower than held-out training text does, so the share taken is a little less than half.
    """
    rows = choose(words, scores, 0.05)
    right, ranks = labels[rows].cumsum(), np.arange(1, len(rows) + 1)
    f = 2 * right / (ranks + gold)
    threshold = _THRESHOLD_SHARE * float(f.max(initial=0.25))
    if wanted_precision and len(rows):
        earliest = np.flatnonzero(f >= f.max() - _PRICE_OF_PRECISION)[0]
        precise = np.flatnonzero(right >= wanted_precision * ranks).max(initial=0)
        threshold = max(threshold, float(scores[rows[max(earliest, precise)]]))
    kept = rows[scores[rows] >= threshold]
    return round(threshold, 3), Score(int(labels[kept].sum()), len(kept), gold)
