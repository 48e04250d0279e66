"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from phraseme.formats import READERS
from phraseme.output import FORMATS

Inputs = Annotated[
    list[str] | None,
    Argument(
        metavar="[FILE]...", help="Files, folders or quoted globs; none means standard input."
    ),
]
Gold = Annotated[Path, Argument(metavar="GOLD", help="The annotated corpus.")]
Lang = Annotated[
    str | None, Option(metavar="L", help="A ready model's language, or one language of --model.")
]
ModelFolder = Annotated[Path | None, Option("--model", metavar="DIR", help="A trained model.")]
Text = Annotated[str | None, Option(metavar="STR", help="This text, in place of files.")]
Lines = Annotated[bool, Option("--lines", help="Each line of text is one sentence.")]
LexiconFile = Annotated[
    Path | None,
    Option("--lexicon", metavar="FILE", help="Your expressions: one a line, or CSV or TSV."),
]
MinScore = Annotated[
    float | None, Option(metavar="P", help="From 0 to 1; higher trades recall for precision.")
]
From = Annotated[str | None, Option("--from", metavar="FORMAT", help=", ".join(READERS))]
To = Annotated[str | None, Option("--to", metavar="FORMAT", help=", ".join(FORMATS))]
Output = Annotated[
    str,
    Option("--output", "-o", metavar="FILE", help="A folder/ gets one file for each input."),
]
Encoding = Annotated[str, Option(metavar="NAME", help="Of the input; output is always UTF-8.")]
LexiconEncoding = Annotated[str, Option(metavar="NAME", help="Of the lexicon.")]
Jobs = Annotated[
    int | None,
    Option(min=1, metavar="N", help="Cores to use; by default 1, or all for a neural model."),
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="A Dask scheduler.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[
    bool, Option("--force", help="Replace the output even if it is an input or a person's work.")
]
Only = Annotated[
    str | None, Option(metavar="KINDS", help="Keep these categories or groups, as in verbal,AdvID.")
]
Without = Annotated[str | None, Option(metavar="KINDS", help="Drop these categories or groups.")]
System = Annotated[
    str | None, Option(metavar="NAME", help="Which ready model of --lang: fast or accurate.")
]
Column = Annotated[
    str | None, Option(metavar="NAME", help="The column of a table, or JSON field, with the text.")
]
