"""Checking a file against the rules of the official PARSEME validators."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import replace

from phraseme.categories import INVENTORIES, in_edition
from phraseme.corpus import Sentence, Table
from phraseme.errors import InputError, UsageError
from phraseme.files import StrPath
from phraseme.formats import Source, codes, rows
from phraseme.formats.blocks import Block
from phraseme.formats.rows import MWE
from phraseme.text.words import Splitter

_UPOS = frozenset(
    "ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split()  # noqa: SIM905
)

_FEATURE = re.compile(
    r"([A-Z0-9][A-Za-z0-9]*(?:\[[a-z0-9]+\])?)=[A-Z0-9][A-Za-z0-9]*(,[A-Z0-9][A-Za-z0-9]*)*"
)
_SPACED_CELL = re.compile(r"(?:^|\t)[^\S\t]|[^\S\t](?:\t|$)|[^\S\t]{2}")

_Problem = tuple[int, str]


def validate(
    path: StrPath,
    format: str | None = None,
    *,
    edition: str | None = None,
    blind: bool = False,
    encoding: str = "utf-8",
) -> Iterator[str]:
    """One message for each problem, with file and line. A row that cannot be read ends the check.

    Without an edition, a cupt file is held to the rules that all editions share, and any category
    passes. Files in other formats only have to be readable; one of no known format is cupt.
    """
    if edition not in (None, *INVENTORIES):
        raise UsageError(f"unknown edition {edition!r}; choose from {', '.join(INVENTORIES)}")
    source, identifiers = Source(path, format, encoding), set[str]()
    if source.format == "text" and format is None:
        source = replace(source, stated_format="cupt")
    is_cupt, block = source.format == "cupt", None
    try:
        for block in filter(lambda each: each.text or each.documents, source.blocks("und")):
            problems: list[_Problem] = []
            if is_cupt and block.offset == 0:
                problems += _opening(block.text, edition)
            if is_cupt and edition == "2.0":
                problems += _spaces(block)
            for sentence in source.parse(block, Splitter()):
                if is_cupt:
                    problems += _cells(sentence, edition, blind)
                if is_cupt and edition == "2.0":
                    problems += _rules_of_2_0(sentence, identifiers)
            for line, cause in sorted(problems):
                yield f"{block.name}:{line}: {cause}"
    except InputError as error:
        yield str(error)
        return
    if block is None:
        yield f"{path}:1: the file is empty"
    elif is_cupt and edition == "2.0" and not block.text.endswith("\n\n"):
        yield f"{block.name}:{block.line + block.text.count(chr(10))}: no blank line at the end"


def _opening(text: str, edition: str | None) -> Iterator[_Problem]:
    if edition == "2.0" and text.startswith("\ufeff"):
        yield 1, "a byte-order mark"
    header = rows.declared_header(text.removeprefix("\ufeff").partition("\n")[0]) or ()
    if MWE not in header or (edition == "2.0" and "ID" not in header):
        yield 1, f"the first line must be '# global.columns = ID FORM … {MWE}'"


def _spaces(block: Block) -> Iterator[_Problem]:
    """From the lines themselves, since reading strips some of them."""
    for number, line in enumerate(block.text.split("\n"), block.line):
        if not line.startswith("#") and _SPACED_CELL.search(line):
            yield number, "a cell has a space at its start or end, or two in a row"


def _features(cell: str) -> str | None:
    """What is wrong with a FEATS cell."""
    found = [_FEATURE.fullmatch(feature) for feature in cell.split("|")]
    names = [each[1].lower() for each in found if each]
    if len(names) < len(found):
        return None if cell == "_" else f"bad FEATS {cell[:40]!r}; expected Case=Nom|Number=Sing"
    features = cell.lower().split("|")
    if len(set(names)) < len(names) or features != sorted(features):
        return "FEATS must be sorted, and name each feature once"
    return None


def _word_lines(sentence: Sentence, table: Table) -> Sequence[int]:
    taken = {before + rank for rank, (before, _) in enumerate(table.others)}
    return [
        sentence.origin[1] + n for n in range(len(sentence.forms) + len(taken)) if n not in taken
    ]


def _cells(sentence: Sentence, edition: str | None, blind: bool) -> Iterator[_Problem]:
    table = rows.table_of(sentence)
    lines = _word_lines(sentence, table)
    cells = [(line, c, False) for line, c in zip(lines, table.columns.get(MWE, ()), strict=False)]
    for name, column in table.columns.items():
        if "" in column:
            yield lines[column.index("")], f"the {name} cell is empty"
    for rank, (before, row) in enumerate(table.others):
        if not isinstance(row, str):
            line = sentence.origin[1] + before + rank
            cells.append((line, row.get(MWE, "*"), True))
            yield from ((line, f"the {name} cell is empty") for name in row if not row[name])
    numbers: set[int] = set()
    for line, cell, is_other in sorted(cells):
        if (cell == "_") != blind:
            yield (
                line,
                "a blind file has only _ for MWEs" if blind else "_ for MWEs; use * or --blind",
            )
        elif is_other and edition == "2.0" and cell not in ("*", "_"):
            yield line, "a range or an empty node takes *"
        try:
            found = codes.parse_cell(cell)
        except ValueError as error:
            yield line, str(error)
            continue
        for number, category in found:
            if (category is None) != (number in numbers):
                yield line, f"MWE {number} must have its category on its first word, and only there"
            elif category and edition and in_edition(category, edition) != category:
                yield line, f"{category} is not a category of edition {edition}"
            if edition == "2.0" and not 0 < number <= len(cells):
                yield line, f"MWE number {number} is out of range"
            numbers.add(number)


def _rules_of_2_0(sentence: Sentence, identifiers: set[str]) -> Iterator[_Problem]:
    table, first = rows.table_of(sentence), sentence.origin[1]
    identifier = table.comment("source_sent_id")
    if identifier is None or len(identifier.split()) != 3:
        yield first, "expected '# source_sent_id = URI PATH ID'"
    elif identifier in identifiers:
        yield first, f"source_sent_id {identifier} is not unique"
    identifiers.add(identifier or "")
    for key in ("sent_id", "metadata"):
        if table.comment(key) is not None:
            yield first, f"a release has no '# {key}' comment"
    written = "".join(form + " " * space for form, _, space in table.tokens())
    if (text := table.comment("text")) is None:
        yield first, "expected '# text = …'"
    elif text.split() != written.split():
        yield first, "'# text' differs from the forms and their SpaceAfter=No"
    for line, cell in zip(
        _word_lines(sentence, table), table.columns.get("FEATS", ()), strict=False
    ):
        if cause := _features(cell):
            yield line, cause
    blank = ["_"] * len(sentence.forms)
    columns = [table.columns.get(name, blank) for name in ("FORM", "UPOS", "HEAD", "DEPREL")]
    for line, form, upos, head, relation in zip(
        _word_lines(sentence, table), *columns, strict=True
    ):
        if not unicodedata.is_normalized("NFC", form):
            yield line, "the form is not in Unicode NFC"
        if upos not in _UPOS:
            yield line, f"{upos} is not a UPOS tag"
        elif (
            not (head.isdecimal() and len(head) < 9 and int(head) <= len(blank)) or relation == "_"
        ):
            yield line, "HEAD and DEPREL must attach the word inside its sentence"
