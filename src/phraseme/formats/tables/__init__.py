"""Tables: one column is read as text, and a copy of the table gains a column of MWEs."""

from collections.abc import Iterable, Sequence
from typing import Any

from phraseme.corpus import Location, Mwe, Record
from phraseme.errors import InputError
from phraseme.formats import records
from phraseme.formats.documents import Document, Marks
from phraseme.formats.inputs import Input

TITLE_ROWS = 30
"""How far down the titles may be."""

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def text_column(row: Sequence[object], column: str | None) -> int | None:
    """The position of the wanted title in a row. Case and spaces count only if they decide."""
    wanted = column or "text"
    if wanted in row:
        return list(row).index(wanted)
    words = wanted.casefold().split()
    return next((at for at, cell in enumerate(row) if str(cell).casefold().split() == words), None)


def titles_of(row: Sequence[object], at: int, name: str) -> list[str]:
    """A different name for each column."""
    if list(row).count(row[at]) > 1:
        raise InputError(f"{name}: two columns are called {row[at]!r}")
    titles: list[str] = []
    for number, cell in enumerate(row, 1):
        title = "" if cell is None else str(cell)
        titles.append(title if title and title not in titles else f"{title or 'column'}_{number}")
    return titles


def no_column(source: Input, rows: Sequence[Sequence[object]]) -> InputError:
    """Lists the first of the fullest rows, which most likely has the titles."""
    fullest = max(rows, key=lambda row: sum(cell not in (None, "") for cell in row), default=())
    return records.no_column(source.name, source.column, fullest)


def document(titles: Sequence[str], at: int, cells: Sequence[Any], location: Location) -> Document:
    fields = dict.fromkeys(titles) | dict(zip(titles, cells, strict=False))
    text = fields[titles[at]]
    return Document("" if text is None else str(text), location, Record(fields, titles[at]))


class Column:
    """The MWEs of each row, from results that come in the order of the rows."""

    def __init__(self, found: Iterable[Marks]) -> None:
        self._found = iter(found)
        self._next = next(self._found, None)

    def take(self, row: int, sheet: str | None = None) -> Sequence[Mwe]:
        if not self._next or (self._next[0].get("sheet"), self._next[0]["row"]) != (sheet, row):
            return ()
        mwes, self._next = self._next[1], next(self._found, None)
        return mwes


def headwords(mwes: Sequence[Mwe]) -> str:
    return "; ".join(mwe.lemma for mwe in mwes)


def inert(text: str) -> str:
    """With an apostrophe before it, if a spreadsheet would run it as a formula."""
    return "'" + text if text.lstrip(" '").startswith(_FORMULA_STARTS) else text
