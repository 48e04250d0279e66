"""What the training loop asks of a network."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from phraseme.arrays import Flags
from phraseme.corpus import Mwe, Sentence
from phraseme.evaluation.measures import Score, mwe_based, token_based
from phraseme.systems import Corpora


@dataclass(frozen=True, slots=True)
class Example:
    """A sentence as one network reads it, and what that network should answer."""

    inputs: Any
    labels: Any
    language: str
    allowed: Flags | None = None
    """Where the corpus does not mark everything: (words, answers), those that may be right."""


class Network(nn.Module, ABC):
    def __init__(self) -> None:
        super().__init__()
        self.metrics: list[dict[str, Any]] = []

    @abstractmethod
    def examples(self, sentences: Sequence[Sentence], language: str) -> list[Example]: ...

    @abstractmethod
    def forward(
        self, examples: Sequence[Example], batch: Sequence[Example]
    ) -> tuple[Tensor, dict[str, float]]:
        """The examples' share of the batch's loss, and of the figures to log."""

    @abstractmethod
    def measure(self, dev: Corpora) -> dict[str, Any]:
        """The figures to log after an epoch, with each language's `parseme_scores` as "dev"."""

    def batches(
        self, examples: Sequence[Example], size: int, random: np.random.Generator
    ) -> list[list[Example]]:
        """One epoch's batches, of which every epoch has equally many."""
        shuffled = [examples[i] for i in random.permutation(len(examples)).tolist()]
        return [shuffled[start : start + size] for start in range(0, len(shuffled), size)]

    def rate_groups(self) -> Iterable[tuple[Iterable[nn.Parameter], float]]:
        """Parameters, and the multiple of the learning rate at which they learn."""
        return [(self.parameters(), 1.0)]

    def clipping_groups(self) -> Iterable[Iterable[nn.Parameter]]:
        """A discriminator is clipped apart: when it loses, its gradient would stall all others."""
        groups: tuple[list[nn.Parameter], ...] = [], []
        for name, parameter in self.named_parameters():
            groups[name.startswith("discriminator")].append(parameter)
        return filter(None, groups)


def own_device() -> str:
    """Under torchrun, each process has the GPU of its rank on its machine."""
    if not torch.cuda.is_available():
        return "cpu"
    return f"cuda:{int(os.environ.get('LOCAL_RANK', '0')) % torch.cuda.device_count()}"


def parseme_scores(gold: Sequence[Sentence], found: Iterable[Sequence[Mwe]]) -> dict[str, Any]:
    mwe, token = Score(), Score()
    for sentence, mwes in zip(gold, found, strict=True):
        mwe = mwe.plus(mwe_based(sentence.mwes, mwes))
        token = token.plus(token_based(sentence.mwes, mwes))
    return {"mwe": mwe.as_json(), "token": token.as_json()}
