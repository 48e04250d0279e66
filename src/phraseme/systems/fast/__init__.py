"""`fast`: propose sets of words, score them with boosted trees, and choose the best."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from phraseme.arrays import Arrays, nested, section
from phraseme.corpus import Sentence
from phraseme.decoding import Candidates
from phraseme.errors import InputError
from phraseme.lexicon.entries import Entry
from phraseme.systems import Job, System, Trained, usual_columns
from phraseme.systems.fast import training
from phraseme.systems.fast.candidates import LONGEST
from phraseme.systems.fast.listing import Listing
from phraseme.systems.fast.scorer import Scorer
from phraseme.systems.fast.vocabulary import Vocabulary
from phraseme.systems.fast.wanted import Wanted
from phraseme.systems.settings import FastSettings
from phraseme.text.words import Splitter

_COLUMNS = ("LEMMA", "UPOS", "HEAD", "DEPREL")
_BATCH_WORDS = 20_000


@dataclass(frozen=True, slots=True)
class Language:
    """All that is learnt for one language."""

    vocabulary: Vocabulary
    words_only: Scorer
    parsed: Scorer | None
    listed: Listing | None
    wanted: Wanted | None = None
    """The user's list, which is not saved."""

    def scorer_for(self, sentence: Sentence) -> Scorer:
        if self.parsed and _has(sentence, self.parsed.columns):
            return self.parsed
        return self.words_only

    def arrays(self) -> dict[str, Any]:
        arrays: dict[str, Any] = {}
        for name in ("vocabulary", "words_only", "parsed", "listed"):
            if part := getattr(self, name):
                arrays |= nested(name, part.arrays())
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> "Language":
        parsed, listed = section("parsed", arrays), section("listed", arrays)
        return cls(
            Vocabulary.from_arrays(section("vocabulary", arrays), language),
            Scorer.from_arrays(section("words_only", arrays)),
            Scorer.from_arrays(parsed) if parsed else None,
            Listing.from_arrays(listed) if listed else None,
        )


@dataclass(frozen=True, slots=True)
class Fast(System):
    languages: Mapping[str, Language]

    takes_lexicon = True
    uses_lemmas = True

    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        model = self.languages[language]
        offsets = np.cumsum([0, *(len(sentence.forms) for sentence in sentences)])
        parts = []
        for scorer, rows in _batches(sentences, model):
            batch = [sentences[row] for row in rows]
            lists = model.listed, model.wanted
            parts.append(
                scorer.candidates(batch, offsets[rows], model.vocabulary, *lists, min_score)
            )
        return Candidates.concatenate(parts)

    def with_lexicon(
        self,
        entries: Sequence[Entry],
        splitter: Splitter,
        has_verb: Callable[[Sequence[str]], bool],
    ) -> "Fast":
        model = self.languages[splitter.language]
        wanted = Wanted.build(entries, model.vocabulary, splitter, has_verb)
        return Fast(
            {
                **self.languages,
                splitter.language: replace(model, wanted=wanted if wanted.listing else None),
            }
        )

    def save(self, folder: Path) -> None:
        for language, model in self.languages.items():
            np.savez_compressed(folder / f"{language}.npz", **model.arrays())

    @classmethod
    def load(cls, folder: Path, settings: Any, languages: Sequence[str], version: int) -> "Fast":
        models = {}
        for language in languages:
            with np.load(folder / f"{language}.npz", allow_pickle=False) as arrays:
                models[language] = Language.from_arrays(arrays, language)
        return cls(models)


def _has(sentence: Sentence, columns: Sequence[str]) -> bool:
    return all(map(sentence.column, columns))


def _batches(sentences: Sequence[Sentence], model: Language) -> Iterator[tuple[Scorer, list[int]]]:
    """Rows that share a scorer, in batches that bound the size of its arrays."""
    waiting: dict[bool, tuple[Scorer, list[int]]] = {}
    words = 0
    for row, sentence in enumerate(sentences):
        scorer = model.scorer_for(sentence)
        waiting.setdefault(scorer is model.parsed, (scorer, []))[1].append(row)
        words += len(sentence.forms)
        if words >= _BATCH_WORDS:
            yield from waiting.values()
            waiting, words = {}, 0
    yield from waiting.values()


def _train_language(
    job: Job, language: str, settings: FastSettings
) -> tuple[Language, dict[str, Any]]:
    sentences = job.train[language]
    if not any(len(mwe.words) <= LONGEST for s in sentences for mwe in s.mwes):
        raise InputError(f"the training data has no MWE of up to {LONGEST} words")
    columns = usual_columns(sentences, _COLUMNS)
    with_columns = [s for s in sentences if columns and _has(s, columns)]
    views: list[tuple[Sequence[Sentence], list[str]]] = [(sentences, [])]
    if any(sentence.mwes for sentence in with_columns):
        views.append((with_columns, columns))
    done, total = count(1), sum(training.steps(corpus, settings) for corpus, _ in views)

    def step() -> None:
        job.progress.advance(f"training {language}", next(done), total)

    vocabulary = Vocabulary.learn(sentences, language, job.word_classes)
    splitter = job.splitters.get(language) or Splitter(language=language)
    listed = Listing.build(job.lexicon, vocabulary, splitter) if job.lexicon else None
    results = [
        training.train_scorer(corpus, vocabulary, listed, used, settings, job.seed, step)
        for corpus, used in views
    ]
    job.progress.advance(f"training {language}", total, total)
    scores = {"method": "cross-validation", **results[-1][1].as_json()}
    if len(results) > 1:
        scores["words_only_f"] = results[0][1].f
    parsed = results[1][0] if len(results) > 1 else None
    return Language(vocabulary, results[0][0], parsed, listed), scores


def train(job: Job, settings: FastSettings) -> Trained:
    results = {language: _train_language(job, language, settings) for language in job.train}
    return Trained(
        Fast({language: model for language, (model, _) in results.items()}),
        {language: scores for language, (_, scores) in results.items()},
    )
