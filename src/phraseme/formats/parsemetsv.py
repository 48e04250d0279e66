"""The format of PARSEME 1.0: four columns, with lemmas and syntax in a companion ``.conllu``."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, zip_longest

from phraseme.corpus import Sentence
from phraseme.errors import InputError
from phraseme.formats import rows
from phraseme.formats.blocks import Block
from phraseme.formats.rows import CONLLU, MWE

_COLUMNS = ("ID", "FORM", "MISC", MWE)
_NO_SPACE = "SpaceAfter=No"
_BLANK_LINES = re.compile(r"\n(?:[^\S\n]*\n)+")
_ROW = re.compile(r"^\ufeff?[0-9]", re.MULTILINE)


def _records(text: str) -> list[str]:
    return [record for record in _BLANK_LINES.split(text) if _ROW.search(record)]


def pair(blocks: Iterable[Block], companion: Iterable[Block], name: str) -> Iterator[Block]:
    """Give each block the name of the companion file and as many of its sentences as it has."""
    records = (record for block in companion for record in _records(block.text))
    for block in blocks:
        share = islice(records, len(_records(block.text)))
        yield replace(block, context="\n\n".join([name, *share]))
    if next(records, None) is not None:
        raise InputError(f"{name}: has more sentences than the parsemetsv file beside it")


def parse(block: Block) -> list[Sentence]:
    sentences = rows.parse(block, _COLUMNS)
    for read in sentences:
        if read.header != _COLUMNS:
            raise read.error(0, "parsemetsv has no header; is this a cupt file?")
        read.columns["MISC"] = [
            _NO_SPACE if cell == "nsp" else "_" for cell in read.columns["MISC"]
        ]
        read.columns[MWE] = [cell.strip(" _") or "*" for cell in read.columns[MWE]]
        for i, (before, row) in enumerate(read.others):
            if not isinstance(row, str):
                misc = _NO_SPACE if row["MISC"] == "nsp" else "_"
                read.others[i] = before, {**row, "MISC": misc, MWE: row[MWE].strip(" _") or "*"}
    if block.context:
        _add_companion(sentences, block)
    return [read.sentence(annotated=True) for read in sentences]


def _add_companion(sentences: list[rows.Rows], block: Block) -> None:
    name, _, text = block.context.partition("\n\n")
    try:
        parses = rows.parse(Block(text), CONLLU)
    except InputError as error:
        cause = str(error).partition(": ")[2]
        raise InputError.at(block.name, block.line, f"from here on, {name} has {cause}") from None
    for read, parsed in zip(sentences, [*parses, *[None] * len(sentences)], strict=False):
        if parsed is None:
            raise read.error(0, f"{name} has no sentence for this one")
        for i, (ours, theirs) in enumerate(
            zip_longest(read.columns["FORM"], parsed.columns["FORM"])
        ):
            if ours != theirs:
                raise read.error(i, f"the word is {ours!r} here and {theirs!r} in {name}")
        misc = [
            ours if theirs == "_" else theirs if ours in theirs + "_" else f"{theirs}|{ours}"
            for ours, theirs in zip(read.columns["MISC"], parsed.columns["MISC"], strict=True)
        ]
        read.columns = parsed.columns | read.columns | {"MISC": misc}


def render(sentence: Sentence) -> str:
    table = rows.table_of(sentence)
    cells, own = rows.mwe_column(sentence, table)
    columns = {
        "FORM": table.columns["FORM"],
        "MISC": [_spacing(cell) for cell in table.columns.get("MISC") or ["_"] * len(cells)],
        MWE: [_code(cell) for cell in cells],
    }
    others = list(table.others)
    for i, (before, row) in enumerate(others):
        if not isinstance(row, str):
            code = _code(row.get(MWE, "_")) if own else "_"
            others[i] = before, {**row, "MISC": _spacing(row.get("MISC", "_")), MWE: code}
    return rows.render(_COLUMNS, columns, others)


def _spacing(misc: str) -> str:
    return "nsp" if _NO_SPACE in misc else "_"


def _code(cell: str) -> str:
    return "_" if cell == "*" else cell
