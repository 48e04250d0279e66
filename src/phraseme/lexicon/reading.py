"""Lists of expressions: one a line, a table in CSV, TSV, XLSX or JSON Lines, or Wiktionary's."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import orjson

from phraseme.corpus import REJECTED
from phraseme.errors import InputError, import_extra
from phraseme.files import StrPath
from phraseme.formats import READERS, blocks, names
from phraseme.lexicon import wiktextract
from phraseme.lexicon.corrections import checksum
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry
from phraseme.lexicon.layout import Layout, Record, role_of
from phraseme.lexicon.tables import text_rows

MAX_ENTRIES = 1_000_000
MAX_TABLE_CHARACTERS = 200_000_000

_JSON_LINES = ("jsonl", "json")
_LISTS = ("text", "csv", "tsv", "xlsx", "markdown", *_JSON_LINES)
_RUN_ON = re.compile(r"\n[^\n,;\t]*[\n,;\t]")
"""More than a cell that was broken over two lines."""

Lexicon = StrPath | Iterable[str | Entry]
"""A file, or expressions."""


def entries_of(lexicon: Lexicon | None, encoding: str = "utf-8") -> list[Entry]:
    if isinstance(lexicon, str | os.PathLike):
        return read_lexicon(lexicon, encoding)
    given = () if lexicon is None else lexicon
    return [Entry(entry) if isinstance(entry, str) else entry for entry in given]


def read_lexicon(path: StrPath, encoding: str = "utf-8") -> list[Entry]:
    """The entries of a list, without the rows in which `extract` only reports a model's finding."""
    name, entries, is_empty = blocks.name_of(path), [], True
    for record in _records(path, name, encoding):
        cells = (record.expression, record.category, record.meaning)
        expression, category, meaning = (" ".join(cell.split()) for cell in cells)
        is_empty = is_empty and not expression
        if not expression or (record.checksum and record.checksum == checksum(*cells)):
            continue
        if expression.count(" ") >= MAX_ENTRY_WORDS:
            raise InputError.at(name, record.line, f"an entry of more than {MAX_ENTRY_WORDS} words")
        if _RUN_ON.search(record.expression) or _RUN_ON.search(record.category):
            raise InputError.at(name, record.line, "a quotation mark takes in the rows below it")
        # Mistyped, this category would find the expression where it was meant to block it.
        if "".join(filter(str.isalpha, category.lower())) == REJECTED.lower():
            category = REJECTED
        entries.append(Entry(expression, category, meaning=meaning))
        _check_size(len(entries), name)
    if is_empty:
        raise InputError(f"{name}: the lexicon has no entries")
    return entries


def _check_size(entries: int, name: str) -> None:
    if entries > MAX_ENTRIES:
        raise InputError(f"{name}: a lexicon may have at most {MAX_ENTRIES:,} entries")


def _records(path: StrPath, name: str, encoding: str) -> Iterator[Record]:
    kind = names.told_by(path)
    if kind not in _LISTS and (kind in READERS or names.is_foreign(kind)):
        known = "plain text, CSV, TSV, XLSX or JSON Lines"
        raise InputError(f"{name}: a .{kind} file cannot be a lexicon; save the list as {known}")
    if kind == "xlsx":
        sheets = import_extra("phraseme.lexicon.workbook", "documents").sheets(path)
        return chain.from_iterable(sheet.records() for sheet in sheets)
    lines = _lines(path, name, encoding)
    first = next(lines, "")
    lines = chain([first], lines)
    if kind in _JSON_LINES or first.startswith('{"'):
        return _json_records(lines, name)
    return Layout.of(name, text_rows(_held(lines, name), name, kind)).records()


def _lines(path: StrPath, name: str, encoding: str) -> Iterator[str]:
    stream = blocks.open_text(path, encoding)
    for block in blocks.cut(stream, name, blocks.after_line, option="--lexicon-encoding"):
        for line in block.text.replace("\ufeff", "").removesuffix("\n").split("\n"):
            yield line + "\n"


def _held(lines: Iterable[str], name: str) -> list[str]:
    """A table's layout is told from all its rows, so it is held whole."""
    held, filled, size = [], 0, 0
    for line in lines:
        filled, size = filled + (not line.isspace()), size + len(line)
        held.append(line)
        _check_size(filled - 1, name)
        if size > MAX_TABLE_CHARACTERS or len(held) > 3 * MAX_ENTRIES:
            limits = f"{MAX_TABLE_CHARACTERS:,} characters and {3 * MAX_ENTRIES:,} lines"
            raise InputError(f"{name}: a table may have at most {limits}")
    return held


def _json_records(lines: Iterable[str], name: str) -> Iterator[Record]:
    language, taken = None, set()
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            fields = orjson.loads(line)
            if not wiktextract.is_wiktextract(fields):
                yield _record_of(fields, number)
                continue
            entry = wiktextract.entry_of(fields)
        except orjson.JSONDecodeError, KeyError, TypeError, AttributeError:
            cause = "expected one JSON object a line, with an 'expression' or a 'lemma'"
            raise InputError.at(name, number, cause) from None
        if entry is None:
            continue
        if (own := fields.get("lang")) != (language := language or own) and own:
            cause = f"entries of several languages ({language}, {own}); use one language's file"
            raise InputError.at(name, number, cause)
        # Wiktionary has an object for each etymology.
        if (key := (entry.expression, entry.category)) not in taken:
            taken.add(key)
            yield Record(number, *key, entry.meaning)


def _record_of(fields: dict[str, Any], line: int) -> Record:
    """The keys are the titles of a table."""
    cells = {role_of(key): value for key, value in reversed(fields.items()) if value is not None}
    cells |= {role: fields[role] for role in Record._fields[1:] if fields.get(role)}
    expression = fields.get("expression") or fields.get("lemma") or cells["expression"]
    others = (cells.get(role, "").strip() for role in Record._fields[2:])
    return Record(line, expression.strip(), *others)
