"""What a system is: settings, a way to train, and a way to find MWEs in a batch of sentences."""

import importlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol, cast

from phraseme.corpus import Mwe, Sentence
from phraseme.errors import import_extra
from phraseme.lexicon.entries import Entry
from phraseme.text.words import Splitter

Corpora = Mapping[str, Sequence[Sentence]]
"""Sentences by language."""


class Progress(Protocol):
    def advance(self, stage: str, done: int, total: int) -> None: ...

    def note(self, message: str) -> None: ...


class Silent:
    def advance(self, stage: str, done: int, total: int) -> None:
        pass

    def note(self, message: str) -> None:
        pass


@dataclass(frozen=True, slots=True)
class Job:
    """What a system trains on."""

    train: Corpora
    dev: Corpora = field(default_factory=dict)
    seed: int = 0
    lexicon: Sequence[Entry] = ()
    """Listed expressions, as a source of candidates and features."""
    word_classes: Mapping[str, str] = field(default_factory=dict)
    """By lemma: its usual UPOS tag, then perhaps its class of meaning as a noun and as a verb."""
    splitters: Mapping[str, Splitter] = field(default_factory=dict)
    """By language, for the lexicon's entries."""
    checkpoint: Path | None = None
    """A folder in which a long run keeps its state, to resume from."""
    progress: Progress = field(default_factory=Silent)


def usual_columns(sentences: Sequence[Sentence], names: Sequence[str]) -> list[str]:
    """The columns that enough of the sentences have for a system to learn to rely on them."""
    return [n for n in names if sum(bool(s.column(n)) for s in sentences) > 0.7 * len(sentences)]


def by_length(lengths: Sequence[int], room: int) -> Iterator[list[int]]:
    """Indices in batches of like length. Once padded, a batch of several fits in ``room``."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > room:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


class System(Protocol):
    def find(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None
    ) -> list[list[Mwe]]:
        """The MWEs of each sentence: words, category and score."""

    def save(self, folder: Path) -> None: ...


@dataclass(frozen=True, slots=True)
class Trained:
    system: System
    scores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By language, what the system measured on training data that it held out."""


class Module(Protocol):
    """What each system's module offers."""

    train: Callable[[Job, Any], Trained]
    load: Callable[[Path, Any, Sequence[str]], System]
    """From a folder, the settings and the languages."""


def module(name: str) -> Module:
    if name in ("fast", "accurate"):
        return cast(Module, importlib.import_module(f"phraseme.systems.{name}"))
    return cast(Module, import_extra(f"phraseme.systems.neural.{name}", "neural"))
