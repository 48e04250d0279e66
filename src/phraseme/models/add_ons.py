"""A ready `accurate` model on disk: a link model and its joins, which add to our `fast` models.

It has no dictionaries, trees, splitters or headwords. Each of its languages takes those from the
`fast` model in this package, never from another package's, whose licence may be narrower.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from weakref import WeakValueDictionary

from phraseme.errors import ModelError, UsageError
from phraseme.languages import language_code
from phraseme.models import OWN_FOLDER, storage
from phraseme.models.storage import CARD, Card, Model
from phraseme.systems.accurate import Accurate, read_joins, write_joins
from phraseme.systems.accurate.join import Join
from phraseme.systems.accurate.runtime.saved import LINKS, LinkConfig, SavedLinks

_in_use: WeakValueDictionary[tuple[object, ...], SavedLinks] = WeakValueDictionary()
"""So that languages share their link model for as long as any of them is loaded."""


def save(card: Card, links: SavedLinks, joins: Mapping[str, Join], folder: Path) -> None:
    """For tagging only. ``card`` tells of the link model alone, but has the whole's scores."""
    if card.system != "accurate":
        raise UsageError(f"an add-on is `accurate`, not `{card.system}`")
    if unmatched := set(card.languages) ^ set(joins):
        raise UsageError(f"the card and the joins must both have {min(unmatched)!r}, or neither")
    for language in card.languages:
        _base_folder(language)
    with storage.drafting(folder, replace(card, is_add_on=True)) as draft:
        links.save(draft / LINKS)
        write_joins(joins, draft)
        for name in Accurate.training_files:
            (draft / name).unlink(missing_ok=True)


def load(folder: Path, language: str | None) -> Model:
    """A whole model of one language, which is saved like any other."""
    own = storage.verify(folder)
    code = _chosen(folder, own, language)
    base = storage.load(_base_folder(code))
    key = folder.resolve(), *own.files.items()
    with storage.reading(folder):
        links = _in_use[key] = _in_use.get(key) or SavedLinks(folder / LINKS)
        system = Accurate(base.system, links, read_joins(folder, [code]), [])
    # The trees alone are often wrong about new expressions; joined with the links they are not.
    dictionaries = {code: replace(base.dictionaries[code], new_margin=0.0)}
    card = _merged(own, base.card, links.config)
    return replace(base, card=card, system=system, dictionaries=dictionaries)


def card_of(folder: Path, language: str) -> Card:
    """That of the model that `load` gives."""
    own = storage.read_card(folder)
    base = storage.read_card(_base_folder(_chosen(folder, own, language)))
    with storage.reading(folder):
        return _merged(own, base, LinkConfig.read(folder / LINKS))


def _chosen(folder: Path, card: Card, language: str | None) -> str:
    known = ", ".join(card.languages)
    if language is None and len(card.languages) > 1:
        raise UsageError(f"{folder}: has several languages; choose one of {known} with --lang")
    if (code := language_code(language or card.languages[0])) not in card.languages:
        raise UsageError(f"{folder}: the model knows {known}, not {code!r}")
    return code


def _base_folder(language: str) -> Path:
    if not (OWN_FOLDER / language / CARD).is_file():
        raise ModelError(f"phraseme has no `fast` model of its own for {language!r} to add to")
    return OWN_FOLDER / language


def _merged(own: Card, base: Card, config: LinkConfig) -> Card:
    (language,) = base.languages
    linked = config.inventory.categories_of(language)
    categories = Counter(base.categories)
    categories.update({name: count for name, count in own.categories.items() if name in linked})
    terms = [term for card in (base, own) for term in card.licence.split("; ") if term]
    return replace(
        own,
        languages=[language],
        categories=dict(categories.most_common()),
        data=[*base.data, *(source for source in own.data if source not in base.data)],
        scores={code: scores for code, scores in own.scores.items() if code == language},
        licence="; ".join(dict.fromkeys(terms)),
        files={**base.files, **own.files},
        entries=base.entries,
        has_corpus=True,
        is_add_on=False,
    )
