"""Training both halves of `accurate`, and joining them on sentences that neither has seen."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

import numpy as np

from phraseme.corpus import Sentence
from phraseme.systems import Job, Trained, fast
from phraseme.systems.accurate import Accurate
from phraseme.systems.accurate.join import gather, learn_join
from phraseme.systems.accurate.links import Links
from phraseme.systems.accurate.runtime.saved import SavedLinks
from phraseme.systems.accurate.training import export
from phraseme.systems.accurate.training.links import learn, prepare, revise
from phraseme.systems.neural.precision import mixed_on_cpu
from phraseme.systems.settings import AccurateSettings, FastSettings

_HELD_SHARE = 0.2
_AMPLE_MWES = 300
_FEWEST_MWES = 20
_STRETCHES = 4


def hold_out(corpus: Sequence[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """The sentences to learn from first, and the others, in stretches that keep documents apart.

    None are held out of a tiny corpus, whose join then has the usual weights.
    """
    before = np.cumsum([0] + [len(sentence.mwes) for sentence in corpus])
    total = before[-1]
    share = min(_HELD_SHARE, _AMPLE_MWES / total) * (total >= _FEWEST_MWES)
    held = abs(before[:-1] * _STRETCHES / total % 1 - 0.5) < share / 2
    parts: tuple[list[Sentence], list[Sentence]] = [], []
    for sentence, side in zip(corpus, held.tolist(), strict=True):
        parts[side].append(sentence)
    return parts


def train(job: Job, settings: AccurateSettings) -> Trained:
    """A language without dev data lends training data to the join, and learns from it after."""
    parts = {lang: hold_out(corpus) for lang, corpus in job.train.items() if lang not in job.dev}
    held = {language: own for language, (_, own) in parts.items() if own}
    rest = {**job.train, **{language: parts[language][0] for language in held}}
    first = replace(job, train=rest, dev={**job.dev, **held})

    network = prepare(job, settings)
    trees = _trees(first)
    learn(network, first)
    joins, scores = {}, {}
    for language in job.train:
        gold = first.dev.get(language, [])
        with mixed_on_cpu():
            links = Links.read(gold, language, network.inventory, network.read)
        scorer = trees.languages[language].scorer_for((gold or rest[language])[0])
        pool = gather(gold, language, links, trees)
        joins[language], score = learn_join(pool, gold, scorer.threshold)
        if gold:
            scores[language] = {"method": "held-out training data", **score.as_json()}
    if held:
        revise(network, first, held)
        trees = _trees(job)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        export.save(network, Path(folder))
        saved = SavedLinks(Path(folder))
    return Trained(Accurate(trees, saved, joins, network.metrics), scores)


def _trees(job: Job) -> fast.Fast:
    return cast(fast.Fast, fast.train(job, FastSettings()).system)
