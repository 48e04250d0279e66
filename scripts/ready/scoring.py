"""Training the scorer of matches: trees for all languages, then each language's own weights."""

import sys
from collections.abc import Sequence
from dataclasses import replace

import lightgbm
import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import expit

from phraseme.boosting import read_trees
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.scorer import TEMPLATES, Literalness, MatchScorer, context_keys, tree_features
from scripts.ready.examples import Examples
from scripts.ready.lexicon import Lexicon

_TREE_WEIGHTS = {"labels": 1.0, "target": 0.6, "all": 0.1}
"""PARSEME's verbal corpora mark less than a dictionary lists, so the trees do not see them."""
_OWN_WEIGHTS = {"labels": 1.0, "target": 0.5, "all": 0.7, "verbal": 0.7, "treebank": 0.4}
_UNREVIEWED_WEIGHT = 0.5
_RISING = (
    "fit",
    "verdict",
    "translations",
    "letters",
    "tagged_idiom",
    "in_wiktionary",
    "attraction",
    "context_abstractness",
    "agreement",
)
_FALLING = (
    "gap",
    "inserted",
    "marks_in_gap",
    "conjunctions_in_gap",
    "verbs_in_gap",
    "inflected",
    "without_articles",
)
_CLASSES = ("category", "class_")
_TREES = 120
_PENALTIES = {"entry": 0.8, "category": 4.0}
LITERALNESS = Literalness(concrete=-8.0, slope=0.6, bias=1.0)
"""Chosen on MAGPIE's dev file, COLF-VID, MultiCoPIE and the everyday idioms together."""
_SMALLEST_WEIGHT = 0.03


def train_trees(languages: Sequence[tuple[Lexicon, list[Examples]]]) -> str:
    """Each example also comes without its entry's verdict, as most entries do."""
    features, labels, weights, entries = [], [], [], []
    for number, (lexicon, groups) in enumerate(languages):
        for group in (group for group in groups if group.source in _TREE_WEIGHTS):
            names = ["fit", *group.fit.features, *lexicon.evidence]
            own = tree_features(names, lexicon.evidence, group.fit, group.by_fit)
            unreviewed = np.where(np.array(names) == "verdict", -1, own)
            # An idiom's many uses in one corpus count as a few.
            uses = np.bincount(group.fit.entries)[group.fit.entries]
            weight = _TREE_WEIGHTS[group.source] / (
                uses**0.5 if group.source != "labels" else np.ones(len(uses))
            )
            features += own, unreviewed
            labels += group.labels, group.labels
            weights += weight, weight * _UNREVIEWED_WEIGHT
            entries += [group.fit.entries + number] * 2
    features, labels, weights, entries = map(np.concatenate, (features, labels, weights, entries))
    parameters = {
        "objective": "binary",
        "learning_rate": 0.09,
        "num_leaves": 24,
        "min_data_in_leaf": 60,
        "feature_fraction": 0.6,
        "lambda_l2": 10.0,
        "monotone_constraints": [(name in _RISING) - (name in _FALLING) for name in names],
        "max_bin": 63,
        "deterministic": True,
        "force_col_wise": True,
        "num_threads": 1,
        "verbosity": -1,
    }
    classes = [name for name in names if name.startswith(_CLASSES)]
    data = lightgbm.Dataset(
        features, labels, weight=weights, feature_name=names, categorical_feature=classes
    )
    print(f"training the trees on {len(labels) // 2:,} matches", file=sys.stderr)
    return lightgbm.train(parameters, data, _TREES).model_to_string()


def scored(lexicon: Lexicon, groups: Sequence[Examples], trees: str) -> Dictionary:
    """The dictionary without its struck entries, with the weights that correct the trees."""
    forest, evidence, kept = read_trees(trees), lexicon.evidence, lexicon.kept
    keys, offsets, labels, weights = [np.zeros((len(TEMPLATES), 0), np.uint64)], [[]], [[]], [[]]
    for group in groups:
        if group.source in _OWN_WEIGHTS and (rows := group.fit.entries < kept).any():
            fit = group.fit[rows]
            features = tree_features(forest.feature_name(), evidence, fit, group.by_fit[rows])
            keys.append(context_keys(TEMPLATES, evidence, fit))
            offsets.append(forest.predict(features, raw_score=True, num_threads=1))
            labels.append(group.labels[rows])
            weights.append(np.full(len(fit), _OWN_WEIGHTS[group.source]))
    distinct, learnt = _regress(np.hstack(keys), *map(np.concatenate, (offsets, labels, weights)))
    useful = abs(learnt) >= _SMALLEST_WEIGHT
    scorer = MatchScorer(
        evidence={name: column[:kept] for name, column in evidence.items()},
        trees=forest,
        templates=TEMPLATES,
        literalness=LITERALNESS,
        keys=distinct[useful],
        weights=np.append(learnt[useful], 0).astype(np.float32),
    )
    return replace(_first_entries(lexicon.dictionary, kept), scorer=scorer)


def _regress(keys, offsets, labels, weights):
    """Logistic regression on (templates, examples), on top of the trees' logits."""
    distinct, first, ids = np.unique(keys, return_index=True, return_inverse=True)
    if not len(distinct):
        return distinct, np.zeros(0)
    rows = np.tile(np.arange(keys.shape[1]), len(keys))
    table = csr_array((np.ones(keys.size), (rows, ids.ravel())))
    penalty = np.array([_PENALTIES[t.split()[0]] * (1 + 2 * (" " in t)) for t in TEMPLATES])[
        first // keys.shape[1]
    ]

    def loss(learnt):
        logits = offsets + table @ learnt
        value = weights @ (np.logaddexp(0, logits) - labels * logits) + penalty @ learnt**2 / 2
        return value, table.T @ (weights * (expit(logits) - labels)) + penalty * learnt

    found = minimize(
        loss,
        np.zeros(len(distinct)),
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": 40, "maxcor": 5},
    )
    return distinct, found.x


def _first_entries(dictionary: Dictionary, count: int) -> Dictionary:
    index = dictionary.index
    patterns = index.entry < count
    steps, arrays = patterns.repeat(index.size), index.arrays()
    by_pattern = ("entry", "size", "without_articles")
    arrays |= {
        n: a[patterns if n in by_pattern else steps] for n, a in arrays.items() if n != "vocabulary"
    }
    columns = dictionary.headwords, dictionary.categories, dictionary.meanings
    return Dictionary(*(column[:count] for column in columns), index.from_arrays(arrays))
