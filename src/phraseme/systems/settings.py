"""Each system's settings, with their defaults. Nothing here needs an extra."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import ClassVar

from phraseme.errors import UsageError


def _least[Number: (int, float)](least: int, *, default: Number) -> Number:
    """A number with a lower limit of its own; the others must be above 0."""
    return field(default=default, metadata={"least": least})


@dataclass(frozen=True, slots=True, kw_only=True)
class FastSettings:
    folds: int = _least(2, default=10)
    trees: int = 200
    leaves: int = _least(2, default=20)
    learning_rate: float = 0.06
    wanted_precision: float = _least(0, default=0.0)
    """Raise the threshold towards this cross-validated precision, for at most a point of F."""


@dataclass(frozen=True, slots=True, kw_only=True)
class NeuralSettings:
    epochs: int
    batch_size: int
    """Sentences a step; 0 leaves the choice to `batch_for`."""
    learning_rate: float

    PAPER_BATCH: ClassVar[int]
    ENOUGH_STEPS: ClassVar[int]
    """Chosen on dev data; docs/papers.md has the figures."""

    def batch_for(self, sentences: int) -> int:
        """The stated batch, or else the largest up to the paper's that makes enough steps."""
        fitting = sentences * self.epochs // self.ENOUGH_STEPS
        return self.batch_size or max(1, min(fitting, self.PAPER_BATCH))


@dataclass(frozen=True, slots=True, kw_only=True)
class MumulsSettings(NeuralSettings):
    """Klyueva, Doucet and Straka (2017)."""

    PAPER_BATCH = 64
    ENOUGH_STEPS = 480

    epochs: int = 14
    batch_size: int = _least(0, default=0)
    learning_rate: float = 1e-3
    embedding_width: int = 100
    hidden_width: int = 100
    xpos: bool = False
    """Read XPOS in place of UPOS, as the paper does for Romanian."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BertSettings(NeuralSettings):
    """Avram et al. (2023)."""

    PAPER_BATCH = 32
    ENOUGH_STEPS = 1800

    epochs: int = 10
    batch_size: int = _least(0, default=0)
    learning_rate: float = 3e-5
    encoder: str = "google-bert/bert-base-multilingual-cased"
    window: int = _least(8, default=150)
    """Sub-words that the encoder reads at once; longer sentences get overlapping windows."""
    inhibition: bool = False
    steepness: float = 10.0
    """The paper's k."""
    adversarial: bool = False
    reversal: float = _least(0, default=0.01)
    """The paper's λ."""

    def check(self, languages: Sequence[str]) -> None:
        if self.adversarial and len(languages) < 2:
            raise UsageError("the language adversary needs two or more languages: train ga=… hi=…")


@dataclass(frozen=True, slots=True, kw_only=True)
class AccurateSettings(BertSettings):
    """Of the link model. A 0 leaves the choice to the machine and the size of the corpus."""

    epochs: int = _least(0, default=0)
    batch_size: int = 8
    learning_rate: float = _least(0, default=0.0)
    encoder: str = "FacebookAI/xlm-roberta-base"
    layers: int = _least(0, default=0)
    """How many of the encoder's layers are kept."""
    tuned_layers: int = _least(0, default=0)


Settings = FastSettings | MumulsSettings | BertSettings | AccurateSettings

SETTINGS: dict[str, type[Settings]] = {
    "fast": FastSettings,
    "accurate": AccurateSettings,
    "mumuls": MumulsSettings,
    "bert": BertSettings,
}


def settings_for(system: str, given: Mapping[str, object]) -> Settings:
    if system not in SETTINGS:
        raise UsageError(f"unknown system {system!r}; choose from {', '.join(SETTINGS)}")
    known = {setting.name: setting for setting in fields(SETTINGS[system])}
    for name, value in given.items():
        if name not in known:
            raise UsageError(f"{system} has no setting {name!r}; it has {', '.join(known)}")
        kind, least = type(known[name].default), known[name].metadata.get("least")
        if type(value) is not kind and (type(value), kind) != (int, float):
            raise UsageError(f"{name} must be of type {kind.__name__}, not {value!r}")
        if isinstance(value, int | float) and not isinstance(value, bool):
            if least is not None and not value >= least:
                raise UsageError(f"{name} must be at least {least}, not {value}")
            if least is None and not value > 0:
                raise UsageError(f"{name} must be above 0, not {value}")
    return SETTINGS[system](**given)  # type: ignore[arg-type]
