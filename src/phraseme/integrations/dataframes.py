"""A column of texts in, and an aligned column of MWEs out, for pandas, Polars or a plain list."""

import sys
from collections.abc import Iterable
from typing import Any

from phraseme.tagger import Tagger


def tag_column(column: Iterable[Any], tagger: Tagger, *, lines: bool = False) -> Any:
    """For each cell, its MWEs as dictionaries, whose offsets count into the cell.

    A missing cell gives None. A pandas or Polars series gives one of its kind, named ``mwes``, with
    the same index; anything else gives a list.
    """
    if isinstance(column, str) or hasattr(column, "columns"):
        raise TypeError("expected one column of texts, as in table['text']")
    # Only a library that is loaded can have made the column.
    pandas, polars = sys.modules.get("pandas"), sys.modules.get("polars")
    texts = [_text(cell, pandas) for cell in column]
    tagged = tagger.tag_texts((text or "" for text in texts), lines=lines)
    cells: list[list[dict[str, Any]] | None] = []
    for text, sentences in zip(texts, tagged, strict=True):
        found, words = [], 0
        for sentence in sentences:
            found += [m.as_json() | {"words": [words + i for i in m.words]} for m in sentence.mwes]
            words += len(sentence.forms)
        cells.append(None if text is None else found)
    if pandas and isinstance(column, pandas.Series):
        return pandas.Series(cells, column.index, object, "mwes")
    if polars and isinstance(column, polars.Series):
        return polars.Series("mwes", cells, _polars_type(polars))
    return cells


def _text(cell: Any, pandas: Any) -> str | None:
    if isinstance(cell, bytes | list | dict):
        raise TypeError(f"expected a column of texts, not of {type(cell).__name__}")
    # NaN is the one value that differs from itself.
    is_missing = pandas.isna(cell) if pandas else cell is None or cell != cell
    return None if is_missing else str(cell)


def _polars_type(polars: Any) -> Any:
    """Stated, since Polars would otherwise guess it from the first cells."""
    numbers = polars.List(polars.Int64)
    fields = {"words": numbers, "spans": polars.List(numbers)}
    fields |= dict.fromkeys(["text", "lemma", "category"], polars.String)
    fields |= {"score": polars.Float64, "seen": polars.Boolean, "listed": polars.Boolean}
    return polars.List(polars.Struct(fields | {"meaning": polars.String}))
