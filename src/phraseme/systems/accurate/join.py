"""Joining the trees' candidates with the links', and learning how far to trust each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Ints, sigmoid
from phraseme.corpus import Mwe, Sentence
from phraseme.decoding import (
    EMPTY,
    Candidates,
    best_threshold,
    choose,
    decode,
    rows_of,
    stack,
    texts,
)
from phraseme.decoding.candidates import Texts
from phraseme.evaluation.measures import Score
from phraseme.systems.accurate.links import Links
from phraseme.systems.fast import Fast
from phraseme.systems.scope import Judged

_HOPELESS = 0.01
_PRIOR_MEAN = np.array([0.5, 0.5, 0.13, 0.05, 0.65, 0.18])
"""The weights that suit most corpora: see `Pool.evidence`."""
_PRIOR_PRECISION = np.array([6.0, 50.0, 80.0] * 2)
"""How strongly each weight is drawn to its usual value: one over its variance between corpora."""
_SMOOTHING = np.array([0.02, 0.0001], np.float32)
"""Added to the trees' and the links' chances: a set that one did not propose can still win."""


@dataclass(frozen=True, slots=True)
class Pool:
    """The candidates of sentences laid end to end, with what each half thinks of them."""

    sets: Ints
    starts: Ints
    trees: Floats
    links: Floats
    seen: Flags
    categories: Texts
    lemmas: Texts

    def __getitem__(self, rows: Flags) -> Pool:
        columns: list[Any] = [self.trees, self.links, self.seen, self.categories, self.lemmas]
        return Pool(self.sets[rows], self.starts, *(column[rows] for column in columns))

    def evidence(self) -> Floats:
        """(candidates, 6): 1 and each half's log odds, for a seen expression, then a new one."""
        return _by_kind(_log_odds(self.trees, self.links), self.seen)


def match_evidence(links: Links, words: Ints, scores: Floats, is_figurative: Flags) -> Floats:
    """(matches, 10): 1, the log odds of the dictionary, the links and the `Links.uses`, and the
    words beyond three, for a figurative entry, then any other. A long match is seldom literal."""
    linked, uses = links.within(words)
    beyond = ((words >= 0).sum(1) - 3).clip(0).astype(np.float32)
    return _by_kind(np.column_stack([_log_odds(scores, linked), uses, beyond]), is_figurative)


def _log_odds(by_trees: Floats, by_links: Floats) -> Floats:
    chances = np.stack([by_trees, by_links], 1)
    odds: Floats = np.log((chances + _SMOOTHING) / (1 - chances + _SMOOTHING))
    return odds


def _by_kind(odds: Floats, is_first_kind: Flags) -> Floats:
    rows = np.column_stack([np.ones(len(odds), np.float32), odds])
    return np.hstack([rows * is_first_kind[:, None], rows * ~is_first_kind[:, None]])


def gather(sentences: Sequence[Sentence], language: str, links: Links, trees: Fast | None) -> Pool:
    theirs = trees.candidates(sentences, language, 0.0) if trees else EMPTY
    groups = links.groups()
    groups = groups[rows_of(groups, theirs.words) < 0]
    sets = stack([theirs.words, groups])

    def padded(column: NDArray[Any], otherwise: object) -> NDArray[Any]:
        return np.concatenate([column, np.full(len(groups), otherwise, column.dtype)])

    by_trees = padded(theirs.scores.astype(float).round(4).astype(np.float32), 0)
    by_links = links.score(sets)
    kept = np.maximum(by_trees, by_links) >= _HOPELESS
    categories = padded(theirs.categories, "")[kept]
    return Pool(
        sets[kept],
        links.starts,
        by_trees[kept],
        by_links[kept],
        padded(theirs.seen, False)[kept],
        np.where(categories == "", texts(links.categorise(sets[kept])), categories),
        padded(theirs.lemmas, "")[kept],
    )


@dataclass(frozen=True, slots=True)
class Join:
    """A logistic regression on both halves' scores, which ``share`` mixes with the trees' own."""

    weights: Sequence[float]
    share: float
    threshold: float
    match_weights: Sequence[float] = ()
    """Of `match_evidence`. Without them, a dictionary's matches keep their own scores."""
    doubts: Mapping[str, float] = field(default_factory=dict)
    """By category, what a new expression's log odds lose."""

    def judge(self, links: Links, words: Ints, scores: Floats, is_figurative: Flags) -> Floats:
        evidence = match_evidence(links, words, scores, is_figurative)
        return sigmoid(evidence @ np.array(self.match_weights, np.float32))

    def score(self, pool: Pool) -> Floats:
        odds = pool.evidence() @ np.array(self.weights, np.float32)
        for category, doubt in self.doubts.items():
            odds[(pool.categories == category) & ~pool.seen & (pool.lemmas == "")] -= doubt
        return self.share * sigmoid(odds) + (1 - self.share) * pool.trees

    def candidates(self, pool: Pool) -> Candidates:
        return Candidates(
            words=pool.sets,
            scores=self.score(pool),
            thresholds=np.full(len(pool.sets), self.threshold, np.float32),
            seen=pool.seen,
            categories=pool.categories,
            lemmas=pool.lemmas,
            settled=np.zeros(len(pool.sets), np.bool_),
        )

    def find(self, pool: Pool) -> list[list[Mwe]]:
        return decode(self.candidates(pool), np.diff(pool.starts, append=2**31).tolist())


LINKS_ALONE = Join((0, 0, 1) * 2, 1.0, 0.3)


def learn_join(pool: Pool, gold: Sequence[Sentence], trees_threshold: float) -> tuple[Join, Score]:
    """From sentences that neither half has seen. It does no worse on them than the trees alone."""
    truth = {
        tuple(start + word for word in mwe.words)
        for start, sentence in zip(pool.starts.tolist(), gold, strict=True)
        for mwe in sentence.mwes
    }
    labels = np.array([tuple(row[row >= 0].tolist()) in truth for row in pool.sets], np.bool_)
    judged = labels | Judged.of(gold)(pool.sets)
    pool, labels = pool[judged], labels[judged]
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
        logits, prior = evidence @ weights, _PRIOR_PRECISION @ (weights - _PRIOR_MEAN) ** 2 / 2
        return float((np.logaddexp(0, logits) - labels * logits).sum() + prior)

    return [round(float(weight), 3) for weight in minimize(loss, _PRIOR_MEAN).x]
