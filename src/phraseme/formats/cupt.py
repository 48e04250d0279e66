"""The PARSEME format from edition 1.1 on: CoNLL-U with named columns, one of them for MWEs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from phraseme.corpus import Sentence
from phraseme.formats import rows
from phraseme.formats.blocks import Block
from phraseme.formats.rows import CUPT, MWE, Other

_HEADER_LINE = re.compile(r"^\ufeff?(#\s*global\.columns\s*=.*)", re.MULTILINE)
_SENT_ID = re.compile(r"#\s*sent_id\s*=\s*(\S+)\s*")
_UNNUMBERED = "# source_sent_id = . . \n"


def carry_header(blocks: Iterable[Block]) -> Iterator[Block]:
    """Tell each block which header is in force at its start."""
    header = ""
    for block in blocks:
        yield replace(block, context=header)
        if "global.columns" in block.text:
            header = [header, *_HEADER_LINE.findall(block.text)][-1]


def parse(block: Block) -> list[Sentence]:
    sentences = []
    for read in rows.parse(block, rows.declared_header(block.context) or CUPT):
        cells = read.columns.get(MWE, ("_",))
        if " " in "".join(cells):
            cells = read.columns[MWE] = [cell.strip() for cell in cells]
        sentences.append(read.sentence(annotated="_" not in cells, declared=True))
    return sentences


def render(sentence: Sentence) -> str:
    """The sentence under its header, which `frame` keeps only where it changes."""
    table = rows.table_of(sentence)
    others = list(table.others)
    if table.header is None:
        others = _identify(sentence, others)
    # The official scorer skips every line that starts with "#", so ID goes first.
    header = dict.fromkeys(["ID", *(table.header or (*CUPT, *table.columns)), MWE])
    cells, own = rows.mwe_column(sentence, table)
    for i, (before, row) in enumerate(others):
        if not isinstance(row, str):
            kept = row.get(MWE, "_") if own else "_"
            others[i] = before, {**row, MWE: "*" if kept == "_" and sentence.annotated else kept}
    body = rows.render(list(header), {**table.columns, MWE: cells}, others)
    return f"# global.columns = {' '.join(header)}\n{body}"


def _identify(sentence: Sentence, others: list[Other]) -> list[Other]:
    """Add the two comments that cupt demands to a sentence from another format."""
    table = rows.table_of(sentence)
    if not any(isinstance(row, str) and row.startswith("# text =") for _, row in others):
        leading = sum(before == 0 and isinstance(row, str) for before, row in others)
        others.insert(leading, (0, f"# text = {sentence.text}"))
    if table.comment("source_sent_id") is None:
        for i, (before, row) in enumerate(others):
            if isinstance(row, str) and (found := _SENT_ID.fullmatch(row)):
                others[i] = before, f"# source_sent_id = . . {found[1]}"
                return others
        others.insert(0, (0, _UNNUMBERED[:-1]))
    return others


def frame(rendered: Iterable[str]) -> Iterator[str]:
    """Drop repeated headers and number the sentences that have no ID."""
    current = ""
    for number, text in enumerate(rendered, 1):
        header, _, body = text.partition("\n")
        if header != current:
            current = header
            yield header + "\n"
        yield rows.numbered(body, _UNNUMBERED, number)
    if not current:
        yield f"# global.columns = {' '.join(CUPT)}\n"
