"""Tables 1 to 4 and figure 2 of Avram et al. (2023), beside our runs."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path

from phraseme.evaluation.comparison import compare
from phraseme.evaluation.folders import Average
from phraseme.evaluation.measures import Score
from phraseme.formats import read
from phraseme.reproduce.data import Benchmark
from phraseme.reproduce.figures import BRACKETS, beside, published
from phraseme.reproduce.runs import Result, Run
from phraseme.reproduce.suites import EDITION_1_2, MULTILINGUAL, TRANSFER_FORM, bert_run_name
from phraseme.views.scores import interval
from phraseme.views.tables import Table, percent

_RIVAL = "MTLB-STRUCT"
_METHODS = ("Monolingual", *MULTILINGUAL)
_COLUMNS = ["P", "R", "F", "unseen P", "unseen R", "unseen F"]
_MEASURES = ("f", "unseen_f")

_Ours = Mapping[tuple[str, str], Result]
_Theirs = Mapping[tuple[str, str], Mapping[str, str]]


def tables(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    languages = [*_benchmarks(runs)]
    ours = {
        (language, method): result
        for language in languages
        for method in _METHODS
        for name in (bert_run_name(method), f"{bert_run_name(method)}-{language}")
        if (result := results.get(name, {}).get(language))
    }
    rows = published("avram")
    theirs = {(r["language"], r["method"]): r for r in rows if r["language"] in languages}
    return [
        _corpora(runs),
        _scores(ours, theirs, languages),
        _wins(ours, languages),
        _averages(ours),
        _gains(ours, theirs),
        _differences(ours, runs),
    ]


def transfer(runs: Sequence[Run], results: Mapping[str, Mapping[str, Result]]) -> list[Table]:
    """Whether other languages help the small ones."""
    theirs = {r["language"]: r for r in published("avram") if r["method"] == TRANSFER_FORM}
    rows, ours = [], {}
    for b in runs[0].benchmarks:
        for run in runs:
            languages = f"{len(run.benchmarks) + len(run.added)} languages"
            if result := results[run.name].get(b.language):
                ours[b.language, languages] = result
            scores = _compared(_both(result) if result else (), theirs[b.language])
            rows.append([f"{b.language.upper()}, {languages}", *scores])
    note = f"{BRACKETS} The paper's model saw all 14 languages in full. Unseen means not in train."
    if added := runs[-1].added:
        note += (
            f" Added: at most {runs[-1].added_words:,} words each of {', '.join(added).upper()}."
        )
    return [Table(TRANSFER_FORM, ["", *_COLUMNS], rows, note), _differences(ours, runs)]


def _benchmarks(runs: Sequence[Run]) -> dict[str, Benchmark]:
    return {b.language: b for run in runs for b in run.benchmarks}


def _differences(ours: _Ours, runs: Sequence[Run]) -> Table:
    rows = []
    for language, benchmark in _benchmarks(runs).items():
        files = {name: r.prediction for (own, name), r in ours.items() if own == language}
        tests = compare(benchmark.test, [*files.values()]).differences if len(files) > 1 else ()
        for (first, second), test in zip(combinations(files, 2), tests, strict=True):
            figures = f"{100 * test.f:+.1f}", interval(test.interval), f"{test.p:.3f}"
            rows.append([f"{language.upper()} {first} to {second}", *figures])
    note = "A paired bootstrap over the test sentences. It leaves out the chance of the seed."
    return Table("Differences between our runs", ["", "F", "95% interval", "p"], rows, note)


def _both(result: Result) -> tuple[Score, Score]:
    return result.evaluation.mwe, result.unseen_in_train.subsets["unseen"]


def _compared(scores: Sequence[Score | Average], row: Mapping[str, str]) -> list[str]:
    figures: list[float | None] = [v for s in scores for v in (s.precision, s.recall, s.f)]
    return list(map(beside, figures or [None] * 6, [*row.values()][2:], strict=True))


def _corpora(runs: Sequence[Run]) -> Table:
    def size(path: Path | None) -> str:
        lengths = [len(sentence.forms) for sentence in read(path)] if path else []
        return (
            f"{len(lengths)} / {sum(lengths)} / {sum(lengths) / len(lengths):.1f}" if path else "–"
        )

    benchmarks = _benchmarks(runs)
    rows = [
        [
            b.language.upper(),
            *(f"{size(getattr(b, p))} ({row[p]})" for p in ("train", "dev", "test")),
        ]
        for row in published("avram-corpora")
        if (b := benchmarks.get(row["language"]))
    ]
    return Table(
        "Avram et al., table 1: sentences / words / mean length", ["", "train", "dev", "test"], rows
    )


def _scores(ours: _Ours, theirs: _Theirs, languages: Sequence[str]) -> Table:
    rows = []
    for (language, method), row in theirs.items():
        result = ours.get((language, method))
        rows.append(
            [f"{language.upper()} {method}", *_compared(_both(result) if result else (), row)]
        )
        rows[-1].append(percent(result.evaluation.subsets["unseen"].f if result else None))
        rows[-1].append(
            percent(result.last_epoch.get("discriminator_accuracy") if result else None)
        )
    note = (
        f"{BRACKETS} Unseen means not in train, as in the paper's own rows; its {_RIVAL} rows "
        "use the official meaning, not in train or dev. The discriminator's accuracy is over the "
        "last epoch's training batches; without Adv it only watches."
    )
    if absent := [language.upper() for language in EDITION_1_2 if language not in languages]:
        note += f" Not run: {', '.join(absent)}; the paper's multilingual models saw all 14."
    header = ["", *_COLUMNS, "official unseen F", "discriminator"]
    return Table("Avram et al., table 2", header, rows, note)


def _wins(ours: _Ours, languages: Sequence[str]) -> Table:
    complete = [lang for lang in languages if all((lang, method) in ours for method in _METHODS)]
    rows = {method: [method] for method in (_RIVAL, *_METHODS)}
    everything = {(r["language"], r["method"]): r for r in published("avram")}
    for index, measure in enumerate(_MEASURES):
        here: Counter[str] = Counter()
        there: Counter[str] = Counter()
        for language in EDITION_1_2:
            paper = {method: float(everything[language, method][measure]) for method in rows}
            there[max(paper, key=paper.__getitem__)] += 1
            if language in complete:
                paper |= {m: 100 * _both(ours[language, m])[index].f for m in _METHODS}
                here[max(paper, key=paper.__getitem__)] += 1
        for method, row in rows.items():
            row.append(f"{here[method] if complete else '–'} ({there[method]})")
    note = f"Over the {len(complete)} languages with every run; in brackets, counted from table 2."
    return Table(
        "Avram et al., table 3: times highest", ["", "global", "unseen"], [*rows.values()], note
    )


def _averages(ours: _Ours) -> Table:
    rows = []
    for row in published("avram-averages"):
        scores = [_both(result) for (_, method), result in ours.items() if method == row["method"]]
        averages = [Average.of(column) for column in zip(*scores, strict=True)]
        rows.append(
            [row["method"], f"{len(scores)} ({row['languages']})", *_compared(averages, row)]
        )
    note = "Averages over different languages cannot be compared."
    return Table("Avram et al., table 4: averages", ["", "languages", *_COLUMNS], rows, note)


def _gains(ours: _Ours, theirs: _Theirs) -> Table:
    def bar(f: float | None, rival: str) -> str:
        if f is None:
            return "–"
        gain = 100 * (f / float(rival) - 1)
        return f"{gain:+6.1f}% " + ("█" if gain > 0 else "░") * min(20, round(abs(gain) / 5))

    rows = []
    for (language, method), row in theirs.items():
        if method != _RIVAL:
            rows.append([f"{language.upper()} {method}"])
            for index, measure in enumerate(_MEASURES):
                rival, result = theirs[language, _RIVAL][measure], ours.get((language, method))
                rows[-1].append(bar(100 * _both(result)[index].f if result else None, rival))
                rows[-1].append(bar(float(row[measure]), rival))
    header = ["", "global, ours", "global, paper", "unseen, ours", "unseen, paper"]
    return Table(
        f"Avram et al., figure 2: relative gain over {_RIVAL}", header, rows, "A block is 5%."
    )
