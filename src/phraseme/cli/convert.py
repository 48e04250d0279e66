from phraseme.cli import options as o
from phraseme.cli.batch import Batch
from phraseme.formats import Source
from phraseme.parallel.tasks import Tagging


def command(
    files: o.Inputs = None,
    source: o.From = None,
    column: o.Column = None,
    to: o.To = None,
    output: o.Output = "-",
    force: o.Force = False,
    lines: o.Lines = False,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Write a corpus in another format, or as a page."""
    batch = Batch(files or (), Source("-", source, encoding, lines, column=column), output, force)
    batch.run(Tagging(None, batch.format(to)))
