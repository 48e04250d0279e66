"""The chance that a match is a use of its entry, and not literal or an accident.

``logit = trees(entry's evidence, fit) + Σ weight(key)``. The trees are shared by all languages and
know no word, so they also judge entries that training never met. The keys name an entry or a
category together with one thing about its context; their weights are the language's own.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import (
    Arrays,
    Floats,
    Hashes,
    Ints,
    clipped,
    hash_text,
    look_up,
    mix,
    nested,
    pack_text,
    section,
    sigmoid,
    unpack_text,
)
from phraseme.boosting import Forest, read_trees
from phraseme.lexicon.fit import Fit

TEMPLATES = (
    "entry",
    "entry before",
    "entry after",
    "entry class_before",
    "entry class_after",
    "entry own",
    "entry apart",
    "entry apart second",
    "category before",
    "category after",
    "category own",
    "category particle class_after",
    "category agreement clitic_offset clitic_glued",
    "entry agreement",
    "category",
    "category apart class_before_verb class_of_verb",
    "category apart class_after_first class_before_last",
)
"""To try an idea, add a line. A term is a name in `Fit`, ``entry``, ``category`` or ``apart``."""

HOPELESS_FIT = 0.05

Evidence = Mapping[str, NDArray[np.int8]]
"""What is known of each entry before any match, by name: its sources, its length, its rarity."""


def tree_features(names: Sequence[str], evidence: Evidence, fit: Fit, by_fit: Floats) -> Floats:
    """(matches, features)."""
    own = fit.features | {"fit": by_fit}
    columns = [own[name] if name in own else evidence[name][fit.entries] for name in names]
    return np.array(columns, np.float32).T


@cache
def _schedule(templates: tuple[str, ...]) -> tuple[list[str], Hashes, list[Ints]]:
    """The terms' names; each template's salt; and for the first terms, the second and so on,
    the templates that have one and which it is."""
    parsed = [template.split() for template in templates]
    names = sorted({name for terms in parsed for name in terms})
    rounds = [
        np.array([(row, names.index(own[k])) for row, own in enumerate(parsed) if k < len(own)]).T
        for k in range(max(map(len, parsed)))
    ]
    return names, np.array([*map(hash_text, templates)], np.uint64)[:, None], rounds


def context_keys(templates: Sequence[str], evidence: Evidence, fit: Fit) -> Hashes:
    """(templates, matches)."""
    terms = fit.features | fit.forms | {"entry": fit.entries, "apart": fit.features["gap"] > 0}
    terms["category"] = evidence["category"][fit.entries]
    names, salts, rounds = _schedule(tuple(templates))
    values = np.array([terms[name] for name in names], np.int64).view(np.uint64)
    keys = salts.repeat(len(fit), 1)
    for rows, picks in rounds:
        keys[rows] = mix(keys.take(rows, 0) + values.take(picks, 0))
    return keys >> np.uint64(32)


class Literalness(NamedTuple):
    """An idiom of concrete words, among other concrete words, is likely to be meant literally.

    However surely the words are the idiom's, that chance remains, so it is a factor of its own.
    """

    concrete: float
    """The abstractness from which an idiom's words have a full literal reading."""
    slope: float
    bias: float

    def __call__(self, logits: NDArray[Any], fit: Fit, is_figurative: NDArray[np.int8]) -> Floats:
        risk = is_figurative * clipped(fit.features["own_abstractness"] / self.concrete, 0, 1)
        literal = sigmoid(-self.slope * fit.features["context_abstractness"] - self.bias)
        # The trees have allowed for some literal uses already.
        return np.asarray(sigmoid(logits + risk) * (1 - risk * literal), np.float32)


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchScorer:
    evidence: Evidence
    trees: Forest
    literalness: Literalness
    templates: Sequence[str]
    keys: Hashes
    """Sorted."""
    weights: Floats
    """Of each key, then a 0 for all others."""

    def __call__(self, fit: Fit, by_fit: Floats) -> Floats:
        scores, rows = np.zeros(len(fit), np.float32), by_fit >= HOPELESS_FIT
        if rows.any():
            fit = fit[rows]
            features = tree_features(self.trees.feature_name(), self.evidence, fit, by_fit[rows])
            keys = context_keys(self.templates, self.evidence, fit)
            weights = self.weights[look_up(self.keys, keys.ravel())].reshape(keys.shape)
            logits = self.trees.predict(features, raw_score=True)
            is_figurative = self.evidence["is_figurative"][fit.entries]
            scores[rows] = self.literalness(logits + weights.sum(0), fit, is_figurative)
        return scores

    def arrays(self) -> dict[str, Any]:
        return nested("evidence", self.evidence) | {
            "trees": pack_text(self.trees.model_to_string()),
            "literalness": np.array(self.literalness),
            "templates": pack_text("\n".join(self.templates)),
            "keys": self.keys.astype(np.uint32),
            "weights": self.weights.astype(np.float16),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> MatchScorer:
        return cls(
            evidence=section("evidence", arrays),
            trees=read_trees(unpack_text(arrays["trees"])),
            literalness=Literalness(*arrays["literalness"].tolist()),
            templates=unpack_text(arrays["templates"]).split("\n"),
            keys=arrays["keys"].astype(np.uint64),
            weights=arrays["weights"].astype(np.float32),
        )
