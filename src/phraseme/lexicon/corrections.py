"""Telling the rows that someone has edited from those that only report what a model found.

A model's finding must not come back as an entry: an entry is trusted wherever its words stand, so
one mistake would become hundreds. Such a row carries a checksum of what a reader may correct.
"""

import zlib

from phraseme.text.lemmas import regular
from phraseme.views.terminal import one_line


def checksum(expression: str, category: str, meaning: str) -> str:
    """Blind to the spacing and typography that a spreadsheet may change by itself."""
    cells = (" ".join(regular(one_line(cell)).split()) for cell in (expression, category, meaning))
    row = "\t".join(cells)
    # The letter keeps a spreadsheet from reading 1234e567 as a number.
    return f"x{zlib.crc32(row.encode()):08x}"
