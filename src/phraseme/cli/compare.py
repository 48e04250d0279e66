from pathlib import Path
from typing import Annotated, Literal

import orjson
from typer import Argument, Option

from phraseme.cli import options as o
from phraseme.evaluation.comparison import compare
from phraseme.output import emit
from phraseme.views.scores import comparison_tables


def command(
    gold: o.Gold,
    predictions: Annotated[list[Path], Argument(metavar="PRED...", help="One for each system.")],
    to: Annotated[
        Literal["text", "json", "markdown", "latex"], Option(help="The layout.")
    ] = "text",
    json: o.Json = False,
    resamples: Annotated[int, Option(min=1, max=1_000_000, metavar="N")] = 10_000,
    seed: o.Seed = 0,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Score systems with bootstrap intervals and paired tests."""
    result = compare(gold, predictions, resamples=resamples, seed=seed, encoding=encoding)
    if json or to == "json":
        emit([orjson.dumps(result.as_json(), option=orjson.OPT_INDENT_2).decode(), "\n"], "-")
    else:
        emit(["\n".join(getattr(table, to)() for table in comparison_tables(result))], "-")
