"""Tables 1 and 2 of Klyueva, Doucet and Straka (2017), beside our runs."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from phraseme.formats import read
from phraseme.reproduce.figures import BRACKETS, beside, published
from phraseme.reproduce.runs import Result, Run
from phraseme.views.tables import Table


def tables(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    ours = {language: r.evaluation for run in results.values() for language, r in run.items()}
    overall = []
    for row in published("mumuls"):
        result = ours.get(row["language"])
        scores = (result.mwe, result.token) if result else ()
        figures: list[float | None] = [v for s in scores for v in (s.precision, s.recall, s.f)]
        overall.append(
            [
                row["language"].upper(),
                *map(beside, figures or [None] * 6, [*row.values()][1:], strict=True),
            ]
        )
    by_category = []
    for language, group in groupby(published("mumuls-categories"), lambda row: row["language"]):
        by_category.append([language.upper()])
        for row in group:
            pair = ours[language].categories.get(row["category"]) if language in ours else None
            figures = [score.f for score in pair] if pair else [None, None]
            by_category[-1] += map(beside, figures, (row["f"], row["token_f"]), strict=True)
    bare = [
        b.language.upper()
        for run in runs
        for b in run.benchmarks
        if b.language != "bg" and next(read(b.train)).column("UPOS") is None
    ]
    note = f"{BRACKETS} CS is the paper's corrected row."
    if bare:
        note += f" Our data lacks the lemmas and POS that the paper had for {', '.join(bare)}."
    names = ("LVC", "IReflV", "VPC", "ID", "OTH")
    return [
        Table(
            "MUMULS, table 1", ["", "P", "R", "F", "token P", "token R", "token F"], overall, note
        ),
        Table(
            "MUMULS, table 2: F by category",
            ["", *(f"{name}{measure}" for name in names for measure in ("", " token"))],
            by_category,
            "Published figures are in brackets; – has not been run, or has no such MWE.",
        ),
    ]
