"""Each system's settings, with their defaults. Nothing here needs an extra."""

from collections.abc import Mapping
from dataclasses import dataclass, fields

from phraseme.errors import UsageError


@dataclass(frozen=True, slots=True, kw_only=True)
class FastSettings:
    folds: int = 10
    trees: int = 200
    leaves: int = 20
    learning_rate: float = 0.06
    wanted_precision: float = 0.0
    """Raise the threshold towards this cross-validated precision, for at most a point of F."""


@dataclass(frozen=True, slots=True, kw_only=True)
class MumulsSettings:
    """Klyueva, Doucet and Straka (2017)."""

    epochs: int = 14
    batch_size: int = 64
    learning_rate: float = 1e-3
    embedding_width: int = 100
    hidden_width: int = 100
    xpos: bool = False
    """Read XPOS in place of UPOS, as the paper does for Romanian."""


@dataclass(frozen=True, slots=True, kw_only=True)
class BertSettings:
    """Avram et al. (2023)."""

    epochs: int = 10
    batch_size: int = 32
    learning_rate: float = 3e-5
    encoder: str = "google-bert/bert-base-multilingual-cased"
    window: int = 150
    """Sub-words that the encoder reads at once; longer sentences get overlapping windows."""
    inhibition: bool = False
    steepness: float = 10.0
    """The paper's k."""
    adversarial: bool = False
    reversal: float = 0.01
    """The paper's λ."""


Settings = FastSettings | MumulsSettings | BertSettings

SETTINGS: dict[str, type[Settings]] = {
    "fast": FastSettings,
    "mumuls": MumulsSettings,
    "bert": BertSettings,
}

_LEAST = {"folds": 2, "leaves": 2, "window": 8, "reversal": 0, "wanted_precision": 0}


def settings_for(system: str, given: Mapping[str, object]) -> Settings:
    if system not in SETTINGS:
        raise UsageError(f"unknown system {system!r}; choose from {', '.join(SETTINGS)}")
    kinds = {field.name: type(field.default) for field in fields(SETTINGS[system])}
    for name, value in given.items():
        if name not in kinds:
            raise UsageError(f"{system} has no setting {name!r}; it has {', '.join(kinds)}")
        if type(value) is not kinds[name] and (type(value), kinds[name]) != (int, float):
            raise UsageError(f"{name} must be of type {kinds[name].__name__}, not {value!r}")
        if isinstance(value, int | float) and not isinstance(value, bool):
            if name in _LEAST and not value >= _LEAST[name]:
                raise UsageError(f"{name} must be at least {_LEAST[name]}, not {value}")
            if name not in _LEAST and not value > 0:
                raise UsageError(f"{name} must be above 0, not {value}")
    return SETTINGS[system](**given)  # type: ignore[arg-type]
