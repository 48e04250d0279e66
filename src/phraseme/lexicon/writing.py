"""Writing extracted expressions as a list that a spreadsheet opens and `--lexicon` reads back."""

import csv
import io
import os
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, fields
from itertools import chain
from pathlib import Path

import orjson

from phraseme import files
from phraseme.errors import UsageError
from phraseme.files import StrPath
from phraseme.formats import names, tables
from phraseme.views.terminal import inert, one_line

LEXICON_FORMATS = ("csv", "tsv", "jsonl")
_EXTENSIONS = {name: name for name in LEXICON_FORMATS} | {"": "tsv", "text": "tsv"}


@dataclass(frozen=True, slots=True)
class Expression:
    """One row of the list."""

    lemma: str
    category: str
    count: int
    variants: list[str]
    """As written, in lower case, most frequent first."""
    mean_score: float | None
    new: bool | None
    """Whether it is in neither the model's corpus nor a dictionary; None without a model."""
    examples: list[str]
    """Each with its place, and with the expression's words in brackets."""
    meaning: str | None = None
    association: float | None = None
    """How strongly its words attract each other in this text."""
    checksum: str | None = None
    """Marks a model's finding, which is no entry of a lexicon until someone edits it."""


def lexicon_format(path: StrPath, stated: str | None) -> str:
    """The format that is stated, or else the one that the extension tells."""
    choices = ", ".join(LEXICON_FORMATS)
    if stated not in (None, *LEXICON_FORMATS):
        raise UsageError(f"unknown format {stated!r}; choose from {choices}")
    is_folder = str(path).endswith(("/", os.sep)) or Path(path).is_dir()
    extension = "" if is_folder else names.told_by(path)
    if told := stated or _EXTENSIONS.get(extension):
        return told
    raise UsageError(
        f"{path}: a list cannot be written as .{files.extension(path)}; choose from {choices}"
    )


def write_lexicon(
    expressions: Iterable[Expression],
    path: StrPath,
    format: str | None = None,
    *,
    force: bool = False,
) -> None:
    """Write CSV, TSV or JSON Lines. A file that a person made or corrected needs ``force``."""
    kind = lexicon_format(path, format)
    files.guard_output(path, force=force)
    if kind == "jsonl":
        files.write_text(
            (inert(orjson.dumps(asdict(e)).decode()) + "\n" for e in expressions), path
        )
    else:
        # Without a byte-order mark, Excel reads a CSV file in the locale's encoding.
        mark = ["\ufeff"] * (kind == "csv" and path != "-")
        files.write_text(chain(mark, _rows(expressions, "," if kind == "csv" else "\t")), path)


def _rows(expressions: Iterable[Expression], delimiter: str) -> Iterator[str]:
    titles = [column.name for column in fields(Expression)]
    for row in chain([titles], ([_cell(getattr(e, t)) for t in titles] for e in expressions)):
        line = io.StringIO()
        # Quoting every cell keeps it whole in a spreadsheet that splits at semicolons.
        dialect = "unix" if delimiter == "," else "excel-tab"
        csv.writer(line, dialect, lineterminator="\n").writerow(row)
        yield line.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    text = " | ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return tables.inert(one_line(text).strip())
