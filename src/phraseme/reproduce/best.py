"""The tables for our own systems, beside the best published system of each benchmark."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from phraseme.evaluation.comparison import compare
from phraseme.evaluation.evaluation import Evaluation
from phraseme.reproduce.data import Benchmark
from phraseme.reproduce.figures import published
from phraseme.reproduce.runs import Result, Run
from phraseme.views.scores import interval
from phraseme.views.tables import Table, percent

_HEADER = "benchmark", "P", "R", "F", "95% interval", "right category", "best published"


class _Row(NamedTuple):
    run: Run
    benchmark: Benchmark
    scores: Evaluation
    rival: Mapping[str, str]
    cells: list[str]
    """Those under `_HEADER`."""


def _rows(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> Iterator[_Row]:
    best = {(row["edition"], row["language"]): row for row in published("best")}
    for run in runs:
        for b in run.benchmarks:
            if result := results[run.name].get(b.language):
                scores, rival = result.evaluation, best.get((b.edition, b.language), {})
                cells = [
                    ", ".join(filter(None, [f"{b.edition} {b.language.upper()}", run.label])),
                    *map(percent, (scores.mwe.precision, scores.mwe.recall, scores.mwe.f)),
                    interval(compare(b.test, [result.prediction]).systems[0].mwe_interval),
                    percent(scores.category_accuracy),
                    rival.get("f", ""),
                ]
                yield _Row(run, b, scores, rival, cells)


def fast(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    rows, first_edition = [], []
    categories: dict[str, list[float]] = {}
    for _, b, scores, rival, cells in _rows(runs, results):
        rows.append([*cells, rival.get("system", "")])
        suite = b.edition if b.edition == "parseme-1.0" else cells[0]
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
    return [Table("fast", [*_HEADER, "by"], rows, note)]


def accurate(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    rows = [
        [
            *cells,
            *(percent(scores.subsets[name].f) for name in ("unseen", "discontinuous")),
            run.donor.edition if run.donor else " ".join(run.others).upper(),
        ]
        for run, _, scores, _, cells in _rows(runs, results)
    ]
    header = [*_HEADER, "unseen F", "discontinuous F", "first trained on"]
    return [Table("accurate", header, rows, "MWE-based, on the test file.")]
