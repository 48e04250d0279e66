"""simplemma's dictionaries as hash tables, built once and kept in the user's cache folder.

simplemma offers a plain dictionary, which takes 400 MB for Polish, and a stream that it must pass
through at each start and decode at each look-up. A table gives the same answers and opens at once.
"""

import mmap
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
from simplemma.strategies.dictionaries import StreamDictionaryFactory
from xxhash import xxh3_64, xxh3_64_digest, xxh3_64_intdigest

from phraseme import files

_BUCKETS = 1 << 16
_HASHES_AT = 8 + 4 * (_BUCKETS + 1)
_END = b"\xff"
"""Ends a lemma; UTF-8 never has it."""


class LemmaTable:
    """From forms to lemmas. The bytes are, in order:

    - a checksum of the rest, 8 bytes;
    - the first row of each bucket, and then the number of rows, 4 bytes each;
    - each row's hash of its form, 8 bytes, of which the first two are its bucket;
    - each row's offset into the lemmas, 4 bytes;
    - the lemmas.
    """

    def __init__(self, content: bytes | mmap.mmap) -> None:
        view = memoryview(content)
        if len(view) < _HASHES_AT or xxh3_64_digest(view[8:]) != view[:8]:
            raise ValueError("a damaged table of lemmas")
        self._content, self._rows = content, view[8:_HASHES_AT].cast("I")
        offsets_at = _HASHES_AT + 8 * self._rows[-1]
        self._lemmas_at = offsets_at + 4 * self._rows[-1]
        self._offsets = view[offsets_at : self._lemmas_at].cast("I")

    def get(self, form: str) -> str | None:
        content, rows, hashed = self._content, self._rows, xxh3_64_digest(form.encode())
        bucket = hashed[0] << 8 | hashed[1]
        at = content.find(hashed, _HASHES_AT + 8 * rows[bucket], _HASHES_AT + 8 * rows[bucket + 1])
        if at < 0:
            return None
        start = self._lemmas_at + self._offsets[(at - _HASHES_AT) // 8]
        return content[start : content.find(_END, start)].decode()


def packed(records: Iterable[tuple[object, bytes, bytes]]) -> list[Any]:
    """The parts of a table's bytes, from records that end in a form and its lemma."""
    digests, offsets, lemmas = bytearray(), array("I"), bytearray()
    last, offset = None, 0
    for _, form, lemma in records:
        # The forms of a lemma are mostly neighbours.
        if lemma != last:
            last, offset = lemma, len(lemmas)
            lemmas += lemma + _END
        digests += xxh3_64_digest(form)
        offsets.append(offset)
    buckets = np.frombuffer(digests, ">u2")[::4].astype(np.uint16)
    rows = np.append(0, np.bincount(buckets, minlength=_BUCKETS).cumsum()).astype(np.uint32)
    order = buckets.argsort(kind="stable")
    hashes, places = np.frombuffer(digests, np.uint64), np.frombuffer(offsets, np.uint32)
    parts: list[Any] = [rows, hashes[order], places[order], lemmas]
    checksum = xxh3_64()
    for part in parts:
        checksum.update(part)
    return [checksum.digest(), *parts]


def _records(code: str) -> Iterator[tuple[object, bytes, bytes]]:
    """simplemma has no public way through a dictionary that is both quick and small."""
    from simplemma.strategies.dictionaries.dictionary_factory import _read_decompressed
    from simplemma.strategies.dictionaries.frontcode import _iter_records, _read_header

    stream = _read_decompressed(code)
    is_reversed, _, start = _read_header(stream)
    records = _iter_records(stream, start)
    if is_reversed:
        return ((at, form[::-1], lemma[::-1]) for at, form, lemma in records)
    return records


def _path(code: str) -> Path:
    from simplemma.strategies.dictionaries.dictionary_factory import DATA_FOLDER

    edition = xxh3_64_intdigest((DATA_FOLDER / f"{code}.plzma").read_bytes())
    return files.cache_folder() / f"{code}-{edition:016x}.lemmas"


def _mapped(path: Path) -> LemmaTable:
    with path.open("rb") as stream:
        return LemmaTable(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))


def _cached(code: str) -> LemmaTable:
    path = _path(code)
    with suppress(OSError, ValueError):
        return _mapped(path)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with files.replacing(path) as stream:
        stream.writelines(packed(_records(code)))
    return _mapped(path)


class OneDictionary:
    """A simplemma ``DictionaryFactory`` for one language."""

    def __init__(self, code: str) -> None:
        try:
            # simplemma asks a dictionary for nothing but `get`.
            self._dictionary = cast(Mapping[str, str], _cached(code))
        except OSError, RuntimeError, ImportError:
            # No folder to write to, no home at all, or a simplemma with other internals.
            self._dictionary = StreamDictionaryFactory().get_dictionary(code)

    def get_dictionary(self, lang: str) -> Mapping[str, str]:
        return self._dictionary
