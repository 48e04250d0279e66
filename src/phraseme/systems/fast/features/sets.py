"""From sets of words to the keys of the templates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Hashes, Ints, Keys, mix
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.words import ROWS, Words, tree_paths

_GAP_BANDS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6])
_SHORT_GAP = 3
_BAGS = {"lemmas": "lemma", "forms": "form", "stems": "stem", "letters": "letters"}
_SEQUENCES = {"kinds": "kind", "tags": "tag", "capitals": "capital", "parts": "pos"}
_GAPS = {"gap_classes": "class", "gap_tags": "tag", "gap_parts": "pos"}
_PLACE_FACTORS = mix(np.arange(1, 65))[:, None] | np.uint64(1)
_INTO_GAP = np.arange(1, _SHORT_GAP)[:, None]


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
    # (size, sets): NumPy reduces the first axis ten times as fast as a short last one.
    members = places.T.copy()
    real = members >= 0
    size, first, last = real.sum(0), members[0], members.max(0)
    frequency = words["frequency"][members].astype(np.int64)
    anchor = _greatest(members, frequency, real)
    other = _greatest(members, -frequency, real & (members != anchor))
    gap, distance = last - first + 1 - size, other - anchor
    roles = {"first": first, "last": last, "anchor": anchor, "other": other}
    properties: dict[str, NDArray[Any]] = {
        "size": size,
        "gap": _GAP_BANDS.take(gap, mode="clip"),
        "adjacent": gap == 0,
        "order": anchor < other,
        "distance": np.sign(distance) * _GAP_BANDS.take(abs(distance), mode="clip"),
        "breaks": np.minimum(words.breaks[last] - words.breaks[first], 2),
        "listing": sources,
        "fit": fit,
    }
    # The gap's first words and its last; a longer gap is told from a short one by a constant.
    inner = np.concatenate([first + _INTO_GAP, last[None] - 1])
    in_gap = (inner > first) & (inner < last) & (inner != members[:, None]).all(0)
    properties |= _sums(words, _BAGS, members, real)
    properties |= _sums(words, _SEQUENCES, members, _PLACE_FACTORS[: len(members)] * real)
    in_gaps = _sums(words, _GAPS, inner, _PLACE_FACTORS[:_SHORT_GAP] * in_gap)
    is_long = (gap > _SHORT_GAP).astype(np.uint64)
    properties |= {name: hashes + is_long for name, hashes in in_gaps.items()}
    if words.heads is not None:
        inside = (words.heads[members] == members[:, None]).any(0) & real
        root = _greatest(members, 0 * members, real & ~inside)
        dependent = _greatest(members, -frequency, real & (members != root))
        attachment = (words["relation"][members] + mix(words["headpos"][members])) * inside
        roles |= {"root": root, "dependent": dependent}
        properties |= {
            "shape": (mix(words["pos"][members] + attachment) * real).sum(0),
            "connected": size - inside.sum(0),
            "outside": (words["dependents"][members] * real).sum(0),
            "path": tree_paths(words, root, dependent),
        }
    return SetTerms(roles, properties)


def _greatest(members: Ints, values: Ints, eligible: Flags) -> Ints:
    """Each set's first eligible member with the greatest value, or else its first member."""
    best = np.where(eligible, values, -(2**32)).argmax(0)
    return members[best, np.arange(len(best))]


def _sums(
    words: Words, attributes: Mapping[str, str], places: Ints, factors: NDArray[Any]
) -> dict[str, Hashes]:
    """Weighted sums over the first axis of ``places``, of the attributes that the words have."""
    rows = {
        name: ROWS[own] for name, own in attributes.items() if ROWS[own] < len(words.attributes)
    }
    cells = np.array([words.attributes[row].take(places, mode="clip") for row in rows.values()])
    return dict(zip(rows, (cells * factors).sum(1), strict=True))


class SetKeys:
    """Some templates, arranged so that a few array operations give all their keys."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        parsed = [templates.parse(name) for name in names]
        terms = sorted({term for p in parsed for term, _ in p}, key=lambda t: (t.row < 0, t))
        of_words = [term for term in terms if term.row >= 0]
        self._roles = sorted({term.name for term in of_words})
        self._role_picks = np.array([self._roles.index(term.name) for term in of_words], np.intp)
        self._shifts = np.array([[term.shift] for term in of_words])
        self._rows = np.array([[term.row] for term in of_words])
        self._properties = [term.name for term in terms if term.row < 0]
        # The templates' first terms, their second terms and so on, the longest templates first.
        order = sorted(range(len(names)), key=lambda at: -len(parsed[at]))
        self._rounds = []
        for k in range(max(map(len, parsed))):
            own = [parsed[at][k] for at in order if k < len(parsed[at])]
            picks = np.array([terms.index(term) for term, _ in own])
            self._rounds.append((picks, np.array([[factor] for _, factor in own], np.uint64)))
        self._salts = np.array(templates.salts(names), np.uint64)[order, None]
        self._as_named = np.argsort(order)

    def __call__(self, words: Words, sets: SetTerms) -> Keys:
        """(templates, candidates)."""
        places = np.array([sets.roles[role] for role in self._roles]).take(self._role_picks, 0)
        terms = np.empty((len(places) + len(self._properties), places.shape[1]), np.uint64)
        terms[: len(places)] = words.attributes.take(
            self._rows * len(words) + places + self._shifts
        )
        for row, name in enumerate(self._properties, len(places)):
            terms[row] = sets.properties[name]
        keys: Hashes = self._salts.repeat(terms.shape[1], 1)
        for picks, factors in self._rounds:
            products = terms.take(picks, 0)
            products *= factors
            keys[: len(picks)] += products
        keys >>= np.uint64(32)
        return keys.astype(np.uint32).take(self._as_named, 0)
