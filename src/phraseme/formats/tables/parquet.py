"""Parquet, read and written a batch of rows at a time."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import IO, Any

import pyarrow as pa
from pyarrow import parquet

from phraseme.errors import InputError
from phraseme.formats import records, tables
from phraseme.formats.documents import Document, Marks
from phraseme.formats.inputs import Input

MWES = pa.list_(
    pa.struct(
        {
            "words": pa.list_(pa.int32()),
            "spans": pa.list_(pa.list_(pa.int32())),
            "text": pa.string(),
            "lemma": pa.string(),
            "category": pa.string(),
            "score": pa.float64(),
            "seen": pa.bool_(),
            "listed": pa.bool_(),
            "meaning": pa.string(),
        }
    )
)

_BATCH_ROWS = 10_000
_BATCH_BYTES = 8_000_000


def _open(stream: IO[bytes]) -> parquet.ParquetFile:
    # With no buffer, a whole row group would be read at once.
    return parquet.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)


def _batches(table: parquet.ParquetFile) -> Iterator[pa.RecordBatch]:
    for index in range(table.num_row_groups):
        group = table.metadata.row_group(index)
        rows = min(_BATCH_ROWS, 1 + _BATCH_BYTES * group.num_rows // max(group.total_byte_size, 1))
        yield from table.iter_batches(rows, [index], use_threads=False)


def _values(column: pa.Array) -> Any:
    """Python's times stop at microseconds, so they are taken as text."""
    is_time = pa.types.is_timestamp(column.type) or pa.types.is_time(column.type)
    return (column.cast(pa.string()) if is_time else column).to_pylist()


def read(source: Input) -> Iterator[Document]:
    with source.open_binary() as stream:
        if stream.read(4) == b"PARE":
            raise InputError(f"{source.name}: encrypted")
        table, numbers = _open(stream), count(1)
        names = table.schema_arrow.names
        if (at := tables.text_column(names, source.column)) is None:
            raise tables.no_column(source, [names])
        titles = tables.titles_of(names, at, source.name)
        for batch in _batches(table):
            columns = list(map(_values, batch.columns))
            if not all(cell is None or isinstance(cell, str) for cell in columns[at]):
                raise InputError(f"{source.name}: {names[at]!r} holds {batch[at].type}, not text")
            for cells in zip(*columns, strict=True):
                yield tables.document(
                    titles, at, cells, {"file": source.name, "row": next(numbers)}
                )


def mark(source: Input, found: Iterable[Marks], stream: IO[bytes]) -> None:
    """Copy the table, with its types, and add a column that lists each row's MWEs."""
    column, numbers = tables.Column(found), count(1)
    with source.open_binary() as original:
        table = _open(original)
        added = pa.field(records.free_name("mwes", table.schema_arrow.names), MWES)
        with parquet.ParquetWriter(stream, table.schema_arrow.append(added)) as writer:
            for batch in _batches(table):
                rows = [column.take(next(numbers)) for _ in range(batch.num_rows)]
                cells = pa.array([[mwe.as_json() for mwe in mwes] for mwes in rows], MWES)
                writer.write_batch(batch.append_column(added, cells))
