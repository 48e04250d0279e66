"""The examples that the trees learn from.

The step that makes it work: a sentence's lexicon, links and counts all come from the other folds,
so the trees meet unseen MWEs as often as they will in use.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Hashes, Ints, Keys, look_up
from phraseme.decoding import stack
from phraseme.systems.fast.features.sets import SetKeys
from phraseme.systems.fast.propose.listed import ListedExpressions
from phraseme.systems.fast.propose.proposals import match_listed, propose
from phraseme.systems.fast.propose.seen import SeenExpressions
from phraseme.systems.fast.score.counts import out_of_fold
from phraseme.systems.fast.score.inputs import assemble, plain_numbers
from phraseme.systems.fast.training.folds import Fold
from phraseme.systems.fast.training.links import LinkTrainer, blank_linker

_LINKS_PER_MWE = 10
_LINKS_PER_WORD = 0.1, 0.25
"""How many of the strongest links propose candidates: more is slower, and finds few more."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Design:
    """What is settled before anything is learnt."""

    link_templates: Sequence[str]
    keys: SetKeys
    category_keys: SetKeys
    listed: ListedExpressions | None
    gaps: Ints
    """By category, the widest gap to look across."""


@dataclass(frozen=True, slots=True)
class Examples:
    features: Floats
    labels: Flags
    places: Ints
    """Positions, as if the folds stood one after another."""
    sentences: Ints
    """Each example's sentence, by its place in the corpus."""


@dataclass(frozen=True, slots=True)
class _Described:
    """One fold's candidates, then the MWEs that were not proposed, which are only counted."""

    places: Ints
    sentences: Ints
    keys: Keys
    numbers: Floats
    labels: Flags
    proposed: Flags
    judged: Flags
    owed_to: Ints
    gold_category_keys: Keys


class CrossValidation:
    """One way of folding the corpus, with every fold's candidates."""

    def __init__(
        self, folds: Sequence[Fold], design: Design, seed: int, step: Callable[[], None]
    ) -> None:
        self.folds, self._design = folds, design
        self.link_trainer = LinkTrainer(folds, blank_linker(folds, design.link_templates), seed)
        links = []
        for number, fold in enumerate(folds):
            links.append(self.link_trainer.fit(without=number).link(fold.words))
            step()
        self.least_link = _least_link(folds, links)
        self._frequencies: Counter[int] = Counter()
        for fold in folds:
            self._frequencies.update(fold.words["lemma"].tolist() + fold.words["stem"].tolist())
        self._sole = _SoleFolds(folds)
        self._parts = list(map(self._describe, folds, links, strict=True))

    def seen(self, without: Fold | None = None) -> SeenExpressions:
        annotations = (a for fold in self.folds if fold is not without for a in fold.annotations)
        return SeenExpressions.learn(annotations, self._frequencies, self._design.gaps)

    def joined(self, name: str) -> NDArray[Any]:
        return np.concatenate([getattr(part, name) for part in self._parts], axis=-1)

    def examples(self) -> Examples:
        offsets = np.cumsum([0, *(len(fold.words) for fold in self.folds[:-1])])
        shifted = zip(self._parts, offsets, strict=True)
        places = stack([np.where(part.places < 0, -1, part.places + at) for part, at in shifted])
        owners = np.arange(len(self.folds)).repeat([len(part.labels) for part in self._parts])
        labels, judged, rows = map(self.joined, ("labels", "judged", "proposed"))
        counts = out_of_fold(self.joined("keys"), labels, judged, owners, self.joined("owed_to"))
        hits, occurrences = (count[:, rows] for count in counts)
        del counts
        numbers = self.joined("numbers")[:, rows]
        features = assemble(self._design.keys.names, hits, occurrences, numbers, places[rows])
        kept = rows & judged
        return Examples(
            features[judged[rows]], labels[kept], places[kept], self.joined("sentences")[kept]
        )

    def _describe(self, fold: Fold, links: Floats) -> _Described:
        design, seen = self._design, self.seen(without=fold)
        matches = match_listed(design.listed, fold.words)
        candidates = propose(fold.words, links, self.least_link, seen, matches)
        both, gold = candidates.including(fold.gold)
        terms = both.terms(fold.words, design.listed)
        labels = np.bincount(gold, minlength=len(both)) > 0
        judged = fold.judges(both.words, np.append(seen.categories, -1)[both.seen])
        entry = np.where(both.seen >= 0, terms.properties["lemmas"], terms.properties["stems"])
        return _Described(
            places=both.words,
            sentences=fold.sentences[fold.words.sentence[both.words[:, 0]]],
            keys=design.keys(fold.words, terms),
            numbers=plain_numbers(fold.words, links, both, terms),
            labels=labels,
            proposed=np.arange(len(both)) < len(candidates),
            judged=labels | judged,
            owed_to=np.where(labels | both.linked | (both.listed >= 0), -1, self._sole(entry)),
            gold_category_keys=design.category_keys(fold.words, terms[gold]),
        )


def _least_link(folds: Sequence[Fold], links: Sequence[Floats]) -> float:
    words, mwes = sum(len(f.words) for f in folds), sum(len(f.gold) for f in folds)
    wanted = int(np.clip(_LINKS_PER_MWE * mwes / words, *_LINKS_PER_WORD) * words) + 1
    strengths = np.concatenate([fold_links.ravel() for fold_links in links])
    return max(-12.0, float(np.partition(strengths, -wanted)[-wanted]))


class _SoleFolds:
    """For expressions that are annotated in one fold only, that fold."""

    def __init__(self, folds: Sequence[Fold]) -> None:
        homes: dict[int, int] = {}
        for number, fold in enumerate(folds):
            for key in {
                sum(view) % 2**64 for a in fold.annotations for view in (a.lemmas, a.stems)
            }:
                homes[key] = -1 if key in homes else number
        self._keys = np.array(sorted(homes), np.uint64)
        self._folds = np.array([*(homes[key] for key in sorted(homes)), -1])

    def __call__(self, keys: Hashes) -> Ints:
        return self._folds[look_up(self._keys, keys)]
