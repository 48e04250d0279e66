"""New expressions: words that the linker joins."""

import numpy as np

from phraseme.arrays import Floats, Ints, expand, rows_where
from phraseme.systems.fast.features.links import strength

_LARGEST = 5
_MOST_PER_WORD = 4


def linked_sets(links: Floats, least: float) -> list[Ints]:
    """Sets of positions whose words are all linked to each other, in one array for each size.

    These are the cliques of the graph of links of at least ``least``. Links 1-2, 1-4 and 2-4 give
    ``[[1, 2], [1, 4], [2, 4]]`` and ``[[1, 2, 4]]``. A set grows by a partner of its last word.
    """
    sets = [rows_where(links[0] >= least)[:, None]]
    left, distance = (links[1:] >= least).T.nonzero()
    if not len(left):
        return sets
    right = left + distance + 1
    # Keeping each word's best few links bounds the number of sets, whatever the text.
    order = np.lexsort((-links[distance + 1, left], left))
    order = order[np.arange(len(left)) - left.searchsorted(left) < _MOST_PER_WORD]
    left, right = left[order], right[order]
    grown, weakest = np.array([left, right]).T, strength(links, left, right)
    while len(grown):
        sets.append(grown)
        if grown.shape[1] == _LARGEST or len(left) < 3:
            break
        starts = left.searchsorted(grown[:, -1])
        owners, edges = expand(starts, left.searchsorted(grown[:, -1], "right") - starts)
        added = right[edges][:, None]
        weakest = np.minimum(weakest[owners], strength(links, grown[owners], added).min(1))
        strong = weakest >= least
        grown, weakest = np.concatenate([grown[owners], added], 1)[strong], weakest[strong]
    return sets
