"""Array types, hashing and look-ups. Words and features are 64-bit hashes that wrap on overflow."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

Hashes = NDArray[np.uint64]
Keys = NDArray[np.uint32]
Ints = NDArray[np.int64]
Floats = NDArray[np.float32]
Flags = NDArray[np.bool_]
Arrays = Mapping[str, NDArray[Any]]

_FEW = 200
_ODD = np.array(0x9E3779B97F4A7C15, np.uint64)
_HALF = np.array(32, np.uint64)


def hash_text(text: str) -> int:
    return xxh3_64_intdigest(text.encode())


def hash_texts(texts: Iterable[str]) -> Iterator[int]:
    return map(xxh3_64_intdigest, map(str.encode, texts))


def mix(values: NDArray[Any]) -> Hashes:
    """Scramble, so that a sum of mixed pairs does not forget what was paired with what."""
    spread = values.astype(np.uint64, copy=False) * _ODD
    mixed: Hashes = (spread ^ (spread >> _HALF)) * _ODD
    return mixed


def look_up(table: NDArray[Any], values: NDArray[Any]) -> Ints:
    """Where each value is in a sorted table, or -1."""
    if not len(table):
        return np.full(values.shape, -1)
    if len(values) < _FEW:
        places: Ints = table.searchsorted(values)
    else:
        # Searching in order is several times faster, even with the sorting.
        order, places = values.argsort(), np.empty(len(values), np.int64)
        places[order] = table.searchsorted(values[order])
    places[table.take(places, mode="clip") != values] = -1
    return places


def rows_where(flags: Flags) -> Ints:
    """`np.flatnonzero` of one axis, at a quarter of its cost for a short array."""
    return flags.nonzero()[0]


def as_rows(rows: Ints | Flags) -> Ints:
    """For `take`, which picks a table's rows four times as fast as indexing does."""
    return rows.nonzero()[0] if rows.dtype == np.bool_ else rows.astype(np.int64, copy=False)


def clipped(values: NDArray[Any], least: float, most: float) -> NDArray[Any]:
    """`np.clip`, whose checks cost more than a short array does."""
    within: NDArray[Any] = np.minimum(np.maximum(values, least), most)
    return within


def appended(values: NDArray[Any], last: object) -> NDArray[Any]:
    """With one more value, which the index -1 then finds."""
    longer = np.empty(len(values) + 1, values.dtype)
    longer[:-1], longer[-1] = values, last
    return longer


def expand(starts: Ints, counts: Ints) -> tuple[Ints, Ints]:
    """Every member of each range ``start … start + count``, with the index of its range."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) + (starts - counts.cumsum() + counts)[owners]


def sigmoid(logits: NDArray[Any]) -> Floats:
    chances: Floats = (0.5 + 0.5 * np.tanh(0.5 * logits)).astype(np.float32, copy=False)
    return chances


def pack_text(text: str) -> NDArray[np.uint8]:
    return np.frombuffer(text.encode(), np.uint8)


def unpack_text(array: NDArray[Any]) -> str:
    return array.tobytes().decode()


def nested(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def section(prefix: str, arrays: Arrays) -> dict[str, NDArray[Any]]:
    start = prefix + "."
    return {name[len(start) :]: arrays[name] for name in arrays if name.startswith(start)}
