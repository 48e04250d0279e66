"""From scored candidates to the MWEs of each sentence."""

from collections import defaultdict

import numpy as np

from phraseme.arrays import Floats, Ints

_SHARING = 0.7
"""The score that a candidate needs in order to share a word with a better one."""


def choose(places: Ints, scores: Floats, least: float) -> Ints:
    """The rows to keep, by falling score. None contains another, or lies inside it."""
    rows = np.flatnonzero(scores >= least)
    # Ties go to the longer, then the tighter, then the earlier, whatever else is in the batch.
    tied = places[rows]
    ties = *tied.T[::-1], tied.max(1) - tied[:, 0], (tied < 0).sum(1)
    rows = rows[np.lexsort((*ties, -scores[rows]))]
    chosen = []
    owners: dict[int, list[set[int]]] = defaultdict(list)
    for row, padded, score in zip(
        rows.tolist(), places[rows].tolist(), scores[rows].tolist(), strict=True
    ):
        words = set(padded) - {-1}
        rivals = [rival for word in words for rival in owners[word]]
        if not rivals or (score >= _SHARING and all(_may_share(words, r) for r in rivals)):
            chosen.append(row)
            for word in words:
                owners[word].append(words)
    return np.array(chosen, np.int64)


def _may_share(ours: set[int], theirs: set[int]) -> bool:
    return not (ours <= theirs or theirs <= ours)
