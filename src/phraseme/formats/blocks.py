"""Cutting a stream into blocks of whole sentences, which any process can then parse alone."""

import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO

from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath, open_bytes

BLOCK_CHARACTERS = 200_000
MAX_RECORD_CHARACTERS = 20_000_000
"""The limit on one sentence's rows in a columnar file, and on one line of JSON."""

_BLANK_LINE = re.compile(r"(?s:.*)\n[^#\s][^\n]*+\n[ \t]*\n")
"""One that follows a row: comments stay with the sentence after them."""


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    name: str = "<input>"
    line: int = 1
    offset: int = 0
    context: str = ""
    """What else parsing needs: the header in force, or the rows of a companion file."""


def name_of(path: StrPath) -> str:
    return "<stdin>" if path == "-" else str(path)


def open_text(path: StrPath, encoding: str, *, keep_newlines: bool = False) -> IO[str]:
    # Bad bytes come through as surrogates, so that `check_decoded` can name their line.
    newline = "" if keep_newlines else None
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None
    return io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape", newline)


def check_decoded(text: str, name: str, line: int, encoding: str) -> None:
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise _undecodable(name, line + text.count("\n", 0, error.start), encoding) from None
    if (at := text.find("\0")) >= 0:
        raise _undecodable(name, line + text.count("\n", 0, at), encoding, " (it has a NUL)")


def _undecodable(name: str, line: int, encoding: str, sign: str = "") -> InputError:
    cause = f"not {encoding} text{sign}; name its encoding with --encoding, as in cp1252 or utf-16"
    return InputError.at(name, line, cause)


def after_blank_line(text: str) -> int:
    found = _BLANK_LINE.match(text)
    return found.end() if found else 0


def after_line(text: str) -> int:
    return text.rfind("\n") + 1


def cut(
    stream: IO[str],
    name: str,
    last_boundary: Callable[[str], int],
    limit: int = MAX_RECORD_CHARACTERS,
) -> Iterator[Block]:
    """Read and close the stream, ending each block where ``last_boundary`` says (0: read on)."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    held, line, offset = "", 1, 0
    with stream:
        while True:
            # Doubling keeps the cost of one very long record linear.
            wanted = min(max(BLOCK_CHARACTERS, len(held)), limit + 1 - len(held))
            try:
                more = stream.read(wanted)
            except UnicodeError:
                raise _undecodable(name, line, encoding) from None
            except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
                raise InputError.at(name, line, f"cannot be read: {error}") from None
            check_decoded(more, name, line + held.count("\n"), encoding)
            held += more
            ended = len(more) < wanted
            if end := len(held) if ended else last_boundary(held):
                yield Block(held[:end], name, line, offset)
                line, offset, held = line + held.count("\n", 0, end), offset + end, held[end:]
            if ended:
                return
            if len(held) > limit:
                raise InputError.at(name, line, f"a sentence of more than {limit:,} characters")
