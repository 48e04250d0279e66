"""The rows of a list in CSV, TSV or plain text."""

import csv
import re
from collections.abc import Iterator

from phraseme.errors import InputError
from phraseme.formats.tables import inert
from phraseme.lexicon.layout import Row, is_category, role_of

_QUOTED = re.compile('"[^"]*"')
_STATED_DELIMITER = re.compile(r'"?sep=([,;|\t])')
_SAMPLE_LINES = 200


def unescaped(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from running it as a formula."""
    return cell[1:] if cell[:1] == "'" and inert(cell[1:]) == cell else cell


def text_rows(lines: list[str], name: str, kind: str) -> Iterator[Row]:
    """Every row, empty ones too. ``kind`` is the file's extension."""
    delimiter = _delimiter(lines[:_SAMPLE_LINES], kind)
    if delimiter is None and (kind in ("csv", "tsv") or any("\t" in line for line in lines)):
        delimiter = "," if kind == "csv" else "\t"
    if delimiter is None:
        return (Row(number, [line.strip()]) for number, line in enumerate(lines, 1))
    return _delimited_rows(lines, name, delimiter)


def _delimiter(sample: list[str], kind: str) -> str | None:
    """The mark that sets off titles or categories, or else the one that most lines have."""
    if stated := next(filter(None, map(_STATED_DELIMITER.match, sample)), None):
        return stated[1]

    def evidence(mark: str) -> tuple[int, int, int]:
        lines = [line for line in sample if mark in _QUOTED.sub("", line)]
        rows = [[cell.strip('" \n') for cell in line.split(mark)] for line in lines]
        titled = any(sum(role_of(cell) is not None for cell in row) > 1 for row in rows)
        telling = sum(any(role_of(cell) or is_category(cell) for cell in row) for row in rows)
        # Outside CSV files, a comma is part of an expression unless the cells show otherwise.
        usual = mark == "\t" or (kind == "csv" and mark != "|")
        parts_cells = titled or usual or (kind in ("csv", "tsv") and 2 * telling > len(sample))
        return (titled, telling, len(rows)) if parts_cells else (0, 0, 0)

    best = max("\t;,|", key=evidence)
    return best if any(evidence(best)) else None


def _delimited_rows(lines: list[str], name: str, delimiter: str) -> Iterator[Row]:
    # With an empty line after the last, a quotation left open always takes in a further line.
    lines = [*lines, "\n"]
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    done = 0
    try:
        for cells in reader:
            own = lines[done : reader.line_num]
            if len(own) > 1:
                next(csv.reader(own, delimiter=delimiter, skipinitialspace=True, strict=True))
            if not _STATED_DELIMITER.match(own[0]):
                cells = [unescaped(cell.strip()) for cell in cells]
                by_commas = delimiter == "," and len(cells) > 1 and '"' not in own[0]
                yield Row(done + 1, cells, own[0].strip() if by_commas else "")
            done = reader.line_num
    except csv.Error:
        raise InputError.at(name, done + 1, "a quotation mark is never closed") from None
