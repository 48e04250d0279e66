"""Training `fast`: for each language, a scorer for bare words and perhaps one for parsed text."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from phraseme.corpus import Sentence
from phraseme.errors import InputError
from phraseme.systems import Job, usual_columns
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.language import Language, has_columns
from phraseme.systems.fast.propose.listed import ListedExpressions
from phraseme.systems.fast.propose.seen import LONGEST
from phraseme.systems.fast.training.scorer import steps, train_scorer
from phraseme.systems.settings import FastSettings
from phraseme.text.words import Splitter

_COLUMNS = ("LEMMA", "UPOS", "HEAD", "DEPREL")


def train_language(
    job: Job, language: str, settings: FastSettings
) -> tuple[Language, dict[str, Any]]:
    sentences = job.train[language]
    if not any(len(mwe.words) <= LONGEST for s in sentences for mwe in s.mwes):
        raise InputError(f"the training data has no MWE of up to {LONGEST} words")
    columns = usual_columns(sentences, _COLUMNS)
    with_columns = [s for s in sentences if columns and has_columns(s, columns)]
    views: list[tuple[Sequence[Sentence], list[str]]] = [(sentences, [])]
    if any(sentence.mwes for sentence in with_columns):
        views.append((with_columns, columns))
    done, total = count(1), sum(steps(corpus, settings) for corpus, _ in views)

    def step() -> None:
        job.progress.advance(f"training {language}", next(done), total)

    vocabulary = Vocabulary.learn(sentences, language, job.word_classes)
    splitter = job.splitters.get(language) or Splitter(language=language)
    listed = ListedExpressions.build(job.lexicon, vocabulary, splitter) if job.lexicon else None
    results = [
        train_scorer(corpus, vocabulary, listed, used, settings, job.seed, step)
        for corpus, used in views
    ]
    job.progress.advance(f"training {language}", total, total)
    scores = {"method": "cross-validation", **results[-1][1].as_json()}
    if len(results) > 1:
        scores["words_only_f"] = results[0][1].f
    parsed = results[1][0] if len(results) > 1 else None
    return Language(vocabulary, results[0][0], parsed, listed), scores
