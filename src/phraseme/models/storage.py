"""A model on disk: ``model.json``, and for each language its splits, headwords and arrays,
and perhaps its dictionary."""

import gzip
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from phraseme import files, systems
from phraseme.arrays import nested, section
from phraseme.categories import is_verbal
from phraseme.errors import ModelError, PhrasemeError
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.headwords import Headwords
from phraseme.lexicon.morphology import Morphology
from phraseme.systems.dictionary_only import DictionaryOnly
from phraseme.systems.settings import settings_for
from phraseme.text.words import Splitter

FORMAT_VERSION = 2
CARD = "model.json"


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    """What a model says about itself."""

    system: str
    languages: Sequence[str]
    categories: Mapping[str, int]
    """How many MWEs of each category it learnt from."""
    settings: Mapping[str, Any]
    seed: int
    data: Sequence[Mapping[str, Any]]
    """The training files: name, language and size, and any credit and licence."""
    scores: Mapping[str, Mapping[str, Any]]
    """By language: the method, and the MWE-based figures."""
    licence: str = ""
    files: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of each of the model's other files, as last saved."""
    entries: Mapping[str, int] = field(default_factory=dict)
    """How many entries of each category its dictionary has."""
    has_corpus: bool = True
    """False for a model that is only a dictionary."""
    is_add_on: bool = False
    """True for a folder that is a model only together with a ready one: see `add_ons`."""
    version: int = FORMAT_VERSION
    """Of the format in which it was last saved."""


@dataclass(frozen=True, slots=True)
class Model:
    card: Card
    system: systems.System
    splitters: Mapping[str, Splitter]
    headwords: Mapping[str, Headwords]
    dictionaries: Mapping[str, Dictionary] = field(default_factory=dict)
    morphologies: Mapping[str, Morphology] = field(default_factory=dict)
    """Of the languages that have a dictionary."""

    def morphology(self, language: str) -> Morphology:
        return self.morphologies.get(language) or self.headwords[language].morphology()


def check_target(folder: Path) -> None:
    """Refuse a folder that holds anything that saving a model did not put there."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        try:
            own = {CARD, *read_card(folder).files}
        except ModelError:
            raise ModelError(
                f"{folder}: exists and is not a model; it will not be replaced"
            ) from None
        if foreign := sorted(set(_contents(folder)) - own - {".DS_Store"}):
            raise ModelError(f"{folder}: will not be replaced, as {foreign[0]} in it would be lost")


def _contents(folder: Path) -> list[str]:
    return sorted(p.relative_to(folder).as_posix() for p in folder.rglob("*") if not p.is_dir())


@contextmanager
def drafting(folder: Path, card: Card) -> Iterator[Path]:
    """A folder to fill. It then gets the card, with its files' digests, and replaces ``folder``."""
    check_target(folder)
    with files.replacing_folder(folder) as draft:
        yield draft
        digests = {name: files.digest(draft / name) for name in _contents(draft)}
        card = replace(card, files=digests, version=FORMAT_VERSION)
        stated = {"format": "phraseme", "version": card.version, **asdict(card)}
        if not card.is_add_on:  # Releases that know no add-ons can then read the card.
            del stated["is_add_on"]
        text = orjson.dumps(stated, option=orjson.OPT_INDENT_2).decode()
        files.write_text([text, "\n"], draft / CARD)


def save(model: Model, folder: Path, *, tagging_only: bool = False) -> None:
    with drafting(folder, model.card) as draft:
        model.system.save(draft)
        for name in model.system.training_files if tagging_only else ():
            (draft / name).unlink(missing_ok=True)
        for language in model.card.languages:
            parts = {"splitter": asdict(model.splitters[language])}
            parts["headwords"] = asdict(model.headwords[language])
            files.write_text([orjson.dumps(parts).decode()], draft / f"{language}.json.gz")
        for language, dictionary in model.dictionaries.items():
            arrays = dictionary.arrays() | nested("morphology", model.morphology(language).arrays())
            np.savez_compressed(draft / _dictionary_file(language), allow_pickle=False, **arrays)


def read_card(folder: Path) -> Card:
    if not (folder / CARD).is_file():
        raise ModelError(f"{folder}: not a model folder; it has no {CARD}")
    try:
        card = orjson.loads((folder / CARD).read_bytes())
        if card.pop("format") != "phraseme":
            raise ValueError("another program's model")
        if (version := card["version"]) > FORMAT_VERSION:
            raise ModelError(
                f"{folder}: saved by a newer phraseme (format {version}; this one reads up to "
                f"{FORMAT_VERSION}); upgrade phraseme"
            )
        if not card["languages"] or not all(re.fullmatch("[a-z]+", c) for c in card["languages"]):
            raise ValueError("bad language codes")
        return _checked(Card(**card))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise ModelError(f"{folder}: damaged model; {CARD} cannot be read ({error})") from error


def _checked(card: Card) -> Card:
    """Whoever shows a card may rely on its fields' types."""
    number = int, float
    wanted: list[tuple[str, object, Any]] = [
        ("system", card.system, str),
        ("languages", card.languages, list),
        ("settings", card.settings, dict),
        ("licence", card.licence, str),
        ("data", card.data, list),
        *(("categories", count, int) for count in card.categories.values()),
        *(("entries", count, int) for count in card.entries.values()),
        *(("files", digest, str) for digest in card.files.values()),
    ]
    for source in card.data:
        wanted.append(("data", source.get("name"), str))
        wanted += [("data", source.get(key, ""), str) for key in ("language", "authors", "licence")]
        wanted += [("data", source.get(key, 0), int) for key in ("words", "mwes", "entries")]
    for scores in card.scores.values():
        wanted.append(("scores", scores.get("method"), str))
        wanted += [("scores", scores.get(key), number) for key in ("precision", "recall", "f")]
    for name, value, kind in wanted:
        if not isinstance(value, kind):
            raise ValueError(f"bad {name}")
    return card


def verify(folder: Path) -> Card:
    """Check the files before any is used: a native library may crash on damaged bytes."""
    card = read_card(folder)
    for name in {*card.files, *_contents(folder)} - {CARD}:
        path = folder / name
        if not path.resolve().is_relative_to(folder.resolve()):
            raise ModelError(f"{folder}: {name} leads outside the model's folder")
        if name in card.files and not (path.is_file() and files.digest(path) == card.files[name]):
            raise ModelError(f"{folder}: damaged model; {name} is missing or has been changed")
    return card


def _dictionary_file(language: str) -> str:
    return f"{language}.dictionary.npz"


def _read(folder: Path, card: Card) -> Model:
    settings = settings_for(card.system, card.settings)
    kind = systems.named(card.system) if card.has_corpus else DictionaryOnly
    splitters, headwords, dictionaries, morphologies = {}, {}, {}, {}
    for language in card.languages:
        parts = orjson.loads(gzip.decompress((folder / f"{language}.json.gz").read_bytes()))
        splitters[language] = Splitter(**parts["splitter"])
        headwords[language] = Headwords(**parts["headwords"])
        if card.version == 1:
            verbal = all(map(is_verbal, card.categories))
            headwords[language] = headwords[language].from_format_1(
                splitters[language], all_verbal=verbal
            )
        if _dictionary_file(language) in card.files:
            with np.load(folder / _dictionary_file(language), allow_pickle=False) as arrays:
                dictionaries[language] = Dictionary.from_arrays(arrays)
                morphologies[language] = Morphology.from_arrays(
                    section("morphology", arrays), language
                )
    system = kind.load(folder, settings, card.languages, card.version)
    return Model(card, system, splitters, headwords, dictionaries, morphologies)


def load(folder: Path) -> Model:
    card = verify(folder)
    with reading(folder):
        return _read(folder, card)


@contextmanager
def reading(folder: Path) -> Iterator[None]:
    """Any failure inside is put down to the model's files, unless it is for a missing extra."""
    try:
        yield
    except Exception as error:
        if type(error) is PhrasemeError:
            raise
        raise ModelError(f"{folder}: damaged model; {error}".split("\n")[0]) from error
