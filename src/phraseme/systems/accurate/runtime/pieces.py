"""The table of sub-words' vectors, in 8 bits with a scale for each row. Both runtimes read it."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats

_FILE = "pieces.npy"


def rounded(rows: Floats, most: int = 127) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers up to ±``most`` and a scale for each row, whose products are near the rows."""
    scales = (abs(rows).max(-1) / most).clip(np.finfo(np.float32).tiny)
    return (rows / scales[..., None]).round().astype(np.int8), scales


def write_pieces(table: Floats, folder: Path) -> None:
    rows = np.empty(len(table), [("values", "i1", table.shape[1:]), ("scale", "<f4")])
    rows["values"], rows["scale"] = rounded(table)
    np.save(folder / _FILE, rows)


class Pieces:
    def __init__(self, folder: Path) -> None:
        self._rows: NDArray[Any] = np.asarray(np.load(folder / _FILE, mmap_mode="r"))

    def __getitem__(self, pieces: list[int] | slice) -> Floats:
        """(pieces, width)"""
        rows = self._rows[pieces]
        if rows.dtype == np.float16:  # As in format 1.
            return rows.astype(np.float32)
        vectors: Floats = rows["values"] * rows["scale"][:, None]
        return vectors
