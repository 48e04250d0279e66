"""The error report: scores, plots, and every mistake in its sentence."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape

import orjson

from phraseme.corpus import Mwe
from phraseme.evaluation.evaluation import (
    Corpus,
    Evaluation,
    evaluate_pairs,
    name_of,
    pairs_with_mwes,
    paths_of,
    read_seen,
    several,
)
from phraseme.evaluation.measures import NOVELTY, Score, Seen, Tally, subsets_of
from phraseme.evaluation.mistakes import KINDS, mistakes
from phraseme.evaluation.scope import Pair, leaving_out
from phraseme.files import StrPath, guard_output, write_text
from phraseme.views import html
from phraseme.views.scores import detail_tables, overall_table
from phraseme.views.tables import percent

_GAPS = ("no gap", "gap of 1", "gap of 2", "gap of 3", "gap of 4+")


def write_report(
    gold: Corpus,
    predicted: Corpus,
    path: StrPath,
    seen: Corpus | Iterable[Corpus] = (),
    *,
    encoding: str = "utf-8",
    force: bool = False,
) -> None:
    """Write one self-contained HTML file. ``force`` lets it replace an input or a person's work."""
    corpora = several(seen)
    reads = [file for corpus in (gold, predicted, *corpora) for file in paths_of(corpus)]
    guard_output(path, reads=reads, force=force)
    known = read_seen(corpora, encoding=encoding)
    pairs = pairs_with_mwes(gold, predicted, encoding=encoding)
    result = evaluate_pairs(pairs, known, tuple(map(name_of, corpora)))
    filters = {
        "kind": KINDS,
        "category": [*result.categories],
        "gap": ["discontinuous", *_GAPS],
        "novelty": [name for name in NOVELTY if name in result.subsets],
    }
    body = [
        f'<p class="note">{escape(name_of(predicted))} against {escape(name_of(gold))}</p>',
        overall_table(result).html(),
        "<details><summary>Scores by category and subset</summary>",
        *(table.html() for table in detail_tables(result)),
        f'</details>{html.key()}<div class="controls filters">',
        *(_select(name, options) for name, options in filters.items() if options),
        '<input id="search" type="search" placeholder="search" aria-label="search">',
        '<small id="shown" role="status"></small></div>',
        *_plots(result, pairs),
        '<h2 id="mistakes">Mistakes</h2><div lang="">',
        *_mistakes(pairs, known, result.unmarked),
        "</div>",
    ]
    write_text(html.document(body, "Error report", html.asset("report.js")), path)


def _gap(mwe: Mwe) -> str:
    return _GAPS[min(mwe.gap, len(_GAPS) - 1)]


def _plots(result: Evaluation, pairs: Iterable[Pair]) -> Iterator[str]:
    by_gap = Tally()
    for pair in leaving_out(result.unmarked, pairs):
        by_gap.add(*pair, lambda _, mwe: [_gap(mwe)])
    marked = result.marked_only or result
    plots = {
        "category": {name: scores[0] for name, scores in marked.categories.items()},
        "gap": {name: by_gap.subsets[name] for name in _GAPS if name in by_gap.subsets},
        "novelty": {name: marked.subsets[name] for name in NOVELTY if name in marked.subsets},
    }
    scope = ", marked kinds only" if result.unmarked else ""
    yield f"<h2>MWE-based F{scope} <small>(gold MWEs); a bar shows its mistakes</small></h2>"
    yield '<div class="plots">'
    yield from (_plot(name, scores) for name, scores in plots.items() if scores)
    yield "</div>"


def _plot(filter_name: str, scores: Mapping[str, Score]) -> str:
    bars = "".join(
        f'<button class="bar" data-filter="{filter_name}" value="{escape(name)}">'
        f"<span>{escape(name)} <small>({score.gold})</small></span>"
        f'<span class="track"><i style="width:{percent(score.f)}%"></i></span>'
        f"{percent(score.f)}</button>"
        for name, score in scores.items()
    )
    return f"<div><h3>By {filter_name}</h3>{bars}</div>"


def _select(name: str, options: Iterable[str]) -> str:
    listed = "".join(f'<option value="{escape(o)}">{escape(o)}</option>' for o in options)
    listed = f'<option value="">any {name}</option>{listed}'
    return f'<select name="{name}" aria-label="{name}">{listed}</select>'


def _mistakes(pairs: Iterable[Pair], seen: Seen | None, unmarked: tuple[str, ...]) -> Iterator[str]:
    for source, predicted in pairs:
        gold = source.without_markup()
        # The two files may space their words differently; show the gold one's text.
        ours = gold.with_mwes(predicted.mwes).mwes
        for kind, *sides in mistakes(gold.mwes, ours, unmarked):
            shown = [mwe for mwe in sides if mwe]
            notes = [kind] if len(shown) == 1 else ["gold", kind]
            subsets = [name for m in shown for name in subsets_of(gold, m, seen, official=False)]
            # Either side of a mistake lowers the scores of its own category and subsets.
            facets = {
                "kind": [kind],
                "category": [mwe.category for mwe in shown],
                "gap": [*map(_gap, shown), *["discontinuous"] * ("discontinuous" in subsets)],
                "novelty": [name for name in NOVELTY if name in subsets],
            }
            data = f' data-facets="{escape(orjson.dumps(facets).decode())}"'
            yield html.marked(gold.passage, shown, notes, data)
