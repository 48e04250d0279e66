"""Evaluations and comparisons as tables."""

from collections.abc import Sequence
from dataclasses import replace

from phraseme.evaluation.comparison import Comparison
from phraseme.evaluation.evaluation import Evaluation
from phraseme.evaluation.folders import Average, MacroEvaluation
from phraseme.evaluation.measures import Score
from phraseme.views.tables import Table, percent

_BOTH = ["P", "R", "F", "token P", "token R", "token F"]
_EVERY_KIND, _MARKED_ONLY = "every predicted kind", "marked kinds only"


def _figures(*scores: Score | Average) -> list[str]:
    return [percent(value) for s in scores for value in (s.precision, s.recall, s.f)]


def _counted(name: str, *scores: Score) -> list[str]:
    return [name, str(scores[0].gold), str(scores[0].predicted), *_figures(*scores)]


def _seen_note(files: Sequence[str]) -> str:
    return f"Seen means annotated in: {', '.join(files)}." if files else "No files counted as seen."


def _scope_note(unmarked: Sequence[str]) -> str:
    return (
        f"Predicted, but never marked in the gold data: {', '.join(unmarked)}. The PARSEME scorer "
        f"counts these as wrong; “{_MARKED_ONLY}” leaves them out."
    )


def _titled(tables: Sequence[Table], scope: str) -> list[Table]:
    return [replace(table, title=f"{table.title} ({scope})") for table in tables]


def overall_table(result: Evaluation | MacroEvaluation) -> Table:
    """The headline: two named rows where the gold data does not mark all that was predicted."""
    rows = [[_EVERY_KIND, *_figures(result.mwe, result.token)]]
    if not (narrowed := result.marked_only):
        return Table("Overall", ["", *_BOTH], rows)
    rows.append([_MARKED_ONLY, *_figures(narrowed.mwe, narrowed.token)])
    return Table("Overall", ["", *_BOTH], rows, _scope_note(result.unmarked))


def evaluation_tables(result: Evaluation | MacroEvaluation) -> list[Table]:
    return [overall_table(result)] * bool(result.unmarked) + detail_tables(result)


def detail_tables(result: Evaluation | MacroEvaluation) -> list[Table]:
    if not (narrowed := result.marked_only):
        return _tables(result)
    return _titled(_tables(result), _EVERY_KIND) + _titled(_tables(narrowed), _MARKED_ONLY)


def _tables(result: Evaluation | MacroEvaluation) -> list[Table]:
    if isinstance(result, MacroEvaluation):
        return _macro_tables(result)
    rows = [_counted("all", result.mwe, result.token)]
    rows += [_counted(name, *scores) for name, scores in result.categories.items()]
    richness, entropy, evenness = result.diversity
    note = (
        f"Right category: {percent(result.category_accuracy)}% of the MWEs found. Their diversity "
        f"(a type is a multiset of lemmas): richness {richness}, entropy {entropy:.3f}, "
        f"evenness {evenness:.3f}."
    )
    subsets = [_counted(name, score) for name, score in result.subsets.items()]
    counts = ["", "gold", "predicted"]
    return [
        Table("Scores, MWE-based and token-based", counts + _BOTH, rows, note),
        Table("Subsets, MWE-based", counts + _BOTH[:3], subsets, _seen_note(result.seen_files)),
    ]


def _macro_tables(result: MacroEvaluation) -> list[Table]:
    rows = [[name, *_figures(r.mwe, r.token)] for name, r in result.languages.items()]
    rows.append(["macro-average", *_figures(result.mwe, result.token)])
    missing = f"No prediction, so P = R = 0: {', '.join(result.missing)}." if result.missing else ""
    categories = [[name, *_figures(*result.category(name))] for name in result.category_names]
    subsets = [[name, *_figures(result.subset(name))] for name in result.subset_names]
    seen = _seen_note([name for r in result.languages.values() for name in r.seen_files])
    return [
        Table("Languages", ["", *_BOTH], rows, missing),
        Table("Categories, macro-averaged", ["", *_BOTH], categories),
        Table("Subsets, macro-averaged", ["", *_BOTH[:3]], subsets, seen),
    ]


def interval(bounds: tuple[float, float]) -> str:
    return f"{percent(bounds[0])} to {percent(bounds[1])}"


def comparison_tables(result: Comparison) -> list[Table]:
    if not result.marked_only:
        return _bootstrap_tables(result)
    scores, *others = _titled(_bootstrap_tables(result.marked_only), _MARKED_ONLY)
    scores = replace(scores, note=_scope_note(result.unmarked))
    return [*_titled(_bootstrap_tables(result), _EVERY_KIND), scores, *others]


def _bootstrap_tables(result: Comparison) -> list[Table]:
    systems = [
        [
            s.name,
            *_figures(s.mwe),
            interval(s.mwe_interval),
            percent(s.token.f),
            interval(s.token_interval),
        ]
        for s in result.systems
    ]
    header = ["system", "P", "R", "F", "95% interval", "token F", "95% interval"]
    method = f"{result.resamples:,} resamples of the sentences, seed {result.seed}."
    differences = [
        [d.first, d.second, f"{100 * d.f:+.1f}", interval(d.interval), f"{d.p:.4f}"]
        for d in result.differences
    ]
    paired = Table(
        "Differences in MWE-based F",
        ["first", "second", "second less first", "95% interval", "p"],
        differences,
        "Paired bootstrap, two-sided, not corrected for the number of pairs.",
    )
    return [Table("Scores", header, systems, method), *[paired] * bool(differences)]
