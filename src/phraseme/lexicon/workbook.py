"""The rows of a list in an XLSX workbook. Needs the extra `documents`."""

import io
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl

from phraseme import files
from phraseme.errors import InputError
from phraseme.files import StrPath
from phraseme.lexicon.layout import Layout, Row
from phraseme.lexicon.tables import unescaped

MAX_UNPACKED_BYTES = 100_000_000
_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 100
_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"


def sheets(path: StrPath) -> list[Layout]:
    """The only visible sheet that holds anything or, of several, those with column titles."""
    with files.open_bytes(path) as stream:
        packed = stream.read(MAX_UNPACKED_BYTES + 1)
    if packed.startswith(_COMPOUND_FILE):
        raise InputError(f"{path}: an encrypted or old workbook; save it as XLSX with no password")
    try:
        found = [sheet for sheet in _sheets(packed, str(path)) if sheet.rows]
    except InputError:
        raise
    # openpyxl passes on whatever its ZIP, XML and descriptor layers raise.
    except Exception as error:
        raise InputError(f"{path}: a damaged workbook ({type(error).__name__})") from error
    if len(found) < 2:
        return found
    titled = [sheet for sheet in found if sheet.header is not None]
    for sheet in found:
        if sheet.header is None and (not titled or sheet.may_be_list):
            cause = "one of several sheets, and with no column titles"
            raise InputError(f"{sheet.name}: {cause}; add the title expression, or hide the sheet")
    return titled


def _sheets(packed: bytes, name: str) -> list[Layout]:
    if len(packed) > MAX_UNPACKED_BYTES or _unpacked_size(packed) > MAX_UNPACKED_BYTES:
        raise InputError(f"{name}: a workbook may unpack to {MAX_UNPACKED_BYTES:,} bytes at most")
    with warnings.catch_warnings():
        # These are about styles and drop-down lists, which say nothing of the entries.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(io.BytesIO(packed), read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Layout.of(f"{name}[{sheet.title}]", _rows(sheet)) for sheet in visible]


def _unpacked_size(packed: bytes) -> int:
    """As the archive states it; `zipfile` reads no more than is stated."""
    with zipfile.ZipFile(io.BytesIO(packed)) as archive:
        return sum(member.file_size for member in archive.infolist())


def _rows(sheet: Any) -> Iterator[Row]:
    # Both bounds are given, since some programs state a sheet's size wrongly.
    rows = sheet.iter_rows(max_row=_MOST_ROWS, max_col=_MOST_COLUMNS, values_only=True)
    for number, values in enumerate(rows, 1):
        cells = ["" if value is None else unescaped(str(value).strip()) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        yield Row(number, cells)
