"""The error report: scores, plots, and every mistake in its sentence."""

from collections.abc import Iterable, Iterator, Mapping
from html import escape

from phraseme.corpus import Mwe, Sentence
from phraseme.evaluation.evaluation import Corpus, aligned, evaluate, name_of, read_seen, several
from phraseme.evaluation.measures import NOVELTY, Score, Seen, Tally, subsets_of
from phraseme.evaluation.mistakes import KINDS, mistakes
from phraseme.files import StrPath, write_text
from phraseme.views import html
from phraseme.views.scores import evaluation_tables
from phraseme.views.tables import percent

_GAPS = ("no gap", "gap of 1", "gap of 2", "gap of 3", "gap of 4+")


def write_report(
    gold: Corpus,
    predicted: Corpus,
    path: StrPath,
    seen: Corpus | Iterable[Corpus] = (),
    *,
    encoding: str = "utf-8",
) -> None:
    """Write one self-contained HTML file."""
    pairs, corpora = list(aligned(gold, predicted, encoding=encoding)), several(seen)
    result = evaluate([a for a, _ in pairs], [b for _, b in pairs], corpora, encoding=encoding)
    by_gap = Tally()
    for pair in pairs:
        by_gap.add(*pair, lambda _, mwe: [_gap(mwe)])
    novelty = {name: result.subsets[name] for name in NOVELTY if name in result.subsets}
    plots = {
        "By category": {name: scores[0] for name, scores in result.categories.items()},
        "By gap length": {name: by_gap.subsets[name] for name in _GAPS if name in by_gap.subsets},
        "Seen or unseen": novelty,
    }
    filters = {"kind": KINDS, "category": [*result.categories], "gap": _GAPS, "novelty": [*novelty]}
    body = [
        f'<p class="note">{escape(name_of(predicted))} against {escape(name_of(gold))}</p>',
        *(table.html() for table in evaluation_tables(result)),
        '<h2>MWE-based F <small>(gold MWEs)</small></h2><div class="plots">',
        *(_plot(title, scores) for title, scores in plots.items() if scores),
        '</div><h2>Mistakes</h2><div class="controls">',
        *(_select(name, options) for name, options in filters.items() if options),
        '<input id="search" type="search" placeholder="search" aria-label="search">',
        '<small id="shown"></small></div>',
        *_mistakes(pairs, read_seen(corpora, encoding=encoding)),
    ]
    write_text(html.page(body, "Error report", html.asset("report.js")), path)


def _gap(mwe: Mwe) -> str:
    return _GAPS[min(mwe.gap, len(_GAPS) - 1)]


def _plot(title: str, scores: Mapping[str, Score]) -> str:
    bars = "".join(
        f'<div class="bar"><div>{escape(name)} <small>({score.gold})</small></div>'
        f'<span><i style="width:{percent(score.f)}%"></i></span>{percent(score.f)}</div>'
        for name, score in scores.items()
    )
    return f"<div><h3>{title}</h3>{bars}</div>"


def _select(name: str, options: Iterable[str]) -> str:
    listed = "".join(f'<option value="{escape(o)}">{escape(o)}</option>' for o in options)
    listed = f'<option value="">any {name}</option>{listed}'
    return f'<select name="{name}" aria-label="{name}">{listed}</select>'


def _mistakes(pairs: Iterable[tuple[Sentence, Sentence]], seen: Seen | None) -> Iterator[str]:
    for gold, predicted in pairs:
        # The two files may space their words differently; show the gold one's text.
        ours = gold.with_mwes(predicted.mwes).mwes
        for kind, *sides in mistakes(gold.mwes, ours):
            shown = [mwe for mwe in sides if mwe]
            notes = [kind] if len(shown) == 1 else ["gold", kind]
            novelty = (
                "seen" if "seen" in subsets_of(gold, shown[0], seen, official=False) else "unseen"
            )
            data = {
                "kind": kind,
                "category": shown[0].category,
                "gap": _gap(shown[0]),
                "novelty": novelty,
            }
            attributes = "".join(f' data-{key}="{escape(value)}"' for key, value in data.items())
            yield html.marked(gold.passage, shown, notes, attributes)
