"""Writing sentences in any format or view."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial

from phraseme import files
from phraseme.corpus import Sentence
from phraseme.errors import UsageError
from phraseme.files import StrPath
from phraseme.formats import conllu, cupt, jsonl, parsemetsv
from phraseme.views import html, terminal


@dataclass(frozen=True, slots=True)
class Writer:
    render: Callable[[Sentence], str]
    """One sentence, in any process."""
    frame: Callable[[Iterable[str]], Iterator[str]] = iter
    """Whatever goes around and between the rendered sentences."""


def _highlighted(sentence: Sentence) -> str:
    return terminal.render(sentence, colour=not os.environ.get("NO_COLOR"))


WRITERS = {
    "cupt": Writer(cupt.render, cupt.frame),
    "conllu": Writer(conllu.render),
    "parsemetsv": Writer(parsemetsv.render),
    "jsonl": Writer(jsonl.render),
    "text": Writer(lambda sentence: " ".join(sentence.text.split()) + "\n"),
    "html": Writer(html.render, html.page),
    "terminal": Writer(_highlighted),
    "brackets": Writer(partial(terminal.render, colour=False)),
}
_EXTENSIONS = {name: name for name in WRITERS} | {"txt": "text", "htm": "html"}


def format_of(path: StrPath, stated: str | None) -> str | None:
    """The format that is stated, or else the one that the extension tells."""
    if stated not in (None, *WRITERS):
        raise UsageError(f"unknown output format {stated!r}; choose from {', '.join(WRITERS)}")
    return stated or _EXTENSIONS.get(files.extension(path))


def emit(parts: Iterable[str], path: StrPath, *, trusted: bool = False) -> None:
    """Write text. Unless it is ``trusted``, a terminal gets its control characters spelled out."""
    if path == "-" and sys.stdout.isatty() and not trusted:
        parts = map(terminal.inert, parts)
    files.write_text(parts, path)


def write_rendered(rendered: Iterable[str], path: StrPath, format: str) -> None:
    emit(WRITERS[format].frame(rendered), path, trusted=format == "terminal")


def write(sentences: Iterable[Sentence], path: StrPath, format: str | None = None) -> None:
    """Write sentences in the format that the extension or ``format`` tells.

    An existing file is replaced only once all is written, so it may be the one being read.
    """
    if (told := format_of(path, format)) is None:
        raise UsageError(f"{path}: the extension tells no format; give one of {', '.join(WRITERS)}")
    write_rendered(map(WRITERS[told].render, sentences), path, told)
