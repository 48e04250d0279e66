"""Sharing sentences out among threads, each of which runs the whole link model on its own."""

import math
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from phraseme.corpus import Sentence
from phraseme.systems.accurate.links import Links

_PART_WORDS = 2000
"""Enough to batch sentences of like length, and few enough that Ctrl-C does not wait long."""


def in_threads(read: Callable[[Sequence[Sentence]], Links], sentences: Sequence[Sentence]) -> Links:
    """The same as ``read(sentences)``. One thread's Python runs while the others' graphs do."""
    threads = _threads()
    if threads == 1 or len(sentences) < 2:
        return read(sentences)
    bounds = np.cumsum([0, *(len(sentence.forms) for sentence in sentences)])
    count = threads * math.ceil(bounds[-1] / (threads * _PART_WORDS))
    middles = (bounds[:-1] + bounds[1:]) / 2
    cuts = {0, *middles.searchsorted(np.linspace(0, bounds[-1], count + 1)[1:-1]), len(sentences)}
    with ThreadPoolExecutor(threads) as pool:
        parts = list(pool.map(read, (sentences[a:b] for a, b in pairwise(sorted(cuts)))))
    by_word = zip(*((part.chances, part.uses, part.categories) for part in parts), strict=True)
    chances, uses, categories = map(np.concatenate, by_word)
    return Links(chances, uses, categories, parts[0].names, bounds[:-1])


def _threads() -> int:
    stated = os.environ.get("OMP_NUM_THREADS", "")
    return max(1, int(stated)) if stated.isdecimal() else os.cpu_count() or 1
