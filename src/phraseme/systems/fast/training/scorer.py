"""Training one scorer."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Ints, Keys
from phraseme.corpus import Sentence
from phraseme.decoding import best_threshold
from phraseme.evaluation.measures import Score
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.sets import SetKeys
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.propose.listed import ListedExpressions
from phraseme.systems.fast.score.counts import Counts
from phraseme.systems.fast.score.naming import (
    CATEGORY_BITS,
    Categoriser,
    category_slots,
    movable_categories,
)
from phraseme.systems.fast.score.scorer import Scorer
from phraseme.systems.fast.training import linear, trees
from phraseme.systems.fast.training.examples import CrossValidation, Design
from phraseme.systems.fast.training.folds import Fold, has_names, split
from phraseme.systems.settings import FastSettings

_UNTRAINED_THRESHOLD = 0.35
_AMPLE_WORDS = 300_000
_MOST_FOLDINGS = 4
"""A corpus short of ample is folded in several ways, each of which gives the trees new examples."""


def _foldings(sentences: Sequence[Sentence]) -> int:
    return min(max(_AMPLE_WORDS // sum(len(s.forms) for s in sentences), 1), _MOST_FOLDINGS)


def steps(sentences: Sequence[Sentence], settings: FastSettings) -> int:
    return _foldings(sentences) * settings.folds + trees.ROUNDS + 1


def train_scorer(
    sentences: Sequence[Sentence],
    vocabulary: Vocabulary,
    listed: ListedExpressions | None,
    columns: Sequence[str],
    settings: FastSettings,
    seed: int,
    step: Callable[[], None],
) -> tuple[Scorer, Score]:
    """The scorer and its cross-validated score."""
    parsed, names = bool(columns), has_names(sentences)
    senses = any(" " in classes for classes in vocabulary.classes.values())
    categories = sorted({mwe.category for s in sentences for mwe in s.mwes})
    design = Design(
        link_templates=templates.LINKS
        + templates.PARSED_LINKS * parsed
        + templates.SENSE_LINKS * senses,
        keys=SetKeys(
            templates.CANDIDATES
            + templates.PARSED_CANDIDATES * parsed
            + templates.SENSE_CANDIDATES * senses
            + templates.LISTED_CANDIDATES * bool(listed)
        ),
        category_keys=SetKeys(
            templates.CATEGORIES
            + templates.PARSED_CATEGORIES * parsed
            + templates.LISTED_CATEGORIES * bool(listed)
        ),
        listed=listed,
        gaps=widest_gaps(sentences, categories),
    )
    examples = []
    for folding in np.random.default_rng(seed).integers(2**31, size=_foldings(sentences)).tolist():
        folds = split(
            sentences,
            vocabulary,
            categories,
            count=settings.folds,
            parsed=parsed,
            names=names,
            seed=folding,
        )
        validation = CrossValidation(folds, design, folding, step)
        examples.append(validation.examples())
    groups = np.zeros(len(sentences), np.int64)
    for number, fold in enumerate(folds):
        groups[fold.sentences] = number
    forest, scores = trees.fit(examples, groups, settings, seed, step)
    gold = sum(len({mwe.words for mwe in sentence.mwes}) for sentence in sentences)
    threshold, score = best_threshold(
        examples[-1].places, examples[-1].labels, scores, gold, settings.wanted_precision
    )
    judged = validation.joined("judged")
    seen = validation.seen()
    counts = Counts.learn(validation.joined("keys")[:, judged], validation.joined("labels")[judged])
    weights = fit_categories(
        folds, validation.joined("gold_category_keys"), [None] * len(categories), seed
    )
    movable = movable_categories(categories, seen, counts)
    scorer = Scorer(
        columns=list(columns),
        names=names,
        linker=validation.link_trainer.fit(),
        least_link=validation.least_link,
        seen=seen,
        keys=design.keys,
        counts=counts,
        trees=forest,
        hopeless=trees.hopeless(forest, examples[-1].features) if forest else 0.0,
        threshold=threshold if forest else _UNTRAINED_THRESHOLD,
        categoriser=Categoriser(categories, design.category_keys, weights, movable),
    )
    step()
    return scorer, score


def widest_gaps(sentences: Sequence[Sentence], categories: Sequence[str]) -> Ints:
    """For each category, a gap that nearly all its MWEs stay well within."""
    gaps: dict[str, list[int]] = {category: [] for category in categories}
    for mwe in (mwe for sentence in sentences for mwe in sentence.mwes):
        gaps[mwe.category].append(mwe.gap)
    # The fewer the examples, the wider the margin.
    widest = [
        1.5 * np.quantile(g, 0.99) + 1 + 30 / len(g) ** 0.5 if g else 0 for g in gaps.values()
    ]
    return np.array(widest, np.int64)


def fit_categories(
    folds: Sequence[Fold], keys: Keys, starts: Sequence[NDArray[np.int8] | None], seed: int
) -> NDArray[np.int8]:
    """A linear model for each category against the rest, from any earlier weights."""
    truth = np.array([category for fold in folds for _, _, category in fold.annotations])
    weights = np.concatenate([fold.weights for fold in folds])
    slots, offsets = category_slots(keys), np.zeros(len(truth), np.float32)
    return np.array(
        [
            linear.fit(
                slots,
                truth == c,
                weights,
                offsets,
                bits=CATEGORY_BITS,
                epochs=10,
                seed=seed,
                start=start,
            )
            for c, start in enumerate(starts)
        ]
    )
