"""CoNLL-U. It has no column for MWEs, so they travel in MISC, as in ``Mwe=1:VID``."""

from phraseme.corpus import Sentence
from phraseme.formats import codes, rows
from phraseme.formats.blocks import Block
from phraseme.formats.rows import CONLLU, MWE

_KEY = "Mwe="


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
    if sentence.annotated:
        for i, cell in enumerate(codes.encode(sentence.mwes, len(misc), "*")):
            # A lone "Mwe=*" tells a sentence with no MWEs from one that nobody has annotated.
            if cell != "*" or (i == 0 and not sentence.mwes):
                misc[i] = _KEY + cell if misc[i] == "_" else f"{misc[i]}|{_KEY}{cell}"
    return rows.render(CONLLU, {**table.columns, "MISC": misc}, table.others)
