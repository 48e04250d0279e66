"""`accurate`: the trees of `fast`, joined with a tuned encoder that links words."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from phraseme.corpus import Sentence
from phraseme.decoding import Candidates, Judge
from phraseme.errors import import_extra
from phraseme.systems import Corpora, Job, System, Trained, fast
from phraseme.systems.accurate.join import LINKS_ALONE, Join, gather
from phraseme.systems.accurate.runtime.saved import LINKS, WEIGHTS, SavedLinks
from phraseme.systems.dictionary_only import DictionaryOnly
from phraseme.systems.epochs import read_log, write_log
from phraseme.systems.settings import AccurateSettings, FastSettings

# ONNX Runtime reports to its makers over the network, unless it finds this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_JOINS = "joins.json"


@dataclass(frozen=True, slots=True)
class Accurate(System):
    trees: System
    """`Fast`, or `DictionaryOnly` for a ready language that has no corpus."""
    links: SavedLinks
    joins: Mapping[str, Join]
    metrics: Sequence[Mapping[str, Any]]

    takes_lexicon = True
    uses_lemmas = True
    adapts = True
    any_language = True
    uses_all_cores = True
    keeps_checkpoints = True
    training_files = (f"{LINKS}/{WEIGHTS}",)

    def propose(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> tuple[Candidates, Judge | None]:
        trees = self.trees if isinstance(self.trees, fast.Fast) and language in self.joins else None
        links, join = self.links.read(sentences, language), self.joins.get(language, LINKS_ALONE)
        judge = partial(join.judge, links) if join.match_weights else None
        return join.candidates(gather(sentences, language, links, trees)), judge

    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        return self.propose(sentences, language, min_score)[0]

    def adapted(self, corpora: Corpora, seed: int) -> Accurate:
        """Only the trees learn: with no old sentences to rehearse, the encoder would forget."""
        return replace(self, trees=self.trees.adapted(corpora, seed))

    def save(self, folder: Path) -> None:
        self.trees.save(folder)
        self.links.save(folder / LINKS)
        write_joins(self.joins, folder)
        write_log(self.metrics, folder)

    @classmethod
    def load(cls, folder: Path, settings: Any, languages: Sequence[str], version: int) -> Accurate:
        trees = fast.Fast if fast.Fast.is_in(folder, languages) else DictionaryOnly
        return cls(
            trees.load(folder, FastSettings(), languages, version),
            SavedLinks(folder / LINKS),
            read_joins(folder, languages),
            read_log(folder),
        )


def write_joins(joins: Mapping[str, Join], folder: Path) -> None:
    stated = {language: asdict(join) for language, join in joins.items()}
    (folder / _JOINS).write_bytes(orjson.dumps(stated))


def read_joins(folder: Path, languages: Sequence[str]) -> dict[str, Join]:
    stated = orjson.loads((folder / _JOINS).read_bytes())
    return {language: Join(**stated[language]) for language in languages}


def train(job: Job, settings: AccurateSettings) -> Trained:
    trained: Trained = import_extra(f"{__name__}.training", "neural").train(job, settings)
    return trained
