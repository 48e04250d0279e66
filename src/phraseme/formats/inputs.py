"""An input, and the ways to open it: as blocks of text, as one text, or as bytes."""

import io
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import IO

from phraseme import files
from phraseme.errors import InputError, PhrasemeError
from phraseme.files import StrPath
from phraseme.formats import blocks, names


@dataclass(frozen=True, slots=True)
class Input:
    path: StrPath = "-"
    stated_format: str | None = None
    encoding: str = "utf-8"
    lines: bool = False
    content: str | bytes | None = field(default=None, repr=False)
    """The input itself, in place of the file's. The path then only names it."""
    column: str | None = None
    """The column or JSON field that holds the text."""

    @property
    def format(self) -> str:
        return self.stated_format or names.told_by(self.path)

    @property
    def name(self) -> str:
        return (
            "<text>" if self.content is not None and self.path == "-" else blocks.name_of(self.path)
        )

    def open_text(self, *, keep_newlines: bool = False) -> blocks.Text:
        if isinstance(self.content, str):
            return io.StringIO(self.content, newline="" if keep_newlines else None)
        return blocks.open_text(
            self.path, self.encoding, keep_newlines=keep_newlines, content=self.content
        )

    def read_text(self) -> str:
        """All of it, exactly as given."""
        stream = self.open_text(keep_newlines=True)
        whole = blocks.cut(stream, self.name, lambda text: 0, unit="document")
        return "".join(block.text for block in whole)

    @contextmanager
    def open_binary(self) -> Iterator[IO[bytes]]:
        """Its bytes, in a stream that can seek. An error in the block is put down to damage."""
        with self._seekable() as stream:
            try:
                yield stream
            except PhrasemeError:
                raise
            except MemoryError:
                raise InputError(f"{self.name}: too large to read") from None
            # The libraries raise anything from KeyError to zlib.error on a damaged file.
            except Exception as error:
                if isinstance(error, OSError) and error.errno not in (None, 22):
                    raise
                cause = str(error).partition("\n")[0][:200] or type(error).__name__
                raise InputError(f"{self.name}: damaged, or not {self.format}: {cause}") from None

    @contextmanager
    def _seekable(self) -> Iterator[IO[bytes]]:
        if self.content is not None:
            yield io.BytesIO(
                self.content.encode() if isinstance(self.content, str) else self.content
            )
        elif files.is_stream(self.path):
            with files.open_bytes(self.path) as stream, tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(stream, copy)
                copy.seek(0)
                yield copy
        else:
            with files.open_bytes(self.path) as stream:
                yield stream
