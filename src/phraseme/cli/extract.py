from typing import Annotated

from typer import Option

from phraseme.cli import options as o
from phraseme.cli.running import Plumbing, open_tagger
from phraseme.formats import Source
from phraseme.lexicon.extraction import lexicon_format
from phraseme.lexicon.reading import entries_of
from phraseme.parallel.pipeline import Extracting


def command(
    files: o.Inputs = None,
    lang: o.Lang = None,
    model: o.ModelFolder = None,
    text: o.Text = None,
    lines: o.Lines = False,
    lexicon: o.LexiconFile = None,
    min_score: o.MinScore = None,
    source: o.From = None,
    to: Annotated[str | None, Option(metavar="FORMAT", help="csv, tsv, jsonl")] = None,
    output: o.Output = "-",
    encoding: o.Encoding = "utf-8",
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
) -> None:
    """List the expressions of a text or an annotated corpus."""
    plumbing = Plumbing(
        files or (), Source("-", source, encoding, lines, text), output, jobs, cluster
    )
    format, tagger = lexicon_format(output, to), None
    if lang or model or lexicon or min_score is not None:
        entries = entries_of(lexicon, lexicon_encoding)
        tagger = open_tagger(lang, model, jobs, lexicon=entries, min_score=min_score)
    plumbing.run(Extracting(tagger, format))
