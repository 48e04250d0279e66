"""Choosing among candidates that compete for the same words."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from phraseme.arrays import Flags, Floats, Ints, rows_where
from phraseme.corpus import Mwe
from phraseme.decoding.candidates import Candidates

_SHARING = 0.7
"""The score that a candidate needs in order to share a word with a better one."""


def decode(
    candidates: Candidates, lengths: Sequence[int], min_score: float | None = None
) -> list[list[Mwe]]:
    """The MWEs of each sentence, best first. ``lengths`` are the sentences', in words."""
    found: list[list[Mwe]] = [[] for _ in lengths]
    least = candidates.thresholds if min_score is None else min_score
    if not (candidates.scores >= least).any():
        return found
    rows = choose(candidates.words, candidates.scores, least, candidates.settled)
    chosen, starts = candidates[rows], np.cumsum([0, *lengths])
    owners = starts.searchsorted(chosen.words[:, 0], "right") - 1
    indices = chosen.words - starts[owners, None]
    columns = owners, indices, chosen.categories, chosen.lemmas, chosen.scores, chosen.seen
    for owner, row, category, lemma, score, seen in zip(
        *(column.tolist() for column in columns), strict=True
    ):
        words = tuple([index for index in row if index >= 0])
        found[owner].append(Mwe(words, category, lemma, round(score, 4), seen, listed=bool(lemma)))
    return found


def choose(
    words: Ints,
    scores: Floats,
    least: float | Floats,
    settled: Flags | None = None,
    *,
    sharing: float = _SHARING,
) -> Ints:
    """The rows to keep, by falling score. None contains another, or lies inside it."""
    rows = rows_where(scores >= least)
    if len(rows) < 2:
        return rows
    # Ties go to the longer, then the tighter, then the earlier, whatever else is in the batch.
    tied = words[rows]
    ties = *tied.T[::-1], tied.max(1) - tied[:, 0], (tied < 0).sum(1)
    rows = rows[np.lexsort((*ties, -scores[rows]))]
    # Only the rows that share a word have to be weighed against each other.
    uses = np.bincount(words[rows].ravel() + 1)
    uses[0] = 0
    kept = uses[words[rows] + 1].max(1) < 2
    places = rows_where(~kept)
    contested = rows[places]
    allies = set() if settled is None else set(places[settled[contested]].tolist())
    chosen: dict[int, set[int]] = {}
    owners: dict[int, list[int]] = defaultdict(list)
    for place, padded, score in zip(
        places.tolist(), words[contested].tolist(), scores[contested].tolist(), strict=True
    ):
        ours = set(padded) - {-1}
        rivals = [rival for word in ours for rival in owners.get(word, ())]
        if rivals and place in allies:
            rivals = [rival for rival in rivals if rival not in allies]
        if not rivals or (score >= sharing and not any(_nest(ours, chosen[r]) for r in rivals)):
            chosen[place], kept[place] = ours, True
            for word in ours:
                owners[word].append(place)
    best: Ints = rows[kept]
    return best


def _nest(ours: set[int], theirs: set[int]) -> bool:
    return ours <= theirs or theirs <= ours
