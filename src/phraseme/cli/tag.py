from typing import Annotated

from typer import Option

from phraseme.cli import options as o
from phraseme.cli.batch import Batch
from phraseme.cli.loading import open_tagger
from phraseme.formats import Source
from phraseme.lexicon.reading import entries_of
from phraseme.parallel.tasks import Tagging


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
    edition: Annotated[
        str | None, Option(metavar="E", help="Write only the categories of PARSEME 1.1 to 2.0.")
    ] = None,
    source: o.From = None,
    column: o.Column = None,
    to: o.To = None,
    output: o.Output = "-",
    force: o.Force = False,
    encoding: o.Encoding = "utf-8",
    lexicon_encoding: o.LexiconEncoding = "utf-8",
    jobs: o.Jobs = None,
    cluster: o.Cluster = None,
) -> None:
    """Find the MWEs in text, a document, a table or a corpus."""
    like = Source("-", source, encoding, lines, text, column)
    batch = Batch(files or (), like, output, force, jobs, cluster, reads=[lexicon, model])
    format = batch.format(to)
    entries = entries_of(lexicon, lexicon_encoding)
    choices = {"min_score": min_score, "edition": edition, "only": only, "without": without}
    tagger = open_tagger(lang, model, system, jobs, lexicon=entries, **choices)
    # Bare text would drop what was found.
    batch.run(Tagging(tagger, "brackets" if format == "text" else format))
