"""Which sentences the link model learns from in an epoch, and in what batches."""

from collections.abc import Mapping, Sequence

import numpy as np

_SORTED_BATCHES = 12
"""Sentences are sorted by length within this many batches, to spare padding."""


def quotas(counts: Mapping[tuple[str, bool], int]) -> dict[tuple[str, bool], int]:
    """How many sentences to draw, by language and by whether they have an MWE.

    Those without one teach little, so an epoch takes at most as many of them as of the others,
    or a quarter if that is more. Then each language's share follows the square root of its size.
    """
    wanted = {
        (language, marked): count
        if marked
        else min(count, max(counts.get((language, True), 0), count // 4, 1))
        for (language, marked), count in counts.items()
    }
    sizes = {
        language: sum(wanted.get((language, m), 0) for m in (True, False)) for language, _ in wanted
    }
    factor = sum(sizes.values()) / sum(size**0.5 for size in sizes.values())
    return {key: max(1, round(n * factor / sizes[key[0]] ** 0.5)) for key, n in wanted.items()}


def draw(
    kinds: Sequence[tuple[str, bool]],
    lengths: Sequence[int],
    size: int,
    random: np.random.Generator,
) -> list[list[int]]:
    """One epoch's batches, as indices into the sentences' kinds and lengths."""
    pools: dict[tuple[str, bool], list[int]] = {}
    for index, kind in enumerate(kinds):
        pools.setdefault(kind, []).append(index)
    wanted = quotas({kind: len(pool) for kind, pool in pools.items()})
    drawn = [np.resize(random.permutation(pool), wanted[kind]) for kind, pool in pools.items()]
    order = random.permutation(np.concatenate(drawn)).tolist()
    batches = []
    for start in range(0, len(order), size * _SORTED_BATCHES):
        part = sorted(order[start : start + size * _SORTED_BATCHES], key=lengths.__getitem__)
        batches += [part[i : i + size] for i in range(0, len(part), size)]
    return [batches[i] for i in random.permutation(len(batches))]
