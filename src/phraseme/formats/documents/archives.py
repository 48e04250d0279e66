"""The ZIP archives that e-books and Office files are."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from phraseme.errors import InputError
from phraseme.formats.inputs import Input

MAX_UNPACKED_BYTES = 500_000_000
MAX_TEXT_BYTES = 100_000_000
"""Of all the XML and HTML in an archive."""

_TEXT = (".xml", ".rels", ".html", ".xhtml", ".htm", ".opf")


def check(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    """The archive, unless it is encrypted or too large. No member yields more than it declares."""
    if stream.read(4) == b"\xd0\xcf\x11\xe0":
        raise InputError(f"{name}: encrypted with a password, or in an old Office format")
    archive = zipfile.ZipFile(stream)
    members = archive.infolist()
    if any(member.flag_bits & 1 for member in members):
        raise InputError(f"{name}: encrypted with a password")
    # The other methods cannot be unpacked a little at a time, and these formats forbid them.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError(f"{name}: packed with a method other than deflate")
    text = [member for member in members if member.filename.lower().endswith(_TEXT)]
    for counted, limit, what in (
        (members, MAX_UNPACKED_BYTES, ""),
        (text, MAX_TEXT_BYTES, " of text"),
    ):
        if sum(member.file_size for member in counted) > limit:
            raise InputError(f"{name}: unpacks to more than {limit:,} bytes{what}")
    return archive


@contextmanager
def open_archive(source: Input) -> Iterator[zipfile.ZipFile]:
    with source.open_binary() as stream, check(stream, source.name) as archive:
        yield archive
