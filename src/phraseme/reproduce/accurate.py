"""The tables for `accurate`: each seed's figures, beside the best published system's."""

from collections.abc import Mapping, Sequence

from phraseme.reproduce.figures import published
from phraseme.reproduce.runs import Result, Run
from phraseme.scoring.comparison import compare
from phraseme.views.scores import interval
from phraseme.views.tables import Table, percent


def tables(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    best = {(row["edition"], row["language"]): row["f"] for row in published("best")}
    rows = []
    for run in runs:
        for b in run.benchmarks:
            if result := results[run.name].get(b.language):
                scores = result.evaluation
                rows.append(
                    [
                        run.name.removeprefix("accurate-"),
                        *map(percent, (scores.mwe.precision, scores.mwe.recall, scores.mwe.f)),
                        interval(compare(b.test, [result.prediction]).systems[0].mwe_interval),
                        *(percent(scores.subsets[name].f) for name in ("unseen", "discontinuous")),
                        percent(scores.category_accuracy),
                        best.get((b.edition, b.language), ""),
                    ]
                )
    others = ", ".join(code.upper() for code in runs[0].others) or "no other language"
    note = f"MWE-based, on the test file. The link model was first trained on {others}."
    header = ["P", "R", "F", "95% interval", "unseen F", "discontinuous F", "right category"]
    return [Table("accurate", ["benchmark", *header, "best published"], rows, note)]
