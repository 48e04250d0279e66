"""The rows of a list in an XLSX workbook. Needs the extra `documents`."""

import warnings
from collections.abc import Iterator
from typing import IO, Any

import defusedxml  # noqa: F401  # With it, openpyxl refuses entities.
import openpyxl

from phraseme.errors import InputError
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.formats.documents import archives
from phraseme.lexicon.layout import Layout, Row
from phraseme.lexicon.tables import unescaped

_MOST_ROWS, _MOST_COLUMNS = 1_048_576, 100


def sheets(path: StrPath) -> list[Layout]:
    """The only visible sheet that holds anything or, of several, those with column titles."""
    with Source(path).open_binary() as stream:
        found = [sheet for sheet in _sheets(stream, str(path)) if sheet.rows]
    if len(found) < 2:
        return found
    titled = [sheet for sheet in found if sheet.header is not None]
    for sheet in found:
        if sheet.header is None and (not titled or sheet.may_be_list):
            cause = "one of several sheets, and with no column titles"
            raise InputError(f"{sheet.name}: {cause}; add the title expression, or hide the sheet")
    return titled


def _sheets(stream: IO[bytes], name: str) -> list[Layout]:
    archives.check(stream, name)
    with warnings.catch_warnings():
        # These are about styles and drop-down lists, which say nothing of the entries.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(stream, read_only=True, data_only=True)
        visible = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        return [Layout.of(f"{name}[{sheet.title}]", _rows(sheet)) for sheet in visible]


def _rows(sheet: Any) -> Iterator[Row]:
    # Both bounds are given, since some programs state a sheet's size wrongly.
    rows = sheet.iter_rows(max_row=_MOST_ROWS, max_col=_MOST_COLUMNS, values_only=True)
    for number, values in enumerate(rows, 1):
        cells = ["" if value is None else unescaped(str(value).strip()) for value in values]
        while cells and not cells[-1]:
            cells.pop()
        yield Row(number, cells)
