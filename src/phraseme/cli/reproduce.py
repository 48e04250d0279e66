from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from phraseme.cli import options as o
from phraseme.cli.messages import Meter
from phraseme.output import emit
from phraseme.reproduce import SUITES, reproduce
from phraseme.reproduce.runs import ADDED_WORDS


def command(
    suite: Annotated[str, Argument(metavar="SUITE", help=", ".join(SUITES))],
    data: Annotated[
        Path, Option(metavar="DIR", envvar="PHRASEME_DATA", help="Holds parseme-1.0/, streusle/, …")
    ],
    lang: Annotated[list[str] | None, Option(metavar="L", help="Only these languages.")] = None,
    work: Annotated[Path, Option(metavar="DIR", help="Where runs are kept.")] = Path("runs"),
    seed: o.Seed = 0,
    batch_size: Annotated[int | None, Option(metavar="N", help="In place of the default.")] = None,
    words: Annotated[
        int | None,
        Option(
            metavar="N", help=f"avram-transfer: of each added language; {ADDED_WORDS:,} if unset."
        ),
    ] = None,
    report_only: Annotated[bool, Option("--report-only", help="Run nothing new.")] = False,
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown tables.")] = False,
) -> None:
    """Train and score on a benchmark, beside the published figures."""
    with Meter() as meter:
        tables = reproduce(
            suite,
            data,
            work,
            languages=lang or (),
            seed=seed,
            batch_size=batch_size,
            words=words,
            run=not report_only,
            progress=meter,
        )
    emit(["\n".join(table.markdown() if markdown else table.text() for table in tables)], "-")
