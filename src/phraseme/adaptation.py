"""Going on from a ready or saved model, with a few more annotated sentences."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from phraseme.corpus import Sentence
from phraseme.decoding import FLOOR, Candidates, rows_of
from phraseme.evaluation.evaluation import evaluate
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.headwords.learning import learn_headwords
from phraseme.lexicon.morphology import Morphology
from phraseme.lexicon.parts import Analyser
from phraseme.lexicon.scorer import context_keys
from phraseme.models.storage import Model
from phraseme.systems import Corpora, Job
from phraseme.systems.fast.score.corrections import Corrections
from phraseme.systems.fast.training.linear import correct
from phraseme.systems.scope import Judged, scope_of
from phraseme.tagger import Options, Tagger

_FOLDS = 4


def from_base(base: Model, job: Job) -> Model:
    """The adapted model, scored by cross-validation in the languages that have no dev data."""
    scores = dict(base.card.scores)
    for language in sorted(job.train.keys() - job.dev.keys()):
        scores[language] = _cross_validate(base, language, job)
    model = adapt(base, job.train, job.seed)
    return replace(model, card=replace(model.card, scores=scores))


def adapt(base: Model, corpora: Corpora, seed: int) -> Model:
    """The base's splitters stay as they are, and so do the entries and headwords that it has."""
    headwords, dictionaries = dict(base.headwords), dict(base.dictionaries)
    for language, sentences in corpora.items():
        old, morphology = headwords[language], base.morphology(language)
        new = learn_headwords(sentences, base.splitters[language], {}, morphology)
        entries, verbs = {**new.entries, **old.entries}, {**new.verbs, **old.verbs}
        headwords[language] = replace(old, entries=entries, verbs=verbs)
        if language in dictionaries:
            dictionaries[language] = _corrected(dictionaries[language], sentences, morphology, seed)
    system = base.system.adapted(corpora, seed)
    counts = Counter(base.card.categories)
    counts.update(m.category for corpus in corpora.values() for s in corpus for m in s.mwes)
    card = replace(
        base.card, categories=dict(counts.most_common()), seed=seed, files={}, has_corpus=True
    )
    return replace(base, card=card, system=system, headwords=headwords, dictionaries=dictionaries)


def _corrected(
    dictionary: Dictionary, sentences: Sequence[Sentence], morphology: Morphology, seed: int
) -> Dictionary:
    """Each entry that matches here is trusted more, or less, in such contexts."""
    if (scorer := dictionary.scorer) is None:
        return dictionary
    lengths = [len(sentence.forms) for sentence in sentences]
    gold = Candidates.from_mwes([sentence.mwes for sentence in sentences], lengths).words
    judged, scopes = Judged.of(sentences), [*map(scope_of, sentences)]
    templates = [template for template in scorer.templates if template.startswith("entry")]
    examples = []
    for fit, scores in dictionary.match(Analyser(morphology)(sentences), morphology.profile, FLOOR):
        labels, owners = (
            rows_of(fit.words, gold) >= 0,
            np.cumsum(lengths).searchsorted(fit.words.max(1), "right"),
        )
        marked = [
            (scope := scopes[owner]) is None or scope.marks(dictionary.categories[entry])
            for owner, entry in zip(owners, fit.entries, strict=True)
        ]
        rows = labels | (judged(fit.words) & np.array(marked, np.bool_))
        keys = context_keys(templates, scorer.evidence, fit).T
        examples.append((keys[rows], labels[rows], scores[rows]))
    if not any(len(labels) for _, labels, _ in examples):
        return dictionary
    keys, labels, chances = map(np.concatenate, zip(*examples, strict=True))
    learnt = correct(Corrections(scorer.keys, scorer.weights), keys.T, labels, chances, seed)
    return replace(dictionary, scorer=replace(scorer, keys=learnt.keys, weights=learnt.weights))


def _cross_validate(base: Model, language: str, job: Job) -> dict[str, Any]:
    """The score of the adapted model on the new sentences, beside the base's own F there."""
    sentences = job.train[language]
    cuts = [len(sentences) * fold // _FOLDS for fold in range(_FOLDS + 1)]
    tagged: list[Sentence] = []
    for fold in range(_FOLDS):
        start, end = cuts[fold : fold + 2]
        rest = [*sentences[:start], *sentences[end:]]
        model = adapt(base, {language: rest}, job.seed) if any(s.mwes for s in rest) else base
        tagged += Tagger(model, Options(language)).tag(sentences[start:end])
        job.progress.advance(f"training {language}", fold + 1, _FOLDS)
    before = evaluate(sentences, Tagger(base, Options(language)).tag(sentences))
    score = evaluate(sentences, tagged).mwe
    return {"method": "cross-validation on the new data", **score.as_json(), "base_f": before.mwe.f}
