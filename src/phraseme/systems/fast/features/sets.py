"""From sets of words to the keys of the templates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Hashes, Ints, Keys, mix
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.words import ROWS, Words, tree_paths

_GAP_BANDS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6])
_SHORT_GAP = 3
_BAGS = {"lemmas": "lemma", "forms": "form", "stems": "stem", "letters": "letters"}
_SEQUENCES = {"kinds": "kind", "tags": "tag", "capitals": "capital", "parts": "pos"}
_GAPS = {"gap_classes": "class", "gap_tags": "tag", "gap_parts": "pos"}
_PLACE_FACTORS = mix(np.arange(1, 65)) | np.uint64(1)


@dataclass(frozen=True, slots=True)
class SetTerms:
    """What the templates can name."""

    roles: dict[str, Ints]
    """Positions: ``first`` and ``last``; ``anchor`` and ``other``, the most and the least frequent
    word; with a parse, ``root`` and its main ``dependent``."""
    properties: dict[str, NDArray[Any]]
    """Of the whole set."""

    def __getitem__(self, rows: Ints) -> SetTerms:
        return SetTerms(
            *({k: v[rows] for k, v in d.items()} for d in (self.roles, self.properties))
        )


def set_terms(words: Words, places: Ints, sources: Hashes, fit: Ints) -> SetTerms:
    """``places`` is (sets, size). ``sources`` and ``fit`` describe any listed entry that matches.

    In "gave it up", the set {gave, up} has the anchor *up*, the other *gave*, and a gap of 1.
    """
    real, rows = places >= 0, np.arange(len(places))
    size = real.sum(1)
    first, last = places[:, 0], places[rows, size - 1]
    frequency = words["frequency"][places].astype(np.int64)
    anchor = places[rows, np.where(real, frequency, -1).argmax(1)]
    rarity = np.where(real & (places != anchor[:, None]), -frequency, -(2**32))
    other = places[rows, rarity.argmax(1)]
    gap = last - first + 1 - size
    roles = {"first": first, "last": last, "anchor": anchor, "other": other}
    properties: dict[str, NDArray[Any]] = {
        "size": size,
        "gap": _GAP_BANDS.take(gap, mode="clip"),
        "adjacent": gap == 0,
        "order": anchor < other,
        "distance": np.sign(other - anchor) * _GAP_BANDS.take(abs(other - anchor), mode="clip"),
        "breaks": np.minimum(words.breaks[last] - words.breaks[first], 2),
        "listing": sources,
        "fit": fit,
    }
    bags = words.attributes[[ROWS[attribute] for attribute in _BAGS.values()]][:, places] * real
    properties.update(zip(_BAGS, bags.sum(2), strict=True))
    factors = _PLACE_FACTORS[: places.shape[1]] * real
    for name, attribute in _SEQUENCES.items():
        if ROWS[attribute] < len(words.attributes):
            properties[name] = (words[attribute][places] * factors).sum(1)
    # The gap's first words and its last; a longer gap is told from a short one by a constant.
    inner = np.concatenate([first[:, None] + np.arange(1, _SHORT_GAP), last[:, None] - 1], 1)
    in_gap = (inner > first[:, None]) & (inner < last[:, None])
    in_gap &= (inner[:, :, None] != places[:, None, :]).all(2)
    for name, attribute in _GAPS.items():
        if ROWS[attribute] < len(words.attributes):
            gap_words = (
                words[attribute].take(inner, mode="clip") * in_gap * _PLACE_FACTORS[:_SHORT_GAP]
            )
            properties[name] = gap_words.sum(1) + (gap > _SHORT_GAP)
    if words.heads is not None:
        heads = words.heads[places]
        inside = (heads[:, :, None] == places[:, None, :]).any(2) & real
        root = places[rows, (real & ~inside).argmax(1)]
        rarity = np.where(real & (places != root[:, None]), -frequency, -(2**32))
        dependent = places[rows, rarity.argmax(1)]
        attachment = (words["relation"][places] + mix(words["headpos"][places])) * inside
        roles |= {"root": root, "dependent": dependent}
        properties |= {
            "shape": (mix(words["pos"][places] + attachment) * real).sum(1),
            "connected": size - inside.sum(1),
            "outside": (words["dependents"][places] * real).sum(1),
            "path": tree_paths(words, root, dependent),
        }
    return SetTerms(roles, properties)


class SetKeys:
    """Some templates, arranged so that a few array operations give all their keys."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        parsed = [templates.parse(name) for name in names]
        terms = sorted({term for p in parsed for term, _ in p}, key=lambda t: (t.row < 0, t))
        of_words = [term for term in terms if term.row >= 0]
        self._roles = sorted({term.name for term in of_words})
        self._role_picks = [self._roles.index(term.name) for term in of_words]
        self._shifts = np.array([[term.shift] for term in of_words])
        self._rows = np.array([[term.row] for term in of_words])
        self._properties = [term.name for term in terms if term.row < 0]
        self._picks = np.zeros((max(map(len, parsed)), len(names)), np.intp)
        self._factors = np.zeros((*self._picks.shape, 1), np.uint64)
        for i, template in enumerate(parsed):
            for k, (term, factor) in enumerate(template):
                self._picks[k, i], self._factors[k, i] = terms.index(term), factor
        self._salts = np.array(templates.salts(names), np.uint64)[:, None]

    def __call__(self, words: Words, sets: SetTerms) -> Keys:
        """(templates, candidates)."""
        places = np.array([sets.roles[role] for role in self._roles])[self._role_picks]
        terms = np.empty((len(places) + len(self._properties), places.shape[1]), np.uint64)
        terms[: len(places)] = words.attributes.take(
            self._rows * len(words) + places + self._shifts
        )
        for row, name in enumerate(self._properties, len(places)):
            terms[row] = sets.properties[name]
        keys: Hashes = self._salts + terms[self._picks[0]] * self._factors[0]
        for picks, factors in zip(self._picks[1:], self._factors[1:], strict=True):
            keys += terms[picks] * factors
        return (keys >> np.uint64(32)).astype(np.uint32)
