"""CSV and TSV, as spreadsheets save them: with semicolons, and with rows above the titles."""

import csv
import io
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import IO, NamedTuple

import orjson

from phraseme.corpus import Location, Sentence
from phraseme.errors import InputError
from phraseme.formats import blocks, jsonl, records, tables
from phraseme.formats.documents import Document, Marks
from phraseme.formats.inputs import Input

MAX_ROW_LINES = 100_000


class _Row(NamedTuple):
    number: int
    cells: list[str]
    written: str


@dataclass(frozen=True, slots=True)
class _Layout:
    delimiter: str
    title_row: int
    titles: list[str]
    text_at: int


def _lines(source: Input) -> Iterator[str]:
    stream = source.open_text(keep_newlines=True)
    for block in blocks.cut(stream, source.name, blocks.after_any_line, unit="row"):
        yield from io.StringIO(block.text, newline="")


def _rows(lines: Iterator[str], delimiter: str, name: str) -> Iterator[_Row]:
    csv.field_size_limit(max(csv.field_size_limit(), blocks.MAX_RECORD_CHARACTERS))
    taken: list[str] = []
    returned: deque[str] = deque()

    def next_line() -> str:
        if len(taken) > MAX_ROW_LINES:
            raise csv.Error(f"it runs over more than {MAX_ROW_LINES:,} lines")
        taken.append(returned.popleft() if returned else next(lines, ""))
        return taken[-1].removeprefix("\ufeff")

    number, reader = 0, None
    while True:
        reader = reader or csv.reader(iter(next_line, ""), delimiter=delimiter, strict=True)
        number += 1
        try:
            if (cells := next(reader, None)) is None:
                return
        except csv.Error as error:
            if delimiter != "\t":
                cause = f"row {number} has a quote that is not closed or not doubled ({error})"
                raise InputError(f"{name}: {cause}") from None
            # Most programs write TSV with no quoting, so a cell may open with a quote of its own.
            returned.extendleft(reversed(taken[1:]))
            del taken[1:]
            cells, reader = taken[0].rstrip("\r\n").split("\t"), None
        yield _Row(number, cells, "".join(taken))
        taken.clear()


def _open(source: Input) -> tuple[_Layout | None, Iterator[_Row]]:
    """The layout is that in which a row has the wanted title. An empty file has none."""
    lines = _lines(source)
    head = list(islice(lines, tables.TITLE_ROWS))
    if not "".join(head).strip("\ufeff \r\n"):
        return None, iter(())
    tried: list[list[str]] = []
    matches = []
    for delimiter in "\t,;" if source.format == "tsv" else ",;\t":
        with suppress(InputError):
            for row in _rows(iter(head), delimiter, source.name):
                tried.append(row.cells)
                if (at := tables.text_column(row.cells, source.column)) is not None:
                    matches.append((row, delimiter, at))
    if not matches:
        raise tables.no_column(source, tried)
    # A caption above the table may be the same word as the title.
    row, delimiter, at = min(matches, key=lambda m: (len(m[0].cells) == 1, m[0].number))
    layout = _Layout(delimiter, row.number, tables.titles_of(row.cells, at, source.name), at)
    return layout, _rows(chain(head, lines), delimiter, source.name)


def read(source: Input) -> Iterator[Document]:
    layout, rows = _open(source)
    for row in rows:
        if layout and row.number > layout.title_row and (row.cells or len(layout.titles) == 1):
            if any(row.cells[len(layout.titles) :]):
                raise InputError(
                    f"{source.name}: row {row.number} has {len(row.cells)} cells under "
                    f"{len(layout.titles)} titles; a cell with {layout.delimiter!r} needs quotes"
                )
            location: Location = {"file": source.name, "row": row.number}
            yield tables.document(layout.titles, layout.text_at, row.cells, location)


def _written(cells: Sequence[str], delimiter: str) -> str:
    line = io.StringIO()
    # Quoting every cell keeps it whole in a spreadsheet that splits at another mark.
    dialect = "excel-tab" if delimiter == "\t" else "unix"
    csv.writer(line, dialect, delimiter=delimiter, lineterminator="\r\n").writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def mark(source: Input, found: Iterable[Marks], stream: IO[bytes]) -> None:
    """Copy the table, each row as it was written, with one more cell."""
    (layout, rows), column = _open(source), tables.Column(found)
    for row in rows:
        assert layout is not None
        body, mwes = row.written.rstrip("\r\n"), column.take(row.number)
        ending = row.written[len(body) :]
        if row.number >= layout.title_row and row.cells:
            is_title, delimiter = row.number == layout.title_row, layout.delimiter
            cell = records.free_name("mwes", row.cells) if is_title else tables.headwords(mwes)
            lack = len(layout.titles) - len(row.cells)
            body = body + delimiter * lack if lack >= 0 else body.removesuffix(delimiter * -lack)
            body += delimiter + (cell and _written([tables.inert(cell)], delimiter))
        stream.write((body + ending).encode())


def render(sentence: Sentence) -> str:
    """A row for a record or sentence of any format, as JSON, from which `frame` takes titles."""
    row = dict(sentence.fields or {"place": sentence.place, "text": sentence.text})
    if sentence.fields and sentence.location:
        row[records.free_name("place", row)] = sentence.place
    row[records.free_name("mwes", row)] = tables.headwords(sentence.mwes)
    return jsonl.dumps({title: _cell(value) for title, value in row.items()})


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        return jsonl.dumps(value)
    return tables.inert(value) if isinstance(value, str) else "" if value is None else str(value)


def frame(rendered: Iterable[str], delimiter: str) -> Iterator[str]:
    titles: list[str] = []
    for number, row in enumerate(map(orjson.loads, rendered), 1):
        if not titles:
            titles = list(row)
            # Without a byte-order mark, Excel reads a CSV file in the locale's encoding.
            mark = "\ufeff" * (delimiter == ",")
            yield mark + _written(list(map(tables.inert, titles)), delimiter) + "\n"
        if further := [title for title in row if title not in titles]:
            raise InputError(
                f"record {number} has a field {further[0]!r} that the first lacks, "
                "so they make no table; write JSON Lines"
            )
        yield _written([row.get(title, "") for title in titles], delimiter) + "\n"
