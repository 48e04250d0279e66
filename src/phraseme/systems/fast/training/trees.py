"""Fitting the boosted trees, and scoring each example out of fold."""

from collections.abc import Callable, Sequence

import lightgbm
import numpy as np

from phraseme.arrays import Floats, Ints
from phraseme.boosting import Forest, read_trees
from phraseme.systems.fast.score.inputs import ROUGH_CHANCE
from phraseme.systems.fast.score.scorer import EARLY_TREES, LOW_SCORE, predict
from phraseme.systems.fast.training.examples import Examples
from phraseme.systems.settings import FastSettings

ROUNDS = 3
"""The trees are cross-validated over this many groups of folds."""

_LEAST_EXAMPLES = 10
_MOST_EASY = 25_000
_EASY = 0.02


def fit(
    foldings: Sequence[Examples],
    folds: Ints,
    settings: FastSettings,
    seed: int,
    step: Callable[[], None],
) -> tuple[Forest | None, Floats]:
    """The trees, and the last folding's scores from trees that did not see their sentences.

    ``folds`` gives each sentence's fold.
    """
    last, held_out = foldings[-1], folds[foldings[-1].sentences] % ROUNDS
    fewest = min(last.labels.sum(), (~last.labels).sum())
    if fewest < _LEAST_EXAMPLES or len(set(held_out[last.labels])) < 2:
        return None, last.features[:, ROUGH_CHANCE]
    labels = np.concatenate([examples.labels for examples in foldings])
    groups = np.concatenate([folds[examples.sentences] % ROUNDS for examples in foldings])
    features = np.concatenate([examples.features for examples in foldings])
    # Most candidates are plainly wrong. A weighted sample of those teaches as much as all.
    easy = ~labels & (features[:, ROUGH_CHANCE] < _EASY)
    rate = min(1.0, _MOST_EASY / max(int(easy.sum()), 1))
    rows = ~easy | (np.random.default_rng(seed).random(len(labels)) < rate)
    parameters = {
        "objective": "binary",
        "learning_rate": settings.learning_rate,
        "num_leaves": settings.leaves,
        "min_data_in_leaf": int(np.clip(fewest // 10, 3, 20)) * len(foldings),
        "lambda_l2": 5.0 * len(foldings),
        "feature_fraction": 0.2,
        "max_bin": 63,
        "seed": seed,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    weights = np.where(easy[rows], 1 / rate, 1.0)
    data = lightgbm.Dataset(features[rows], labels[rows], weight=weights, params=parameters)
    scores = np.zeros(len(last.labels), np.float32)
    # For the threshold, half as many trees at twice the rate are as good.
    quick = parameters | {"learning_rate": 2 * settings.learning_rate}
    for group in np.unique(held_out):
        others = data.subset(np.flatnonzero(groups[rows] != group).tolist())
        trees = read_trees(
            lightgbm.train(quick, others, (settings.trees + 1) // 2).model_to_string()
        )
        scores[held_out == group] = predict(trees, last.features[held_out == group])
        step()
    return read_trees(lightgbm.train(parameters, data, settings.trees).model_to_string()), scores


def hopeless(trees: Forest, features: Floats) -> float:
    """The early score below which hardly any candidate ends with a score that matters."""
    sample = features[:: 1 + len(features) // 50_000]
    early = predict(trees, sample, EARLY_TREES)[predict(trees, sample) >= LOW_SCORE]
    return float(np.quantile(early, 0.01)) if len(early) > 100 else 0.0
