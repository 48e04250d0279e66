"""Training one scorer.

The step that makes it work: a sentence's lexicon, links and counts all come from the other folds,
so the trees meet unseen MWEs as often as they will in use.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.categories import is_verbal
from phraseme.corpus import Sentence
from phraseme.scoring.measures import Score
from phraseme.systems.fast import folds as folding
from phraseme.systems.fast import linear, templates, trees
from phraseme.systems.fast.arrays import Flags, Floats, Hashes, Ints, Keys, look_up
from phraseme.systems.fast.candidates import Candidates, Known, identify, propose, stack
from phraseme.systems.fast.counts import Counts, out_of_fold
from phraseme.systems.fast.features import SetKeys, outline, plain_numbers
from phraseme.systems.fast.folds import Fold
from phraseme.systems.fast.link_training import LinkTrainer
from phraseme.systems.fast.listing import Listing
from phraseme.systems.fast.scorer import CATEGORY_BITS, Scorer, assemble, category_slots
from phraseme.systems.fast.vocabulary import Vocabulary
from phraseme.systems.settings import FastSettings

_LINKS_PER_MWE = 10
_LINKS_PER_WORD = 0.1, 0.25
"""How many of the strongest links propose candidates: more is slower, and finds a few more."""


@dataclass(frozen=True, slots=True)
class _Examples:
    """One fold's candidates, followed by the MWEs that were not proposed, which are only counted."""

    places: Ints
    keys: Keys
    numbers: Floats
    labels: Flags
    proposed: Flags
    judged: Flags
    owed_to: Ints
    gold_category_keys: Keys


def steps(settings: FastSettings) -> int:
    return settings.folds + trees.ROUNDS + 2


def train_scorer(
    sentences: Sequence[Sentence],
    vocabulary: Vocabulary,
    listed: Listing | None,
    columns: Sequence[str],
    settings: FastSettings,
    seed: int,
    step: Callable[[], None],
) -> tuple[Scorer, Score]:
    """The scorer and its cross-validated score."""
    parsed, names = bool(columns), folding.has_names(sentences)
    categories = sorted({mwe.category for s in sentences for mwe in s.mwes})
    folds = folding.split(
        sentences, vocabulary, categories, count=settings.folds, parsed=parsed, names=names, seed=seed
    )
    senses = any(" " in classes for classes in vocabulary.classes.values())
    link_names = templates.LINKS + templates.PARSED_LINKS * parsed + templates.SENSE_LINKS * senses
    link_trainer = LinkTrainer(folds, link_names, seed)
    links = []
    for number, fold in enumerate(folds):
        links.append(link_trainer.fit(without=number).link(fold.words))
        step()
    least_link = _least_link(folds, links)

    frequencies: Counter[int] = Counter()
    for fold in folds:
        frequencies.update(fold.words["lemma"].tolist() + fold.words["stem"].tolist())
    keys = SetKeys(
        templates.CANDIDATES
        + templates.PARSED_CANDIDATES * parsed
        + templates.SENSE_CANDIDATES * senses
        + templates.LISTED_CANDIDATES * (listed is not None)
    )
    category_keys = SetKeys(templates.CATEGORIES + templates.PARSED_CATEGORIES * parsed)
    gaps = _widest_gaps(sentences, categories)
    verbal = np.array([*map(is_verbal, categories)])
    examples, sole = [], _SoleFolds(folds)
    for number, fold in enumerate(folds):
        known = Known.learn((a for f in folds if f is not fold for a in f.annotations), frequencies, gaps)
        candidates = propose(fold.words, links[number], least_link, known, listed)
        not_verbal = np.append(~verbal[known.categories], False)[candidates.known]
        examples.append(
            _describe(fold, links[number], candidates, not_verbal, listed, keys, category_keys, sole)
        )
    step()

    def joined(name: str) -> Any:
        return np.concatenate([getattr(part, name) for part in examples], axis=-1)

    offsets = np.cumsum([0, *(len(fold.words) for fold in folds)])
    places = stack([np.where(e.places < 0, -1, e.places + o) for e, o in zip(examples, offsets, strict=False)])
    owners = np.arange(len(folds)).repeat([len(part.labels) for part in examples])
    all_keys, labels, judged, rows = map(joined, ("keys", "labels", "judged", "proposed"))
    hits, occurrences = out_of_fold(all_keys, labels, judged, owners, joined("owed_to"))
    features = assemble(keys.names, hits[:, rows], occurrences[:, rows], joined("numbers")[:, rows], places[rows])
    del hits, occurrences
    features, rows = features[judged[rows]], rows & judged
    forest, scores = trees.fit(features, labels[rows], owners[rows], settings, seed, step)
    gold = sum(len({mwe.words for mwe in sentence.mwes}) for sentence in sentences)
    threshold, score = trees.best_threshold(places[rows], scores, labels[rows], gold, settings.min_precision)
    DEBUG.update(n=rows.sum()/offsets[-1], recall=labels[rows].sum()/gold, places=places[rows], scores=scores, labels=labels[rows], gold=gold, features=features, owners=owners[rows])
    scorer = Scorer(
        columns=list(columns),
        names=names,
        linker=link_trainer.fit(),
        least_link=least_link,
        known=Known.learn((a for fold in folds for a in fold.annotations), frequencies, gaps),
        keys=keys,
        counts=Counts.learn(all_keys[:, judged], labels[judged]),
        trees=forest,
        hopeless=trees.hopeless(forest, features) if forest else 0.0,
        threshold=threshold if forest else 0.3,
        categories=categories,
        category_keys=category_keys,
        category_weights=_fit_categories(folds, joined("gold_category_keys"), len(categories), seed),
    )
    step()
    return scorer, score

DEBUG={}

def _widest_gaps(sentences: Sequence[Sentence], categories: Sequence[str]) -> Ints:
    """For each category, a gap that nearly all its MWEs stay well within."""
    gaps: dict[str, list[int]] = {category: [] for category in categories}
    for mwe in (mwe for sentence in sentences for mwe in sentence.mwes):
        gaps[mwe.category].append(mwe.gap)
    # The fewer the examples, the wider the margin.
    return np.array([int(1.5 * np.quantile(g, 0.99) + 1 + 30 / len(g) ** 0.5) for g in gaps.values()])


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
            for key in {sum(view) % 2**64 for a in fold.annotations for view in a[:2]}:
                homes[key] = -1 if key in homes else number
        self._keys = np.array(sorted(homes), np.uint64)
        self._folds = np.array([*(homes[key] for key in sorted(homes)), -1])

    def __call__(self, keys: Hashes) -> Ints:
        return self._folds[look_up(self._keys, keys)]


def _describe(
    fold: Fold,
    links: Floats,
    candidates: Candidates,
    not_verbal: Flags,
    listed: Listing | None,
    keys: SetKeys,
    category_keys: SetKeys,
    sole: _SoleFolds,
) -> _Examples:
    gold = identify(fold.gold)
    missed = fold.gold[~np.isin(gold, identify(candidates.words))]
    both = candidates + Candidates.bare(missed)
    shape = outline(fold.words, both, listed)
    identities = identify(both.words)
    labels = np.isin(identities, gold)
    order = identities.argsort()
    gold_rows = order[identities[order].searchsorted(gold)]
    unjudged = fold.unjudged(both.words)
    unjudged[: len(candidates)] |= not_verbal & fold.verbal_only[candidates.words[:, 0]]
    entry = np.where(both.known >= 0, shape.properties["lemmas"], shape.properties["stems"])
    return _Examples(
        places=both.words,
        keys=keys(fold.words, shape),
        numbers=plain_numbers(fold.words, links, both, shape),
        labels=labels,
        proposed=np.arange(len(both)) < len(candidates),
        judged=labels | ~unjudged,
        owed_to=np.where(labels | both.linked | (both.listed >= 0), -1, sole(entry)),
        gold_category_keys=category_keys(fold.words, shape[gold_rows]),
    )


def _fit_categories(folds: Sequence[Fold], keys: Keys, count: int, seed: int) -> NDArray[np.int8]:
    """One linear model for each category against the rest."""
    truth = np.array([category for fold in folds for _, _, category in fold.annotations])
    weights = np.concatenate([fold.weights for fold in folds])
    slots, offsets = category_slots(keys), np.zeros(len(truth), np.float32)
    return np.array(
        [
            linear.fit(slots, truth == c, weights, offsets, bits=CATEGORY_BITS, epochs=10, seed=seed)
            for c in range(count)
        ]
    )
