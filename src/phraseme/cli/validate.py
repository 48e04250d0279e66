from typing import Annotated

import typer
from typer import Argument, Option

from phraseme.cli import options as o
from phraseme.cli.messages import say
from phraseme.formats.validation import validate


def command(
    files: Annotated[list[str] | None, Argument(metavar="[FILE]...")] = None,
    edition: Annotated[
        str | None,
        Option(metavar="E", help="Add the rules and categories of 1.1, 1.2, 1.3 or 2.0."),
    ] = None,
    blind: Annotated[bool, Option("--blind", help="Expect no annotation.")] = False,
    source: o.From = None,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Check corpora against the official PARSEME rules."""
    failed = False
    for path in files or ["-"]:
        problems = 0
        for problem in validate(path, source, edition=edition, blind=blind, encoding=encoding):
            say(problem)
            problems += 1
        if not problems:
            say(f"{path}: valid")
        failed = failed or problems > 0
    raise typer.Exit(int(failed))
