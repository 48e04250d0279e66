"""Model cards, written from what each ``model.json`` says."""

from collections.abc import Sequence

from phraseme import models
from phraseme.categories import LABELS, is_verbal
from phraseme.languages import NAMES
from phraseme.models.storage import Card
from phraseme.views.tables import Table, percent

_FIGURES = ("precision", "recall", "f")


def _finds(card: Card) -> str:
    is_narrow = all(map(is_verbal, [*card.categories, *card.entries]))
    return "verbal MWEs only" if is_narrow else "all kinds of MWE"


def models_table(cards: Sequence[Card]) -> Table:
    """With no scores: each model is measured in its own way, which its card gives."""
    rows = [
        [
            code,
            NAMES.get(code, code),
            card.system,
            f"{sum(card.entries.values()):,}",
            card.licence.split(";")[0],
        ]
        for card in cards
        for code in card.languages
    ]
    note = "`phraseme models LANG` gives a model's sources and scores."
    if not models.installed("accurate"):
        note += f" For `--system accurate`: `{models.INSTALL_ACCURATE}`."
    if absent := sorted(set(models.NON_COMMERCIAL) - set(models.installed())):
        note += f" For {', '.join(absent)} (non-commercial): {models.INSTALL_NON_COMMERCIAL}"
    return Table("", ["lang", "language", "system", "entries", "licence"], rows, note)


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
        lines.append(f"- {source['name']}{language}: {'. '.join(filter(None, details))}.")
    counts = {"in training": card.categories, "in the dictionary": card.entries}
    counts = {title: own for title, own in counts.items() if own}
    categories = [
        [name, LABELS.get(name, ""), *(str(own.get(name, 0)) for own in counts.values())]
        for name in {**card.categories, **card.entries}
    ]
    scores = [
        [code, figures["method"], *(percent(figures[name]) for name in _FIGURES)]
        for code, figures in card.scores.items()
    ]
    lines += [
        "",
        "## Categories",
        "",
        Table("", ["category", "meaning", *counts], categories).markdown(),
    ]
    lines += [
        "## MWE-based scores",
        "",
        Table("", ["language", "method", "P", "R", "F"], scores).markdown(),
    ]
    return "\n".join(lines)
