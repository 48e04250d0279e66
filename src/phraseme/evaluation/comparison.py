"""Bootstrap intervals, and paired tests between systems."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from phraseme.errors import InputError, UsageError
from phraseme.evaluation.evaluation import Corpus, aligned, annotated, name_of, several
from phraseme.evaluation.measures import Score, mwe_based, token_based
from phraseme.evaluation.scope import Pair, leaving_out, unmarked_categories

_DRAWS_AT_ONCE = 2_000_000


@dataclass(frozen=True, slots=True)
class Estimate:
    name: str
    mwe: Score
    token: Score
    mwe_interval: tuple[float, float]
    """The middle 95% of the resampled F."""
    token_interval: tuple[float, float]


@dataclass(frozen=True, slots=True)
class Difference:
    """The second system's MWE-based F less the first's."""

    first: str
    second: str
    f: float
    interval: tuple[float, float]
    p: float
    """Two-sided: how often a resampled difference strays from this one by as much as its size."""


@dataclass(frozen=True, slots=True)
class Comparison:
    systems: Sequence[Estimate]
    differences: Sequence[Difference]
    resamples: int
    seed: int
    unmarked: tuple[str, ...] = ()
    """The predicted categories of a kind, such as names, that the gold corpus never marks."""
    marked_only: Comparison | None = None
    """The same figures without those categories, if there are any."""

    def as_json(self) -> dict[str, Any]:
        return {
            "systems": [
                {
                    "name": s.name,
                    "mwe": {**s.mwe.as_json(), "interval": s.mwe_interval},
                    "token": {**s.token.as_json(), "interval": s.token_interval},
                }
                for s in self.systems
            ],
            "differences": [
                {name: getattr(d, name) for name in d.__dataclass_fields__}
                for d in self.differences
            ],
            "resamples": self.resamples,
            "seed": self.seed,
            "unmarked": list(self.unmarked),
            "marked_only": self.marked_only and self.marked_only.as_json(),
        }


def compare(
    gold: Corpus,
    predictions: Corpus | Iterable[Corpus],
    *,
    resamples: int = 10_000,
    seed: int = 0,
    encoding: str = "utf-8",
) -> Comparison:
    """Resample the sentences, the same ones for every system."""
    corpora = several(predictions)
    if resamples < 1 or seed < 0 or not corpora:
        raise UsageError("comparing needs a prediction, one resample or more, and a seed from 0 up")
    sentences = list(annotated(gold, "gold", encoding=encoding))
    if not any(sentence.mwes for sentence in sentences):
        raise InputError(f"{name_of(gold)}: has no MWEs, so it cannot serve as gold")
    names = [name_of(corpus) for corpus in corpora]
    runs = [list(aligned(sentences, corpus, encoding=encoding)) for corpus in corpora]
    result = _bootstrap(names, runs, resamples, seed)
    if unmarked := unmarked_categories([pair for run in runs for pair in run]):
        narrowed = _bootstrap(names, [leaving_out(unmarked, run) for run in runs], resamples, seed)
        return replace(result, unmarked=unmarked, marked_only=narrowed)
    return result


def _bootstrap(
    names: Sequence[str], runs: Sequence[Sequence[Pair]], resamples: int, seed: int
) -> Comparison:
    import numpy as np  # Here, so that `import phraseme` stays quick.

    # (sentences, systems, MWE-based and token-based, correct and predicted and gold)
    counts = np.array(
        [[(mwe_based(a.mwes, b.mwes), token_based(a.mwes, b.mwes)) for a, b in run] for run in runs]
    ).swapaxes(0, 1)
    # Sentences with equal counts are interchangeable, and there are few kinds of them.
    kinds, sizes = np.unique(counts.reshape(len(counts), -1), axis=0, return_counts=True)
    random, step = np.random.default_rng(seed), max(1, _DRAWS_AT_ONCE // len(kinds))
    sums = np.concatenate(
        [
            random.multinomial(len(counts), sizes / len(counts), min(step, resamples - done))
            @ kinds.astype(float)
            for done in range(0, resamples, step)
        ]
    ).reshape(resamples, *counts.shape[1:])
    f = 2 * sums[..., 0] / np.maximum(sums[..., 1] + sums[..., 2], 1)
    systems = [
        Estimate(name, Score(*mwe), Score(*token), _interval(f[:, i, 0]), _interval(f[:, i, 1]))
        for i, (name, (mwe, token)) in enumerate(zip(names, counts.sum(0).tolist(), strict=True))
    ]
    differences = []
    for (i, first), (j, second) in combinations(enumerate(systems), 2):
        observed, resampled = second.mwe.f - first.mwe.f, f[:, j, 0] - f[:, i, 0]
        p = (int((abs(resampled - observed) >= abs(observed)).sum()) + 1) / (resamples + 1)
        differences.append(Difference(first.name, second.name, observed, _interval(resampled), p))
    return Comparison(systems, differences, resamples, seed)


def _interval(values: Any) -> tuple[float, float]:
    values = values[values.argsort()]
    return float(values[round(0.025 * (len(values) - 1))]), float(
        values[round(0.975 * (len(values) - 1))]
    )
