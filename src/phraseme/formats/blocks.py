"""Cutting a stream into blocks of whole sentences, which any process can then parse alone."""

import codecs
import io
import lzma
import os
import re
import select
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING

from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath, is_stream, open_bytes
from phraseme.formats import names

if TYPE_CHECKING:
    from phraseme.formats.documents import Document

BLOCK_CHARACTERS = 200_000
MAX_RECORD_CHARACTERS = 20_000_000
"""The limit on one sentence's rows in a columnar file, and on one line of JSON."""

_PAUSE = 0.05
"""Seconds without input from a pipe, after which what has come is handed on."""
_PARAGRAPH = re.compile(r"(?s:.*)\n[ \t\r]*\n")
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
    documents: Sequence[Document] = ()
    """In place of ``text``, for a format that is read as documents."""
    paused: bool = False
    """Whether a pipe has no more for now, so that results should not wait for the next block."""


class Pipe:
    """Text from a pipe or a terminal. Reading stops early when the writer pauses."""

    def __init__(self, raw: IO[bytes], encoding: str, keep_newlines: bool) -> None:
        self.encoding, self.paused, self.ended = encoding, False, False
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self._raw, self._decoder = raw, io.IncrementalNewlineDecoder(decoder, not keep_newlines)

    def read(self, size: int) -> str:
        parts, self.paused = [], False
        while size > 0 and not self.paused and not self.ended:
            data = os.read(self._raw.fileno(), size)
            self.ended = not data
            parts.append(self._decoder.decode(data, self.ended))
            size -= len(parts[-1])
            self.paused = bool(data) and not select.select([self._raw], [], [], _PAUSE)[0]
        return "".join(parts)

    def close(self) -> None:
        self._raw.close()


Text = IO[str] | Pipe


def name_of(path: StrPath) -> str:
    return "<stdin>" if path == "-" else str(path)


def open_text(
    path: StrPath, encoding: str, *, keep_newlines: bool = False, content: bytes | None = None
) -> Text:
    try:
        "".encode(encoding)
    except LookupError:
        raise UsageError(f"unknown encoding {encoding!r}") from None
    raw = open_bytes(path) if content is None else io.BytesIO(content)
    # On Windows, `select` takes only sockets.
    if isinstance(raw, io.BufferedReader) and is_stream(path) and sys.platform != "win32":
        return Pipe(raw, encoding, keep_newlines)
    # Bad bytes come through as surrogates, so that `cut` can name their line.
    return io.TextIOWrapper(raw, encoding, "surrogateescape", "" if keep_newlines else None)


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


def after_any_line(text: str) -> int:
    return max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1


def after_paragraph(text: str) -> int:
    found = _PARAGRAPH.match(text)
    return found.end() if found else 0


def cut(
    stream: Text,
    name: str,
    last_boundary: Callable[[str], int],
    limit: int = MAX_RECORD_CHARACTERS,
    option: str = "--encoding",
    *,
    at_pause: Callable[[str], int] | None = None,
    unit: str = "sentence",
) -> Iterator[Block]:
    """Read and close the stream, ending each block where ``last_boundary`` says (0: read on).

    ``at_pause`` takes its place when a pipe has sent less than a block and paused.
    """
    # A string has no encoding that could be wrong.
    encoding = getattr(stream, "encoding", None)
    text = f"{encoding} text" if encoding else "text"
    advice = f"; name its encoding with {option}, as in cp1252 or utf-16" if encoding else ""
    held, line, offset = "", 1, 0
    with closing(stream):
        while True:
            # Doubling keeps the cost of one very long record linear.
            wanted = min(max(BLOCK_CHARACTERS, len(held)), limit + 1 - len(held))
            try:
                more = stream.read(wanted)
            except UnicodeError:
                raise InputError.at(name, line, f"not {text}{advice}") from None
            except (EOFError, OSError, lzma.LZMAError, zlib.error) as error:
                raise InputError.at(name, line, f"cannot be read: {error}") from None
            if encoding and not offset and not held:
                names.refuse_binary(more[:16].encode(encoding, "surrogateescape"), name)
            if (at := _first_undecoded(more)) >= 0:
                sign = " (it has a NUL)" if more[at] == "\0" else ""
                line += (held + more[:at]).count("\n")
                raise InputError.at(name, line, f"not {text}{sign}{advice}")
            held += more
            piped = stream if isinstance(stream, Pipe) else None
            ended, paused = (piped.ended, piped.paused) if piped else (len(more) < wanted, False)
            early = at_pause if paused and len(held) < BLOCK_CHARACTERS else None
            if end := len(held) if ended else (early or last_boundary)(held):
                yield Block(held[:end], name, line, offset, paused=paused)
                line, offset, held = line + held.count("\n", 0, end), offset + end, held[end:]
            elif paused and offset:
                yield Block("", name, line, offset, paused=True)
            if ended:
                return
            if len(held) > limit:
                raise InputError.at(name, line, f"a {unit} of more than {limit:,} characters")
