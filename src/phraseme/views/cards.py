"""Model cards, written from what each ``model.json`` says."""

from collections.abc import Sequence

from phraseme import models
from phraseme.categories import LABELS, is_verbal
from phraseme.languages import NAMES
from phraseme.models.storage import Card
from phraseme.views.tables import Table, percent

_FIGURES = ("precision", "recall", "f")


def _finds(card: Card) -> str:
    return "verbal MWEs only" if all(map(is_verbal, card.categories)) else "all kinds of MWE"


def models_table(cards: Sequence[Card]) -> Table:
    rows = [
        [code, NAMES.get(code, code), _finds(card)]
        + [percent(card.scores[code][name]) for name in _FIGURES]
        + [card.licence]
        for card in cards
        for code in card.languages
    ]
    note = "MWE-based scores on test data; `phraseme models LANG` gives the details."
    if absent := sorted(set(models.NON_COMMERCIAL) - {row[0] for row in rows}):
        note += f" For {', '.join(absent)} (non-commercial): {models.INSTALL_NON_COMMERCIAL}"
    return Table("", ["lang", "language", "finds", "P", "R", "F", "licence"], rows, note)


def card_text(card: Card) -> str:
    """In Markdown."""
    names = ", ".join(NAMES.get(code, code) for code in card.languages)
    lines = [
        f"# phraseme model: {names}",
        "",
        f"This `{card.system}` model finds {_finds(card)}.",
    ]
    lines += [f"Licence: {card.licence}."] * bool(card.licence)
    lines += ["", "## Training data", ""]
    for source in card.data:
        details = [
            f"{source[key]:,} {key}" for key in ("words", "mwes", "entries") if key in source
        ]
        details = [", ".join(details).replace("mwes", "MWEs")]
        details += [f"Marks only: {source['marks']}"] if "marks" in source else []
        details += [source[key] for key in ("authors", "licence") if key in source]
        language = f" ({source['language']})" if "language" in source else ""
        lines.append(f"- {source['name']}{language}: {'. '.join(details)}.")
    categories = [[name, LABELS.get(name, ""), str(n)] for name, n in card.categories.items()]
    scores = [
        [code, figures["method"], *(percent(figures[name]) for name in _FIGURES)]
        for code, figures in card.scores.items()
    ]
    lines += [
        "",
        "## Categories",
        "",
        Table("", ["category", "meaning", "in training"], categories).markdown(),
    ]
    lines += [
        "## MWE-based scores",
        "",
        Table("", ["language", "method", "P", "R", "F"], scores).markdown(),
    ]
    return "\n".join(lines)
