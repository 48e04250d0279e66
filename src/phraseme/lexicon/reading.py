"""Lists of expressions: one a line, or a CSV, TSV or JSON Lines table with categories."""

import csv
import io
import os
from collections.abc import Iterable, Iterator

import orjson

from phraseme import files
from phraseme.categories import LABELS
from phraseme.errors import InputError
from phraseme.files import StrPath
from phraseme.formats import blocks
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry

MAX_ENTRIES = 1_000_000

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
"""A spreadsheet runs a cell that starts with one of these, unless an apostrophe comes first."""

_EXPRESSION_TITLES = {"lemma", "expression", "expressions", "mwe", "mwes", "idiom", "idioms"}
_EXPRESSION_TITLES |= {"phrase", "phrases", "term", "terms", "headword", "entry"}
_CATEGORY_TITLES = {"category", "type", "label"}


Lexicon = StrPath | Iterable[str | Entry]
"""A file, or expressions."""

_Row = tuple[int, list[str]]


def entries_of(lexicon: Lexicon | None, encoding: str = "utf-8") -> list[Entry]:
    if isinstance(lexicon, str | os.PathLike):
        return read_lexicon(lexicon, encoding)
    return [Entry(entry) if isinstance(entry, str) else entry for entry in lexicon or ()]


def read_lexicon(path: StrPath, encoding: str = "utf-8") -> list[Entry]:
    """The entries of a list with one a line, or of a CSV, TSV or JSON Lines table."""
    name, kind = blocks.name_of(path), files.extension(path)
    parts, lines = [], 0
    stream = blocks.open_text(path, encoding)
    for block in blocks.cut(stream, name, blocks.after_line, option="--lexicon-encoding"):
        parts.append(block.text.replace("\ufeff", ""))
        lines += sum(1 for line in block.text.split("\n") if line.strip())
        if lines > MAX_ENTRIES + 1:
            raise InputError(f"{name}: a lexicon may have at most {MAX_ENTRIES:,} entries")
    text = "".join(parts)
    if kind == "jsonl":
        rows = list(_json_rows(text, name))
    elif kind in ("csv", "tsv"):
        rows = _without_titles(list(_table_rows(text, name, kind)))
    else:
        rows = [(n, line.split("\t")) for n, line in enumerate(map(str.strip, text.split("\n")), 1)]
    entries = []
    for line, cells in rows:
        expression, category = (" ".join(c.split()) for c in [*cells, "", ""][:2])
        if expression.count(" ") >= MAX_ENTRY_WORDS:
            raise InputError.at(name, line, f"an entry of more than {MAX_ENTRY_WORDS} words")
        if expression:
            entries.append(Entry(expression, category))
    if not entries:
        raise InputError(f"{name}: the lexicon has no entries")
    return entries


def _unescaped(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'").startswith(FORMULA_STARTS) else cell


def _json_rows(text: str, name: str) -> Iterator[_Row]:
    for line, record in enumerate(text.split("\n"), 1):
        if record.strip():
            try:
                entry = orjson.loads(record)
                yield line, [entry["lemma"].strip(), (entry.get("category") or "").strip()]
            except (orjson.JSONDecodeError, KeyError, TypeError, AttributeError):
                raise InputError.at(name, line, "expected a JSON object with a 'lemma'") from None


def _table_rows(text: str, name: str, kind: str) -> Iterator[_Row]:
    """The rows that hold anything. Spreadsheets in many locales write CSV with semicolons."""
    sample = text.split("\n", 200)[:200]
    delimiter = max("\t;,", key=lambda mark: sum(mark in line for line in sample))
    titled = not _EXPRESSION_TITLES.isdisjoint(sample[0].lower().split(","))
    if delimiter not in text or (kind == "tsv" and delimiter == "," and not titled):
        delimiter = "\t"
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if len(cells) == 1 and cells[0].count("\n") > 1:
                raise InputError.at(name, reader.line_num, "a quotation mark is never closed")
            if any(cell.strip() for cell in cells) and not cells[0].startswith("sep="):
                yield reader.line_num, [_unescaped(cell.strip()) for cell in cells]
    except csv.Error as error:
        raise InputError.at(name, reader.line_num, str(error)) from None


def _without_titles(rows: list[_Row]) -> list[_Row]:
    """Expression and category, from the columns that a header names or else from the first two."""
    for at, (_, cells) in enumerate(rows[:10]):
        titles = [cell.lower() for cell in cells]
        named = [
            [i for i, title in enumerate(titles) if title in known][:1]
            for known in (_EXPRESSION_TITLES, _CATEGORY_TITLES)
        ]
        # Further down, a row with "idiom" in its second cell is an entry and its category.
        alone = sum(map(bool, cells)) == 1
        if named[1] or (named[0] and (alone or named[0] == [0])):
            if alone and any(c.lower() in _CATEGORY_TITLES for _, r in rows[at:10] for c in r):
                continue
            wanted = (named[0] or [int(named[1] == [0])]) + named[1]
            return [(n, [row[i] for i in wanted if i < len(row)]) for n, row in rows[at + 1 :]]
    if all(len(cells) > 1 and cells[0] in LABELS for _, cells in rows):
        return [(line, cells[1::-1]) for line, cells in rows]
    return rows
