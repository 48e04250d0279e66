from pathlib import Path
from typing import Annotated

import orjson
from typer import Argument, Option

from phraseme.cli import options as o
from phraseme.errors import UsageError
from phraseme.evaluation.evaluation import Evaluation, evaluate
from phraseme.evaluation.folders import MacroEvaluation, evaluate_folders
from phraseme.evaluation.official import official_text
from phraseme.output import emit
from phraseme.views.report import write_report
from phraseme.views.scores import evaluation_tables


def command(
    gold: o.Gold,
    predicted: Annotated[Path, Argument(metavar="PRED", help="The same sentences, tagged.")],
    seen: Annotated[
        list[str] | None, Option(metavar="FILE", help="Training data, for the unseen scores.")
    ] = None,
    official: Annotated[bool, Option("--official", help="Print as the PARSEME scorer.")] = False,
    json: o.Json = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write an error report.")] = None,
    encoding: o.Encoding = "utf-8",
    force: o.Force = False,
) -> None:
    """Score a prediction, or a folder of languages, with the PARSEME measures."""
    if official + json + bool(html) > 1:
        raise UsageError("choose one of --official, --json and --html")
    if predicted.exists() and gold.exists() and gold.is_dir() != predicted.is_dir():
        raise UsageError("give two files, or two folders of <LANG>/test.cupt")
    result: Evaluation | MacroEvaluation
    if gold.is_dir():
        if html:
            raise UsageError("--html reports on one language; give two files")
        result = evaluate_folders(
            gold, predicted, seen or None, official=official, encoding=encoding
        )
    elif html:
        write_report(gold, predicted, html, seen or (), encoding=encoding, force=force)
        return
    else:
        result = evaluate(gold, predicted, seen or (), official=official, encoding=encoding)
    if official:
        emit([official_text(result)], "-")
    elif json:
        emit([orjson.dumps(result.as_json(), option=orjson.OPT_INDENT_2).decode(), "\n"], "-")
    else:
        emit(["\n".join(table.text() for table in evaluation_tables(result))], "-")
