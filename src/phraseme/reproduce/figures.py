"""The published figures, as the papers and the shared tasks' result pages print them."""

import csv
from importlib.resources import files


def published(name: str) -> list[dict[str, str]]:
    text = files("phraseme.reproduce").joinpath("published", f"{name}.tsv").read_text("utf-8")
    return list(csv.DictReader(text.splitlines(), delimiter="\t"))


def beside(ours: float | None, theirs: str) -> str:
    """Our share as a percentage, and the published one in brackets."""
    return f"{'–' if ours is None else f'{100 * ours:.1f}'} ({theirs})"


BRACKETS = "Published figures are in brackets; – has not been run."
