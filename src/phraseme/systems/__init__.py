"""What a system is: settings, a way to train, and a way to find MWEs in a batch of sentences."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol, cast

from phraseme.corpus import Mwe, Sentence
from phraseme.decoding import Candidates, Judge, decode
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


class System(ABC):
    """Scores candidates. Whatever else is particular to a system, it declares here."""

    __slots__ = ()

    takes_lexicon: ClassVar[bool] = False
    """Whether training can use listed expressions and word classes."""
    uses_lemmas: ClassVar[bool] = False
    """Whether it lemmatises, and so does better when it is told the language."""
    any_language: ClassVar[bool] = False
    """Whether it can tag a language that it was not trained on."""
    uses_all_cores: ClassVar[bool] = False
    """Whether it spreads over the cores by itself, as a network does. It is slow on one."""
    keeps_checkpoints: ClassVar[bool] = False
    """Whether it trains in epochs, which can be resumed and shared out by torchrun."""
    adapts: ClassVar[bool] = False
    """Whether a trained model can learn more sentences without its old corpus."""
    training_files: ClassVar[Sequence[str]] = ()
    """Those of its saved files that tagging can do without."""

    metrics: Sequence[Mapping[str, Any]] = ()
    """What it logged after each epoch."""

    @abstractmethod
    def candidates(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> Candidates:
        """All that is seen or scores above a small floor, with none yet chosen over another.

        ``min_score`` says how low the caller will go, which spares work on hopeless candidates.
        """

    def propose(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> tuple[Candidates, Judge | None]:
        """The `candidates`, and a judge of the dictionary's matches if the system has one."""
        return self.candidates(sentences, language, min_score), None

    def find(
        self, sentences: Sequence[Sentence], language: str, min_score: float | None = None
    ) -> list[list[Mwe]]:
        """The MWEs of each sentence: words, category and score."""
        lengths = [len(sentence.forms) for sentence in sentences]
        return decode(self.candidates(sentences, language, min_score), lengths, min_score)

    def adapted(self, corpora: Corpora, seed: int) -> System:
        """A copy that has also learnt some more sentences of its languages, if it `adapts`."""
        raise NotImplementedError

    @abstractmethod
    def save(self, folder: Path) -> None: ...

    @classmethod
    @abstractmethod
    def load(cls, folder: Path, settings: Any, languages: Sequence[str], version: int) -> System:
        """``version`` is that of the format in which the folder was saved."""


@dataclass(frozen=True, slots=True)
class Trained:
    system: System
    scores: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By language, what the system measured on training data that it held out."""


class Module(Protocol):
    """What each system's module offers."""

    train: Callable[[Job, Any], Trained]


_HOMES = {
    "fast": ("fast", "Fast", None),
    "accurate": ("accurate", "Accurate", None),
    "mumuls": ("neural.mumuls", "Mumuls", "neural"),
    "bert": ("neural.bert", "Bert", "neural"),
}
"""Each system's module, its class, and the extra without which it cannot be imported."""


def module(name: str) -> Module:
    home, _, extra = _HOMES[name]
    path = f"{__name__}.{home}"
    return cast(Module, import_extra(path, extra) if extra else importlib.import_module(path))


def named(name: str) -> type[System]:
    kind: type[System] = vars(module(name))[_HOMES[name][1]]
    return kind
