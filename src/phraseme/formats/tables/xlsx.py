"""Excel workbooks. Every sheet that has the wanted title is read."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from itertools import chain, islice
from typing import IO, Any

import defusedxml  # noqa: F401  # Once it is installed, openpyxl refuses entities.
import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

from phraseme.corpus import Location
from phraseme.errors import InputError
from phraseme.formats import records, tables
from phraseme.formats.documents import Document, Marks, archives
from phraseme.formats.inputs import Input

MAX_COPIED_BYTES = 40_000_000
"""Of the XML of a workbook that is written again, which is held in memory ten times over."""

_Row = Sequence[Any]


def _quietly() -> AbstractContextManager[object]:
    """openpyxl warns of styles and extensions that it does not know, which hold no text."""
    return warnings.catch_warnings(action="ignore", category=UserWarning)


def _load(stream: IO[bytes], **options: bool) -> openpyxl.Workbook:
    with _quietly():
        return openpyxl.load_workbook(stream, **options)


def _rows(sheet: Any) -> Iterator[_Row]:
    # Some programs declare a wrong size.
    sheet.reset_dimensions()
    rows = sheet.iter_rows(values_only=True)
    while True:
        with _quietly():
            batch = list(islice(rows, 100))
        if not batch:
            return
        yield from batch


def _titles(head: Sequence[_Row], column: str | None) -> tuple[int, int] | None:
    """The number of the row with the titles, and the position of the wanted one."""
    found = [
        (sum(cell is not None for cell in row) == 1, number, at)
        for number, row in enumerate(head, 1)
        if (at := tables.text_column(row, column)) is not None
    ]
    # A caption above the table may be the same word as the title.
    return min(found)[1:] if found else None


def read(source: Input) -> Iterator[Document]:
    tried: list[_Row] = []
    has_column = False
    with source.open_binary() as stream:
        archives.check(stream, source.name)
        with closing(_load(stream, read_only=True, data_only=True)) as book:
            for sheet in book.worksheets:
                rows = _rows(sheet)
                tried += (head := list(islice(rows, tables.TITLE_ROWS)))
                if found := _titles(head, source.column):
                    has_column, (title_row, at) = True, found
                    titles = tables.titles_of(head[title_row - 1], at, source.name)
                    for number, cells in enumerate(chain(head[title_row:], rows), title_row + 1):
                        if any(cell is not None for cell in cells):
                            titles += [f"column_{n + 1}" for n in range(len(titles), len(cells))]
                            location: Location = {
                                "file": source.name,
                                "sheet": sheet.title,
                                "row": number,
                            }
                            yield tables.document(titles, at, cells, location)
    if not has_column:
        raise tables.no_column(source, tried)


def mark(source: Input, found: Iterable[Marks], stream: IO[bytes]) -> None:
    """Copy the workbook, with one more column on each sheet that was read."""
    column = tables.Column(found)
    with source.open_binary() as original:
        members = archives.check(original, source.name).infolist()
        if sum(m.file_size for m in members if m.filename.endswith(".xml")) > MAX_COPIED_BYTES:
            raise InputError(
                f"{source.name}: a workbook that unpacks to more than {MAX_COPIED_BYTES:,} bytes "
                "is not copied; write CSV"
            )
        book = _load(original, rich_text=True)
    for sheet in book.worksheets:
        last = max(sheet.max_column, 1)
        head = list(sheet.iter_rows(1, min(tables.TITLE_ROWS, sheet.max_row), values_only=True))
        if titles := _titles(head, source.column):
            sheet.cell(titles[0], last + 1, records.free_name("mwes", head[titles[0] - 1]))
            for number in range(titles[0] + 1, sheet.max_row + 1):
                if mwes := column.take(number, sheet.title):
                    text = ILLEGAL_CHARACTERS_RE.sub("", tables.headwords(mwes))
                    # Otherwise text that starts with = would be a formula.
                    sheet.cell(number, last + 1, text).data_type = "s"
    book.save(stream)
