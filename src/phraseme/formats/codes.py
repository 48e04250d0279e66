"""The PARSEME notation for MWEs in a column: ``1:VID`` on the first word, ``1`` on the others."""

import re
from collections.abc import Iterable, Sequence

from phraseme.corpus import Mwe

UNLABELED = "<unlabeled>"

_CODE = re.compile(r"([0-9]{1,9})(?::([^;]+))?")
_RESERVED = re.compile(r"[\s;|]+")


def parse_cell(cell: str) -> list[tuple[int, str | None]]:
    """The numbers and categories in one cell. Raises ValueError if it is malformed."""
    codes = []
    if cell not in ("*", "_"):
        for code in cell.split(";"):
            if not (found := _CODE.fullmatch(code.strip())):
                raise ValueError(f"bad MWE cell {cell[:40]!r}; expected *, _, 1:VID or 1;2:VID")
            codes.append((int(found[1]), found[2]))
    return codes


def decode(marks: Iterable[tuple[int, Iterable[tuple[int, str | None]]]]) -> list[Mwe]:
    """Gather MWEs from word indices and their codes, given in the order of the rows."""
    words: dict[int, set[int]] = {}
    categories: dict[int, str] = {}
    for index, codes in marks:
        for number, category in codes:
            words.setdefault(number, set()).add(index)
            categories.setdefault(number, category or UNLABELED)
    return [Mwe(tuple(sorted(words[n])), categories[n]) for n in sorted(words)]


def encode(mwes: Sequence[Mwe], length: int, empty: str) -> list[str]:
    cells = [empty] * length
    for number, mwe in enumerate(mwes, 1):
        code = f"{number}:{_RESERVED.sub('_', mwe.category) or UNLABELED}"
        for index in mwe.words:
            cells[index] = code if cells[index] == empty else f"{cells[index]};{code}"
            code = str(number)
    return cells
