"""What a student is to learn: lessons, in stages. It needs no corpus to be read or run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from phraseme.systems.scope import TrainingSentence
from phraseme.systems.settings import AccurateSettings


class Use(NamedTuple):
    """Words that fit an entry, and whether they are used as that expression."""

    words: tuple[int, ...]
    is_real: bool
    is_idiom: bool = False
    """If so, the label settles the links between the words too."""


class Taught(NamedTuple):
    """A teacher's links, but the faint ones, and its category for each word."""

    first: np.ndarray
    distance: np.ndarray
    chances: np.ndarray
    categories: Sequence[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Lesson(TrainingSentence):
    uses: Sequence[Use] = ()
    taught: Taught | None = None


class Stage(NamedTuple):
    lessons: Mapping[str, Sequence[Lesson]]
    """By language. One that is to be learnt twice in an epoch comes twice."""
    epochs: int
    rate: float


class Course(NamedTuple):
    name: str
    settings: AccurateSettings
    stages: Sequence[Stage]
    """The first has every lesson that shapes the inventory."""
