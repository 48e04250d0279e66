"""The table for `fast`, beside the best published system of each benchmark."""

from collections.abc import Mapping, Sequence
from statistics import fmean

from phraseme.reproduce.figures import published
from phraseme.reproduce.runs import Result, Run
from phraseme.scoring.comparison import compare
from phraseme.views.scores import interval
from phraseme.views.tables import Table, percent


def tables(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    best = {(row["edition"], row["language"]): row for row in published("best")}
    rows, first_edition = [], []
    categories: dict[str, list[float]] = {}
    for run in runs:
        for b in run.benchmarks:
            if result := results[run.name].get(b.language):
                scores, rival = result.evaluation, best.get((b.edition, b.language), {})
                rows.append(
                    [
                        f"{b.edition} {b.language.upper()}",
                        *map(percent, (scores.mwe.precision, scores.mwe.recall, scores.mwe.f)),
                        interval(compare(b.test, [result.prediction]).systems[0].mwe_interval),
                        percent(scores.category_accuracy),
                        rival.get("f", ""),
                        rival.get("system", ""),
                    ]
                )
                suite = b.edition if b.edition == "parseme-1.0" else rows[-1][0]
                categories.setdefault(suite, []).append(scores.category_accuracy)
                if b.edition == "parseme-1.0":
                    first_edition.append((100 * scores.mwe.f, float(rival["f"])))
    note = "MWE-based, on the test file, trained on train and dev."
    if first_edition:
        ours, theirs = map(fmean, zip(*first_edition, strict=True))
        note += (
            f" Edition 1.0, from words only: mean F {ours:.1f} against {theirs:.1f}, ahead in "
            f"{sum(a > b for a, b in first_edition)} of {len(first_edition)} languages."
        )
    if categories:
        mean = fmean(map(fmean, categories.values()))
        note += f" Right category, averaged over the suites (1.0 as one): {percent(mean)}%."
    header = ["benchmark", "P", "R", "F", "95% interval", "right category", "best published", "by"]
    return [Table("fast", header, rows, note)]
