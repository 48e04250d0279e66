"""The system of a model that is a dictionary with no corpus behind it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from phraseme.corpus import Sentence
from phraseme.decoding import Candidates
from phraseme.systems import Corpora, Job, System, module
from phraseme.systems.settings import FastSettings


class DictionaryOnly(System):
    """It proposes nothing, so that all candidates are the dictionary's matches."""

    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        return Candidates.concatenate([])

    def adapted(self, corpora: Corpora, seed: int) -> System:
        """The sentences are its first corpus, so trees are grown from them alone."""
        return module("fast").train(Job(corpora, seed=seed), FastSettings()).system

    def save(self, folder: Path) -> None:
        pass

    @classmethod
    def load(
        cls, folder: Path, settings: Any, languages: Sequence[str], version: int
    ) -> DictionaryOnly:
        return cls()
