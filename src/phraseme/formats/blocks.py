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

_BLANK_LINE = re.compile(r"(?s:.*)\n[^#\s\ufeff][^\n]*+\n[ \t]*\n(?=(?:[\s\ufeff]|#.*+)*+.)")
"""One between two sentences: comments stay with the one after them, or else with the last."""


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
    # Bad bytes come through as surrogates, so that `cut` can name their line.
    newline = "" if keep_newlines else None
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None
    return io.TextIOWrapper(open_bytes(path), encoding, "surrogateescape", newline)


def _first_undecoded(text: str) -> int:
    """The place of a bad byte, or of a NUL, which is a sign of UTF-16; -1 if there is neither."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return error.start
    return text.find("\0")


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
    option: str = "--encoding",
) -> Iterator[Block]:
    """Read and close the stream, ending each block where ``last_boundary`` says (0: read on)."""
    encoding = getattr(stream, "encoding", None) or "utf-8"
    advice = f"name its encoding with {option}, as in cp1252 or utf-16"
    held, line, offset = "", 1, 0
    with stream:
        while True:
            # Doubling keeps the cost of one very long record linear.
            wanted = min(max(BLOCK_CHARACTERS, len(held)), limit + 1 - len(held))
            try:
                more = stream.read(wanted)
            except UnicodeError:
                raise InputError.at(name, line, f"not {encoding} text; {advice}") from None
            except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
                raise InputError.at(name, line, f"cannot be read: {error}") from None
            if (at := _first_undecoded(more)) >= 0:
                sign = " (it has a NUL)" if more[at] == "\0" else ""
                line += (held + more[:at]).count("\n")
                raise InputError.at(name, line, f"not {encoding} text{sign}; {advice}")
            held += more
            ended = len(more) < wanted
            if end := len(held) if ended else last_boundary(held):
                yield Block(held[:end], name, line, offset)
                line, offset, held = line + held.count("\n", 0, end), offset + end, held[end:]
            if ended:
                return
            if len(held) > limit:
                raise InputError.at(name, line, f"a sentence of more than {limit:,} characters")
