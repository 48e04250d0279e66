"""The ready models: those in this package, and those that other packages announce.

An entry point in the group ``phraseme.models`` names a package whose folders are models.
"""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from phraseme.errors import ModelError
from phraseme.languages import NAMES, language_code
from phraseme.models import storage
from phraseme.models.storage import CARD, Card, Model, read_card
from phraseme.systems.settings import settings_for

DEFAULT_SYSTEM = "fast"
NON_COMMERCIAL = ("cs", "el", "eu", "fa", "he", "hi", "lt", "pt", "sl", "tr")
"""The languages of the non-commercial package. Once installed, its models come before ours."""
INSTALL_NON_COMMERCIAL = "pip install ./packages/phraseme-models-nc"
INSTALL_ACCURATE = "pip install ./packages/phraseme-models-accurate"
OWN_FOLDER = Path(__file__).parent / "ready"

_OWN = f"{__name__}.ready"


def _others() -> Iterator[Path]:
    from importlib.metadata import entry_points

    for package in sorted({entry.module for entry in entry_points(group="phraseme.models")}):
        if package != _OWN and (found := find_spec(package)):
            yield from map(Path, found.submodule_search_locations or ())


def _in(home: Path) -> Iterator[tuple[tuple[str, str], Path]]:
    for path in sorted(home.glob(f"*/{CARD}")):
        card = read_card(path.parent)
        for language in card.languages:
            yield (language, card.system), path.parent


def _ready() -> Iterator[tuple[tuple[str, str], Path]]:
    """Ours come first, so that loading one of ours does not wait for a scan of all packages."""
    yielding = []
    for key, folder in _in(OWN_FOLDER):
        if key[0] in NON_COMMERCIAL:
            yielding.append((key, folder))
        else:
            yield key, folder
    for home in _others():
        yield from _in(home)
    yield from yielding


def catalogue() -> dict[tuple[str, str], Path]:
    """The folder of each ready model, by language and system. Of two, the first found counts."""
    return dict(sorted(dict(reversed(list(_ready()))).items()))


def installed(system: str = DEFAULT_SYSTEM) -> dict[str, Path]:
    """The folder of each ready model of one system, by language."""
    return {code: folder for (code, own), folder in catalogue().items() if own == system}


def folder_of(language: str, system: str | None = None) -> Path:
    code, system = language_code(language), system or DEFAULT_SYSTEM
    settings_for(system, {})
    if folder := next((folder for key, folder in _ready() if key == (code, system)), None):
        return folder
    if code in NON_COMMERCIAL and system == DEFAULT_SYSTEM:
        raise ModelError(
            f"the {NAMES[code]} model is for non-commercial use and comes in its own package; "
            f"in a clone of phraseme, run: {INSTALL_NON_COMMERCIAL}"
        )
    if system == "accurate":
        raise _no_accurate(code)
    if others := [own for known, own in catalogue() if known == code]:
        raise ModelError(
            f"no ready `{system}` model for {language!r} is installed, only {', '.join(others)}; "
            "`phraseme models` lists them"
        )
    known = ", ".join(dict.fromkeys(known for known, _ in catalogue()))
    raise ModelError(f"no ready model for {language!r}; there are {known}, or train your own")


def _no_accurate(code: str) -> ModelError:
    present = list(installed("accurate"))
    offered = present or [language for (language, _), _ in _in(OWN_FOLDER)]
    if code in offered:
        return ModelError(
            "the ready `accurate` models come in their own package; "
            f"in a clone of phraseme, run: {INSTALL_ACCURATE}"
        )
    return ModelError(
        f"no ready `accurate` model for {NAMES.get(code, code)}; "
        f"there are {', '.join(offered)}, or train your own"
    )


def load(folder: Path, language: str | None = None) -> Model:
    """The model in any folder. Of an add-on, ``language`` picks the one to load."""
    if not read_card(folder).is_add_on:
        return storage.load(folder)
    from phraseme.models import add_ons  # `fast` starts sooner without it.

    return add_ons.load(folder, language)


def card_of(folder: Path, language: str) -> Card:
    """That of the model that `load` gives."""
    if not (card := read_card(folder)).is_add_on:
        return card
    from phraseme.models import add_ons

    return add_ons.card_of(folder, language)


def cards(system: str | None = None) -> list[Card]:
    """Those of the ready models, of one system or of all: the default's first."""
    settings_for(system or DEFAULT_SYSTEM, {})
    found: list[Card] = []
    for (language, own), folder in catalogue().items():
        if system in (None, own) and (card := card_of(folder, language)) not in found:
            found.append(card)
    return sorted(found, key=lambda card: (card.system != DEFAULT_SYSTEM, card.system))


def is_ready(card: Card) -> bool:
    language = card.languages[0]
    folder = installed(card.system).get(language)
    return folder is not None and card == card_of(folder, language)
