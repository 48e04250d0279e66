"""One training run on benchmark data, kept on disk so that a restart skips it."""

import hashlib
import os
import string
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import orjson

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.evaluation.evaluation import Corpus, Evaluation, annotated, evaluate
from phraseme.formats import cupt, read
from phraseme.reproduce.data import Benchmark, sample
from phraseme.systems import Job, Progress, module
from phraseme.systems.epochs import clear_checkpoint
from phraseme.systems.settings import settings_for
from phraseme.training import train

ADDED_WORDS = 30_000
_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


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
    donor: Benchmark | None = None
    """Another benchmark of the same language. The run starts from a model of what it can borrow."""
    added: Mapping[str, Path] = field(default_factory=dict)
    """Corpora of other languages, of which a sample is trained on beside the benchmarks."""
    added_words: int = ADDED_WORDS
    """The size of each sample."""
    label: str = ""
    """What sets its rows apart from another run's on the same benchmark."""

    def folder(self, work: Path, seed: int) -> Path:
        """Named by all that decides the outcome, except the code."""
        settings = settings_for(self.system, self.settings)
        digest = hashlib.sha256(repr((settings, self.words_only, seed)).encode())
        earlier = self.donor.train_and_dev if self.donor else self.others.values()
        for benchmark in self.benchmarks:
            for path in (*benchmark.train_and_dev, benchmark.test, *earlier):
                digest.update(path.read_bytes())
        for path in self.added.values():
            digest.update(b"%d %b" % (self.added_words, path.read_bytes()))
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
        for language, path in self.added.items():
            if drawn := sample(path, self.added_words, seed):
                corpora[language] = self._view(drawn)
        job = Job(corpora, seed=seed, checkpoint=folder / "checkpoint", progress=progress)
        given = dict(self.settings)
        if self.others:
            given["encoder"] = str(starting_model(self.others, work, progress))
        elif self.donor:
            borrowed = {self.donor.language: self.benchmarks[0].borrow(self.donor)}
            given["encoder"] = str(_train_start(borrowed, folder / "start", progress, **given))
        system = module(self.system).train(job, settings_for(self.system, given)).system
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
        files.write_text([orjson.dumps(system.metrics).decode()], folder / "done.json")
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
    return _train_start(corpora, work / f"accurate-start-{digest.hexdigest()[:10]}", progress)


def _train_start(
    corpora: Mapping[str, Corpus], folder: Path, progress: Progress, **settings: Any
) -> Path:
    if not folder.exists():
        progress.note(f"training a model of {', '.join(corpora)} to start from")
        settings["batch_size"] = 16
        train(corpora, folder, system="accurate", progress=progress, **settings)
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
