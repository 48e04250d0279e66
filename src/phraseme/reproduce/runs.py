"""One training run on benchmark data, kept on disk so that a restart skips it."""

import hashlib
import os
import string
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.formats import cupt, read
from phraseme.scoring.evaluation import Corpus, Evaluation, annotated, evaluate
from phraseme.systems import Job, Progress, module
from phraseme.systems.epochs import clear_checkpoint
from phraseme.systems.settings import settings_for
from phraseme.text.lemmas import lemmatizer
from phraseme.training import train

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


@dataclass(frozen=True, slots=True)
class Benchmark:
    """One language's files in one edition."""

    edition: str
    language: str
    train: Path
    dev: Path | None
    test: Path

    @classmethod
    def find(cls, data: Path, edition: str, language: str) -> "Benchmark | None":
        """Look in ``DATA/EDITION/LANG``; STREUSLE has no ``LANG``."""
        folder = data / edition / ("" if edition == "streusle" else language.upper())
        train, dev, test = (
            files.find(folder, f"{part}.cupt", f"{part}.parsemetsv")
            for part in ("train", "dev", "test")
        )
        return cls(edition, language, train, dev, test) if train and test else None

    @property
    def train_and_dev(self) -> list[Path]:
        return [self.train, self.dev] if self.dev else [self.train]

    def seen(self) -> list[Corpus]:
        """Train and dev, for the scorer, which tells unseen MWEs by their lemmas.

        If the training file alone lacks lemmas, each word gets the one that it usually has in the
        other files, or else the dictionary's. No system is shown these.
        """
        if next(read(self.train)).column("LEMMA") or not next(read(self.test)).column("LEMMA"):
            return [*self.train_and_dev]
        others = (s for path in (self.test, *self.train_and_dev[1:]) for s in read(path))
        pairs = Counter(
            p for s in others for p in zip(s.forms, s.column("LEMMA") or (), strict=False)
        )
        usual = {form: lemma for (form, lemma), _ in reversed(pairs.most_common())}
        listed = lemmatizer(self.language)
        train = [
            Sentence.from_words(
                s.forms, lemma=[usual.get(f) or listed(f) or f for f in s.forms]
            ).with_mwes(s.mwes)
            for s in annotated(self.train, "train")
        ]
        return [train, *self.train_and_dev[1:]]


@dataclass(frozen=True, slots=True)
class Result:
    evaluation: Evaluation
    """With train and dev as seen."""
    unseen_in_train: Evaluation
    """With train alone as seen."""
    last_epoch: Mapping[str, Any]
    prediction: Path


@dataclass(frozen=True, slots=True)
class Run:
    """Trains on train and dev together, as the best published systems did."""

    name: str
    benchmarks: Sequence[Benchmark]
    system: str = "fast"
    settings: Mapping[str, Any] = field(default_factory=dict)
    words_only: bool = False
    others: Mapping[str, Path] = field(default_factory=dict)
    """Corpora of other languages. The run starts from a model of those, which runs share."""

    def folder(self, work: Path, seed: int) -> Path:
        """Named by all that decides the outcome, except the code."""
        settings = settings_for(self.system, self.settings)
        digest = hashlib.sha256(repr((settings, self.words_only, seed)).encode())
        for benchmark in self.benchmarks:
            for path in (*benchmark.train_and_dev, benchmark.test, *self.others.values()):
                digest.update(path.read_bytes())
        return work / f"{self.name}-{digest.hexdigest()[:10]}"

    def execute(self, work: Path, seed: int, progress: Progress) -> None:
        """Train and tag the test files, unless that has been done."""
        folder = self.folder(work, seed)
        if (folder / "done.json").exists():
            return
        progress.note(f"running {self.name}")
        corpora = {
            b.language: self._view(s for p in b.train_and_dev for s in annotated(p, "train"))
            for b in self.benchmarks
        }
        job = Job(corpora, seed=seed, checkpoint=folder / "checkpoint", progress=progress)
        start = {"encoder": str(starting_model(self.others, work, progress))} if self.others else {}
        settings = settings_for(self.system, {**self.settings, **start})
        system = module(self.system).train(job, settings).system
        if os.environ.get("RANK", "0") != "0":
            return
        folder.mkdir(parents=True, exist_ok=True)
        for benchmark in self.benchmarks:
            gold = list(read(benchmark.test))
            test = _cased_like(corpora[benchmark.language], self._view(gold))
            found = system.find(test, benchmark.language, None)
            tagged = (s.with_mwes(mwes) for s, mwes in zip(gold, found, strict=True))
            files.write_text(
                cupt.frame(map(cupt.render, tagged)), folder / f"{benchmark.language}.cupt"
            )
        log = getattr(system, "metrics", [])
        files.write_text([orjson.dumps(log).decode()], folder / "done.json")
        clear_checkpoint(folder / "checkpoint")

    def results(self, work: Path, seed: int) -> dict[str, Result]:
        """By language; empty if the run has not finished."""
        folder = self.folder(work, seed)
        if not (folder / "done.json").exists():
            return {}
        log = orjson.loads((folder / "done.json").read_bytes())
        results = {}
        for b in self.benchmarks:
            predicted = folder / f"{b.language}.cupt"
            seen = b.seen()
            both = evaluate(b.test, predicted, seen)
            train = evaluate(b.test, predicted, seen[:1]) if b.dev else both
            results[b.language] = Result(both, train, log[-1] if log else {}, predicted)
        return results

    def _view(self, sentences: Iterable[Sentence]) -> list[Sentence]:
        return [only_words(s, s.forms) if self.words_only else s for s in sentences]


def starting_model(corpora: Mapping[str, Path], work: Path, progress: Progress) -> Path:
    """The folder of an `accurate` model of these languages, which is trained unless it is there."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in corpora.values()))
    folder = work / f"accurate-start-{digest.hexdigest()[:10]}"
    if not folder.exists():
        progress.note(f"training a model of {', '.join(corpora)} to start from")
        work.mkdir(parents=True, exist_ok=True)
        train(corpora, folder, system="accurate", batch_size=16, progress=progress)
    return folder


def only_words(sentence: Sentence, forms: Iterable[str]) -> Sentence:
    bare = Sentence.from_words(forms)
    return replace(sentence, forms=bare.forms, source=bare.source)


def _cased_like(train: Sequence[Sentence], test: list[Sentence]) -> list[Sentence]:
    """Some copies of the 1.0 training files have A to Z in lower case; their test files follow."""
    written = "".join(form for sentence in train for form in sentence.forms)
    if written != written.translate(_ASCII_LOWER):
        return test
    return [replace(s, forms=[form.translate(_ASCII_LOWER) for form in s.forms]) for s in test]
