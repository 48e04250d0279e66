"""The text that the PARSEME scorer and its averaging program print."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from phraseme.evaluation.evaluation import Evaluation
from phraseme.evaluation.folders import Average, MacroEvaluation
from phraseme.evaluation.measures import CONTINUITY, NOVELTY, SIZE, VARIATION, Score

_BLOCKS = (
    ("MWE continuity (partition of Global)", CONTINUITY),
    ("Number of tokens (partition of Global)", SIZE),
    ("Whether seen in train (partition of Global)", NOVELTY),
    ("Whether identical to train (partition of Seen-in-{})", VARIATION),
)
_SUFFIXES = {"seen": "-in-{}", "unseen": "-in-{}", "variant": "-of-{}", "identical": "-to-{}"}

_Lines = Callable[[str], Sequence[str]]


def official_text(result: Evaluation | MacroEvaluation) -> str:
    lines = _single(result) if isinstance(result, Evaluation) else _macro(result)
    return "".join(line + "\n" for line in lines)


def _layout(
    overall: Sequence[str],
    categories: Sequence[str],
    category: _Lines,
    subsets: Sequence[str],
    subset: _Lines,
    seen_files: Sequence[str],
) -> Iterator[str]:
    with_dev = len(seen_files) > 1 or any("dev" in Path(name).name for name in seen_files)
    seen = "traindev" if with_dev else "train"
    yield from ("## Global evaluation", *(f"* {line}" for line in overall), "")
    yield "## Per-category evaluation (partition of Global)"
    yield from (f"* {name}: {line}" for name in categories for line in category(name))
    yield ""
    for title, names in _BLOCKS:
        if names[0] in subsets:
            yield "## " + title.format(seen)
            for name in names:
                label = name.capitalize() + _SUFFIXES.get(name, "").format(seen)
                yield from (f"* {label}: {line}" for line in subset(name))
            yield ""


def _shares(part: Score, whole: Score) -> tuple[int, int]:
    gold, predicted = part.gold / (whole.gold or 1), part.predicted / (whole.predicted or 1)
    return int(f"{gold:.0%}"[:-1]), int(f"{predicted:.0%}"[:-1])


def _whole(result: Evaluation, subset: str) -> Score:
    return result.subsets["seen"] if subset in VARIATION else result.mwe


def _measures(*figures: str) -> list[str]:
    return [f"{name}: {f}" for name, f in zip(("MWE-based", "Tok-based"), figures, strict=False)]


def _single(result: Evaluation) -> Iterator[str]:
    def figures(s: Score) -> str:
        precision = f"P={s.correct}/{s.predicted}={s.precision:.4f}"
        return f"{precision} R={s.correct}/{s.gold}={s.recall:.4f} F={s.f:.4f}"

    def block(whole: Score, *scores: Score) -> list[str]:
        part, (gold, predicted) = scores[0], _shares(scores[0], whole)
        proportion = f"MWE-proportion: gold={part.gold}/{whole.gold}={gold}% "
        proportion += f"pred={part.predicted}/{whole.predicted}={predicted}%"
        return [proportion, *_measures(*map(figures, scores))]

    return _layout(
        _measures(figures(result.mwe), figures(result.token)),
        list(result.categories),
        lambda name: block(result.mwe, *result.categories[name]),
        list(result.subsets),
        lambda name: block(_whole(result, name), result.subsets[name]),
        result.seen_files,
    )


def _macro(result: MacroEvaluation) -> Iterator[str]:
    def figures(a: Average) -> str:
        return f"P={a.precision:.4f} R={a.recall:.4f} F={a.f:.4f}{among(a.languages)}"

    def among(count: int) -> str:
        return f"  @({count}/{len(result.languages)})"

    def block(shares: list[tuple[int, int]], *averages: Average) -> list[str]:
        gold, predicted = (fmean(column) for column in zip(*shares or [(0, 0)], strict=True))
        proportion = f"MWE-proportion: gold={gold:.4f}% pred={predicted:.4f}%{among(len(shares))}"
        return [proportion, *_measures(*map(figures, averages))]

    return _layout(
        _measures(figures(result.mwe), figures(result.token)),
        result.category_names,
        lambda name: block(
            [_shares(r.categories[name][0], r.mwe) for r in result.with_category(name)],
            *result.category(name),
        ),
        result.subset_names,
        lambda name: block(
            [_shares(r.subsets[name], _whole(r, name)) for r in result.with_subset(name)],
            result.subset(name),
        ),
        max((r.seen_files for r in result.languages.values()), key=len),
    )
