from typing import Annotated

from typer import Option

from phraseme.cli import options as o
from phraseme.cli.running import Plumbing, open_tagger
from phraseme.formats import Source
from phraseme.lexicon.reading import entries_of
from phraseme.parallel.pipeline import Tagging


def command(
    files: o.Inputs = None,
    lang: o.Lang = None,
    model: o.ModelFolder = None,
    text: o.Text = None,
    lines: o.Lines = False,
    lexicon: o.LexiconFile = None,
    min_score: o.MinScore = None,
    edition: Annotated[
        str | None, Option(metavar="E", help="Write only the categories of PARSEME 1.1 to 2.0.")
    ] = None,
    source: o.From = None,
    to: o.To = None,
    output: o.Output = "-",
    encoding: o.Encoding = "utf-8",
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
) -> None:
    """Find the MWEs in text or in a corpus."""
    plumbing = Plumbing(
        files or (), Source("-", source, encoding, lines, text), output, jobs, cluster
    )
    format = plumbing.format(to)
    entries = entries_of(lexicon, lexicon_encoding)
    tagger = open_tagger(lang, model, jobs, lexicon=entries, min_score=min_score, edition=edition)
    # Bare text would drop what was found.
    plumbing.run(Tagging(tagger, "brackets" if format == "text" else format))
