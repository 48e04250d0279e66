"""One trained pipeline, for parsed or for bare words: link, propose, score, categorise."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from phraseme.arrays import (
    Arrays,
    Flags,
    Floats,
    Ints,
    Keys,
    nested,
    pack_text,
    rows_where,
    section,
    sigmoid,
    unpack_text,
)
from phraseme.boosting import Forest, read_trees
from phraseme.corpus import Sentence
from phraseme.decoding import EMPTY, FLOOR, Candidates
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.links import Linker, PairKeys
from phraseme.systems.fast.features.sets import SetKeys
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import arrange
from phraseme.systems.fast.propose.listed import ListedExpressions
from phraseme.systems.fast.propose.proposals import match_listed, propose
from phraseme.systems.fast.propose.seen import SeenExpressions
from phraseme.systems.fast.score.corrections import NONE, Corrections, log_odds
from phraseme.systems.fast.score.counts import Counts
from phraseme.systems.fast.score.inputs import ROUGH_CHANCE, Numbers, assemble, plain_numbers
from phraseme.systems.fast.score.naming import Categoriser, movable_categories
from phraseme.systems.fast.score.spelling import spell

EARLY_TREES = 12
LOW_SCORE = 0.15


@dataclass(frozen=True, slots=True, kw_only=True)
class Scorer:
    columns: Sequence[str]
    """The CoNLL-U columns that a sentence must have; none for bare words."""
    names: bool
    linker: Linker
    least_link: float
    seen: SeenExpressions
    keys: SetKeys
    counts: Counts
    trees: Forest | None
    """None if the corpus was too small to learn from; the rough chance then serves."""
    hopeless: float
    """The score after the early trees below which a candidate skips the others."""
    threshold: float
    categoriser: Categoriser
    corrections: Corrections = NONE

    def candidates(
        self,
        sentences: Sequence[Sentence],
        offsets: Ints,
        vocabulary: Vocabulary,
        listed: ListedExpressions | None,
        min_score: float | None,
    ) -> Candidates:
        """``offsets`` are the positions that the sentences' first words have in the result."""
        words = arrange(sentences, vocabulary, parsed=bool(self.columns), names=self.names)
        links = self.linker.link(words)
        matches = match_listed(listed, words)
        proposals = propose(words, links, self.least_link, self.seen, matches)
        if not len(proposals):
            return EMPTY
        terms = proposals.terms(words, listed)
        numbers = plain_numbers(words, links, proposals, terms)
        least = self.threshold if min_score is None else min_score
        scores = self.score(self.keys(words, terms), numbers, proposals.words, least)
        rows = rows_where((scores >= min(FLOOR, least)) | (proposals.seen >= 0))
        if not len(rows):
            return EMPTY
        kept = proposals[rows]
        verdict = self.categoriser(words, kept, terms[rows], self.seen)
        seen, scores = (kept.seen >= 0) & ~verdict.mistaken, scores[rows]
        categories = self.categoriser.labels[verdict.categories]
        lemmas = np.full(len(rows), "", object)
        if listed and kept.listed_fit.any():
            lemmas = spell(kept.words, verdict, matches, listed, words, vocabulary)
        if verdict.mistaken.any():
            # Its counts were another expression's. The linker, which knows the order, must agree.
            borrowed = verdict.mistaken & ~kept.seen_in_order & (lemmas == "")
            linked = sigmoid(Numbers(*numbers).weakest_link[rows])
            scores = np.where(borrowed, np.minimum(scores, linked), scores)
        shifts = (offsets - words.starts)[words.sentence[kept.words[:, :1]]]
        return Candidates(
            words=np.where(kept.words < 0, -1, kept.words + shifts),
            scores=scores,
            thresholds=np.full(len(rows), self.threshold, np.float32),
            seen=seen,
            categories=categories,
            lemmas=lemmas,
            settled=np.zeros(len(rows), np.bool_),
        )

    def score(self, keys: Keys, numbers: Floats, sets: Ints, least: float = 0) -> Floats:
        """A set that cannot reach ``least`` may get 0."""
        features = assemble(self.keys.names, *self.counts(keys), numbers, sets)
        if not len(self.corrections.keys):
            return self._predict(features, least >= LOW_SCORE)
        shifts = self.corrections(self.own_keys(keys))
        scores = self._predict(features, (shifts <= 0) & (least >= LOW_SCORE))
        return np.where(shifts == 0, scores, sigmoid(log_odds(scores) + shifts))

    def own_keys(self, keys: Keys) -> Keys:
        """Those of the templates that name the expression itself."""
        return keys[[name.startswith(templates.ENTRY) for name in self.keys.names]]

    def _predict(self, features: Floats, may_skip: bool | Flags) -> Floats:
        if self.trees is None:
            return features[:, ROUGH_CHANCE]
        scores = np.zeros(len(features), np.float32)
        hopeful = predict(self.trees, features, EARLY_TREES) >= np.float32(self.hopeless) * may_skip
        if hopeful.any():
            scores[hopeful] = predict(self.trees, features[hopeful])
        return scores

    def arrays(self) -> dict[str, Any]:
        header = {
            "columns": self.columns,
            "names": self.names,
            "least_link": self.least_link,
            "hopeless": self.hopeless,
            "threshold": self.threshold,
            "categories": self.categoriser.names,
            "templates": self.keys.names,
            "category_templates": self.categoriser.keys.names,
            "link_templates": self.linker.keys.names,
            "reach": self.linker.keys.reach,
            "bias": self.linker.bias,
            "singles": self.linker.singles,
        }
        return {
            "json": pack_text(orjson.dumps(header).decode()),
            "links": self.linker.weights,
            "trees": pack_text(self.trees.model_to_string() if self.trees else ""),
            "category_weights": self.categoriser.weights,
            "corrections.keys": self.corrections.keys,
            "corrections.weights": self.corrections.weights,
            **nested("known", self.seen.arrays()),
            **nested("counts", self.counts.arrays()),
        }

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Scorer:
        saved, trees = orjson.loads(arrays["json"].tobytes()), unpack_text(arrays["trees"])
        pair_keys = PairKeys(saved["link_templates"], saved["reach"])
        seen = SeenExpressions.from_arrays(section("known", arrays))
        counts = Counts.from_arrays(section("counts", arrays))
        categoriser = Categoriser(
            saved["categories"],
            SetKeys(saved["category_templates"]),
            arrays["category_weights"],
            movable_categories(saved["categories"], seen, counts),
        )
        return cls(
            columns=saved["columns"],
            names=saved["names"],
            linker=Linker(pair_keys, arrays["links"], saved["bias"], saved["singles"]),
            least_link=saved["least_link"],
            seen=seen,
            keys=SetKeys(saved["templates"]),
            counts=counts,
            trees=read_trees(trees) if trees else None,
            hopeless=saved["hopeless"],
            threshold=saved["threshold"],
            categoriser=categoriser,
            corrections=Corrections(**own) if (own := section("corrections", arrays)) else NONE,
        )


def predict(trees: Forest, features: Floats, first: int | None = None) -> Floats:
    return np.asarray(trees.predict(features, num_iteration=first), np.float32)
