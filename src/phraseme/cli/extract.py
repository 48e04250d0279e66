from typing import Annotated

from typer import Option

from phraseme.categories import split_kinds
from phraseme.cli import options as o
from phraseme.cli.batch import Batch
from phraseme.cli.loading import open_tagger
from phraseme.formats import Source
from phraseme.lexicon.extraction import lexicon_format
from phraseme.lexicon.reading import entries_of
from phraseme.parallel.tasks import Extracting
from phraseme.tagger import Options


def command(
    files: o.Inputs = None,
    lang: o.Lang = None,
    model: o.ModelFolder = None,
    system: o.System = None,
    text: o.Text = None,
    lines: o.Lines = False,
    lexicon: o.LexiconFile = None,
    min_score: o.MinScore = None,
    only: o.Only = None,
    without: o.Without = None,
    source: o.From = None,
    column: o.Column = None,
    to: Annotated[str | None, Option(metavar="FORMAT", help="csv, tsv, jsonl")] = None,
    output: o.Output = "-",
    force: o.Force = False,
    encoding: o.Encoding = "utf-8",
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
) -> None:
    """List the expressions of a text or an annotated corpus."""
    like = Source("-", source, encoding, lines, text, column)
    batch = Batch(files or (), like, output, force, jobs, cluster, reads=[lexicon, model])
    format, tagger = lexicon_format("-" if batch.sharded else output, to), None
    if lang or model or system or lexicon or min_score is not None:
        entries = entries_of(lexicon, lexicon_encoding)
        choices = {"min_score": min_score, "only": only, "without": without}
        tagger = open_tagger(lang, model, system, jobs, lexicon=entries, **choices)
    batch.run(
        Extracting(
            tagger,
            format,
            Options(only=split_kinds(only or ()), without=split_kinds(without or ())),
        )
    )
