"""`fast`: propose sets of words, and score them with boosted trees.

Tagging runs through `features`, `propose` and `score`; `training` makes what they read.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from phraseme.corpus import Sentence
from phraseme.decoding import Candidates
from phraseme.systems import Corpora, Job, System, Trained
from phraseme.systems.fast.language import Language
from phraseme.systems.settings import FastSettings


@dataclass(frozen=True, slots=True)
class Fast(System):
    languages: Mapping[str, Language]

    takes_lexicon = True
    uses_lemmas = True
    adapts = True

    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        return self.languages[language].candidates(sentences, min_score)

    def adapted(self, corpora: Corpora, seed: int) -> Fast:
        from phraseme.systems.fast.training.adaptation import adapt_language

        ours = self.languages
        return Fast(
            {**ours, **{c: adapt_language(ours[c], own, seed) for c, own in corpora.items()}}
        )

    def save(self, folder: Path) -> None:
        for language, model in self.languages.items():
            np.savez_compressed(folder / f"{language}.npz", **model.arrays())

    @staticmethod
    def is_in(folder: Path, languages: Sequence[str]) -> bool:
        return any((folder / f"{language}.npz").exists() for language in languages)

    @classmethod
    def load(cls, folder: Path, settings: Any, languages: Sequence[str], version: int) -> Fast:
        models = {}
        for language in languages:
            with np.load(folder / f"{language}.npz", allow_pickle=False) as arrays:
                models[language] = Language.from_arrays(arrays, language)
        return cls(models)


def train(job: Job, settings: FastSettings) -> Trained:
    from phraseme.systems.fast.training import train_language  # Tagging needs none of it.

    results = {language: train_language(job, language, settings) for language in job.train}
    return Trained(
        Fast({language: model for language, (model, _) in results.items()}),
        {language: scores for language, (_, scores) in results.items()},
    )
