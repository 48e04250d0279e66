"""The ready models: those in this package, and those in the non-commercial one if it is there."""

from importlib.util import find_spec
from pathlib import Path

from phraseme.errors import ModelError
from phraseme.languages import NAMES, language_code

NON_COMMERCIAL = ("cs", "el", "eu", "fa", "he", "hi", "it", "lt", "pt", "sl", "tr")
INSTALL_NON_COMMERCIAL = "pip install ./packages/phraseme-models-nc"


def installed() -> dict[str, Path]:
    """The folder of each ready model, by language."""
    homes = [Path(__file__).parent / "ready"]
    if extra := find_spec("phraseme_models_nc"):
        homes += map(Path, extra.submodule_search_locations or ())
    cards = (card for home in homes for card in home.glob("*/model.json"))
    return dict(sorted((card.parent.name, card.parent) for card in cards))


def folder_of(language: str) -> Path:
    code, ready = language_code(language), installed()
    if code in ready:
        return ready[code]
    if code in NON_COMMERCIAL:
        raise ModelError(
            f"the {NAMES[code]} model is for non-commercial use and comes in its own package; "
            f"in a clone of phraseme, run: {INSTALL_NON_COMMERCIAL}"
        )
    raise ModelError(
        f"no ready model for {language!r}; there are {', '.join(ready)}, or train your own"
    )
