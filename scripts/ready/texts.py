"""The text of a language from which frequencies are taken and matches are labelled."""

from functools import cache
from pathlib import Path

import phraseme
from phraseme import Sentence, files
from phraseme.languages import NAMES

_WORDS_PER_FILE = 300_000
_CHARACTERS_PER_WORD = 6


def treebanks(data: Path, language: str) -> list[str]:
    """English-EWT is left out, since it holds the test sentences of two benchmarks."""
    paths = sorted((data / "ud").glob(f"{NAMES[language]}-*")) if language != "en" else []
    return [f"ud/{path.name.split('.')[0]}" for path in paths]


def raw_files(data: Path, language: str) -> list[str]:
    paths = sorted((data / "raw" / language).glob("*.txt*"))
    return [f"raw/{language}/{path.name.split('.')[0]}" for path in paths]


def path_of(data: Path, name: str) -> Path:
    stem = Path(name).name
    path = files.find((data / name).parent, *(f"{stem}.{e}" for e in ("cupt", "parsemetsv", "txt")))
    if path is None:
        raise SystemExit(f"{data / name} is missing")
    return path


@cache
def annotated(data: Path, name: str) -> list[Sentence]:
    return list(phraseme.read(path_of(data, name)))


@cache
def lines(data: Path, name: str) -> list[str]:
    """A raw file's lines, or a corpus's sentences."""
    if not name.startswith("raw/"):
        return [sentence.text for sentence in annotated(data, name)]
    with files.open_bytes(path_of(data, name)) as stream:
        return stream.read().decode().split("\n")


def sample(data: Path, name: str) -> list[tuple[int, str]]:
    """Evenly spaced lines, with their numbers from 1."""
    own = lines(data, name)
    stride = 1 + sum(map(len, own)) // (_WORDS_PER_FILE * _CHARACTERS_PER_WORD)
    return [(number, text) for number, text in enumerate(own, 1) if text.strip()][::stride]


def table(path: Path) -> list[list[str]]:
    """The rows of a tab-separated file, if it is there, without its comments."""
    if not path.exists():
        return []
    with files.open_bytes(path) as stream:
        rows = stream.read().decode().split("\n")
    return [row.split("\t") for row in rows if row and not row.startswith("# ")]
