"""Joining the trees' candidates with the links', and learning how far to trust each."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Ints, sigmoid
from phraseme.corpus import Mwe, Sentence
from phraseme.evaluation.measures import Score
from phraseme.systems.accurate.links import Links
from phraseme.systems.fast import Fast
from phraseme.systems.fast.candidates import stack
from phraseme.systems.fast.choose import choose
from phraseme.systems.fast.trees import best_threshold

_HOPELESS = 0.01
_USUAL = np.array([0.5, 0.5, 0.13, 0.05, 0.65, 0.18])
"""The weights that suit most corpora: see `Pool.evidence`."""
_FIRMNESS = np.array([6.0, 50.0, 80.0] * 2)
"""How strongly each weight is drawn to its usual value: one over its variance between corpora."""
_DOUBT = np.array([0.02, 0.0001], np.float32)
"""Added to the trees' and the links' chances: a set that one did not propose can still win."""


@dataclass(frozen=True, slots=True)
class Pool:
    """The candidates of sentences laid end to end, with what each half thinks of them."""

    sets: Ints
    starts: Ints
    trees: Floats
    links: Floats
    known: Flags
    categories: Sequence[str]
    lemmas: Sequence[str]

    def evidence(self) -> Floats:
        """(candidates, 6): 1 and each half's log odds, for a known expression, then a new one."""
        chances = np.stack([self.trees, self.links], 1)
        odds = np.log((chances + _DOUBT) / (1 - chances + _DOUBT))
        rows = np.column_stack([np.ones(len(odds), np.float32), odds])
        return np.hstack([rows * self.known[:, None], rows * ~self.known[:, None]])


def gather(sentences: Sequence[Sentence], language: str, links: Links, trees: Fast | None) -> Pool:
    ours = (tuple(word for word in row if word >= 0) for row in links.groups().tolist())
    pool = dict.fromkeys(ours, Mwe((), "", score=0.0))
    if trees is not None:
        proposed = trees.find(sentences, language, 0.0, rivals=True)
        for start, mwes in zip(links.starts.tolist(), proposed, strict=True):
            pool |= {tuple([start + word for word in mwe.words]): mwe for mwe in mwes}
    sets = stack([np.array([words]) for words in pool])
    scores = np.array([mwe.score for mwe in pool.values()], np.float32), links.score(sets)
    kept = np.maximum(*scores) >= _HOPELESS
    sets, mwes = sets[kept], list(compress(pool.values(), kept))
    return Pool(
        sets,
        links.starts,
        scores[0][kept],
        scores[1][kept],
        np.array([mwe.seen for mwe in mwes], np.bool_),
        [mwe.category or ours for mwe, ours in zip(mwes, links.categorise(sets), strict=True)],
        [mwe.lemma for mwe in mwes],
    )


@dataclass(frozen=True, slots=True)
class Join:
    """A logistic regression on both halves' scores, which ``share`` mixes with the trees' own."""

    weights: Sequence[float]
    share: float
    threshold: float

    def score(self, pool: Pool) -> Floats:
        joined = sigmoid(pool.evidence() @ np.array(self.weights, np.float32))
        return self.share * joined + (1 - self.share) * pool.trees

    def find(self, pool: Pool, min_score: float | None = None) -> list[list[Mwe]]:
        scores = self.score(pool)
        rows = choose(pool.sets, scores, self.threshold if min_score is None else min_score)
        found: list[list[Mwe]] = [[] for _ in pool.starts]
        owners = pool.starts.searchsorted(pool.sets[rows, 0], "right") - 1
        for row, owner in zip(rows, owners, strict=True):
            words = tuple((pool.sets[row][pool.sets[row] >= 0] - pool.starts[owner]).tolist())
            score = round(float(scores[row]), 4)
            found[owner].append(Mwe(words, pool.categories[row], pool.lemmas[row], score))
        return found


LINKS_ALONE = Join((0, 0, 1) * 2, 1.0, 0.3)


def learn_join(pool: Pool, gold: Sequence[Sentence], trees_threshold: float) -> tuple[Join, Score]:
    """From sentences that neither half has seen. It does no worse on them than the trees alone."""
    truth = {
        tuple(start + word for word in mwe.words)
        for start, sentence in zip(pool.starts.tolist(), gold, strict=True)
        for mwe in sentence.mwes
    }
    labels = np.array([tuple(row[row >= 0].tolist()) in truth for row in pool.sets], np.bool_)
    weights = _regress(pool.evidence(), labels)
    joined = Join(weights, 1.0, 0.0).score(pool)
    threshold, _ = best_threshold(pool.sets, labels, joined, len(truth))
    results = []
    for share in 1.0, 0.75, 0.5, 0.25, 0.0:
        join = Join(weights, share, round(share * threshold + (1 - share) * trees_threshold, 3))
        rows = choose(pool.sets, join.score(pool), join.threshold)
        results.append((join, Score(int(labels[rows].sum()), len(rows), len(truth))))
    return next(result for result in results if result[1].f >= results[-1][1].f)


def _regress(evidence: Floats, labels: Flags) -> list[float]:
    from scipy.optimize import minimize  # A third of a second to import.

    def loss(weights: NDArray[np.float64]) -> float:
        logits, prior = evidence @ weights, _FIRMNESS @ (weights - _USUAL) ** 2 / 2
        return float((np.logaddexp(0, logits) - labels * logits).sum() + prior)

    return [round(float(weight), 3) for weight in minimize(loss, _USUAL).x]
