"""CoNLL-U. It has no column for MWEs, so they travel in MISC, as further columns do."""

from collections.abc import Iterable, Iterator

from phraseme.corpus import Passage, Sentence
from phraseme.formats import codes, rows
from phraseme.formats.blocks import Block
from phraseme.formats.rows import CONLLU, CUPT, MWE

_KEY = "Mwe="
_UNNUMBERED = "# sent_id = \n"


def parse(block: Block) -> list[Sentence]:
    sentences = []
    for read in rows.parse(block, rows.declared_header(block.context) or CONLLU):
        misc = read.columns.get("MISC", ())
        if _KEY in "".join(misc):
            rest, cells = zip(*map(_take_code, misc), strict=True)
            if any(cells):
                read.columns |= {"MISC": rest, MWE: [cell or "*" for cell in cells]}
        sentences.append(read.sentence(annotated="_" not in read.columns.get(MWE, "_")))
    return sentences


def _take_code(misc: str) -> tuple[str, str]:
    parts = misc.rstrip().split("|")
    found = [part.removeprefix(_KEY) for part in parts if part.startswith(_KEY)]
    return "|".join(part for part in parts if not part.startswith(_KEY)) or "_", "".join(found[:1])


def render(sentence: Sentence) -> str:
    table = rows.table_of(sentence)
    misc = list(table.columns.get("MISC") or ["_"] * len(sentence.forms))
    for name, cells in table.columns.items():
        if name not in CUPT:
            pairs = zip(misc, cells, strict=True)
            misc = [old if new == "_" else _add(old, _attribute(name, new)) for old, new in pairs]
    if sentence.annotated:
        for i, cell in enumerate(codes.encode(sentence.mwes, len(misc), "*")):
            # A lone "Mwe=*" tells a sentence with no MWEs from one that nobody has annotated.
            if cell != "*" or (i == 0 and not sentence.mwes):
                misc[i] = _add(misc[i], _KEY + cell)
    identifier = _UNNUMBERED if isinstance(sentence.source, Passage) else ""
    return identifier + rows.render(CONLLU, {**table.columns, "MISC": misc}, table.others)


def _attribute(column: str, cell: str) -> str:
    """A further column's cell as a part of MISC, with a bar escaped as CoNLL-U's tools do it."""
    return column + "=" + cell.replace("\\", "\\\\").replace("|", "\\p")


def _add(misc: str, attribute: str) -> str:
    return attribute if misc == "_" else f"{misc}|{attribute}"


def frame(rendered: Iterable[str]) -> Iterator[str]:
    return (rows.numbered(text, _UNNUMBERED, number) for number, text in enumerate(rendered, 1))
