from phraseme.cli import options as o
from phraseme.cli.running import Plumbing
from phraseme.formats import Source
from phraseme.parallel.pipeline import Tagging


def command(
    files: o.Inputs = None,
    source: o.From = None,
    to: o.To = None,
    output: o.Output = "-",
    lines: o.Lines = False,
    encoding: o.Encoding = "utf-8",
) -> None:
    """Write a corpus in another format, or as a page."""
    plumbing = Plumbing(files or (), Source("-", source, encoding, lines), output)
    plumbing.run(Tagging(None, plumbing.format(to)))
