"""From candidates to the keys of the templates, and to plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats, Hashes, Ints, Keys, expand, mix
from phraseme.systems.fast import templates
from phraseme.systems.fast.candidates import Proposals
from phraseme.systems.fast.links import UNLINKED, strength
from phraseme.systems.fast.listing import Listing
from phraseme.systems.fast.words import ROWS, Words, tree_paths

_GAP_BANDS = np.array([0, 1, 2, 3, 4, 4, 5, 5, 5, 6])
_SHORT_GAP = 3
_BAGS = {"lemmas": "lemma", "forms": "form", "stems": "stem", "letters": "letters"}
_SEQUENCES = {"kinds": "kind", "tags": "tag", "capitals": "capital", "parts": "pos"}
_GAPS = {"gap_classes": "class", "gap_tags": "tag", "gap_parts": "pos"}
_PLACE_FACTORS = mix(np.arange(1, 65)) | np.uint64(1)


@dataclass(frozen=True, slots=True)
class Outline:
    """What the templates can name."""

    roles: dict[str, Ints]
    """Positions: ``first`` and ``last``; ``anchor`` and ``other``, the most and the least frequent
    word; with a parse, ``root`` and its main ``dependent``."""
    properties: dict[str, NDArray[Any]]
    """Of the whole set."""

    def __getitem__(self, rows: Ints) -> "Outline":
        return Outline(*({k: v[rows] for k, v in d.items()} for d in (self.roles, self.properties)))


def outline(words: Words, candidates: Proposals, listed: Listing | None) -> Outline:
    places = candidates.words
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
        "listing": listed.signatures(candidates.listed) if listed else 0 * gap,
        "fit": candidates.listed_fit,
    }
    bags = words.traits[[ROWS[trait] for trait in _BAGS.values()]][:, places] * real
    properties.update(zip(_BAGS, bags.sum(2), strict=True))
    factors = _PLACE_FACTORS[: places.shape[1]] * real
    for name, trait in _SEQUENCES.items():
        if ROWS[trait] < len(words.traits):
            properties[name] = (words[trait][places] * factors).sum(1)
    # The gap's first words and its last; a longer gap is told from a short one by a constant.
    inner = np.concatenate([first[:, None] + np.arange(1, _SHORT_GAP), last[:, None] - 1], 1)
    in_gap = (inner > first[:, None]) & (inner < last[:, None])
    in_gap &= (inner[:, :, None] != places[:, None, :]).all(2)
    for name, trait in _GAPS.items():
        if ROWS[trait] < len(words.traits):
            gap_words = words[trait].take(inner, mode="clip") * in_gap * _PLACE_FACTORS[:_SHORT_GAP]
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
    return Outline(roles, properties)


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

    def __call__(self, words: Words, outline: Outline) -> Keys:
        """(templates, candidates)."""
        places = np.array([outline.roles[role] for role in self._roles])[self._role_picks]
        terms = np.empty((len(places) + len(self._properties), places.shape[1]), np.uint64)
        terms[: len(places)] = words.traits.take(self._rows * len(words) + places + self._shifts)
        for row, name in enumerate(self._properties, len(places)):
            terms[row] = outline.properties[name]
        keys: Hashes = self._salts + terms[self._picks[0]] * self._factors[0]
        for picks, factors in zip(self._picks[1:], self._factors[1:], strict=True):
            keys += terms[picks] * factors
        return (keys >> np.uint64(32)).astype(np.uint32)


def plain_numbers(words: Words, links: Floats, candidates: Proposals, shape: Outline) -> Floats:
    """(numbers, candidates). First come the weakest link and the fit to a listed entry."""
    places, roles, size = candidates.words, shape.roles, shape.properties["size"]
    real = places >= 0
    members, starts, reach = places[real], size.cumsum() - size, len(links) - 2
    # Every ordered pair of members of a set, a member with itself included.
    one, two = expand(starts.repeat(size), size.repeat(size))
    apart = members[two] - members[one]
    inner = strength(
        links, np.minimum(members[one], members[two]), np.maximum(members[one], members[two])
    )
    counts = (apart != 0) | (size == 1).repeat(size * size)
    pair_starts = (size * size).cumsum() - size * size
    weakest = np.minimum.reduceat(np.where(counts, inner, np.inf), pair_starts)
    strongest = np.maximum.reduceat(np.where(counts, inner, UNLINKED), pair_starts)
    # Every link of every member, to either side, but for those to other members.
    around = np.full((2 * reach + 1, len(words)), UNLINKED)
    around[reach:] = links[:-1]
    for distance in range(1, reach + 1):
        around[reach - distance, distance:] = links[distance, :-distance]
    around = around.take(members, 1)
    near = abs(apart) <= reach
    around[reach + apart[near], one[near]] = UNLINKED
    leaving = around.max(0)
    leaving_best = np.maximum.reduceat(leaving, starts)
    span = roles["last"] - roles["first"]
    numbers = [
        weakest,
        candidates.listed_fit,
        strongest,
        leaving_best,
        np.minimum.reduceat(leaving, starts),
        weakest - leaving_best,
        size,
        span + 1 - size,
        roles["other"] - roles["anchor"],
        words.breaks[roles["last"]] - words.breaks[roles["first"]],
        words["frequency"][roles["anchor"]],
        words["frequency"][roles["other"]],
        words["length"][roles["anchor"]],
        words["length"][roles["other"]],
        np.add.reduceat(words["capital"][members], starts) / size,
        words["capital"][roles["first"] - 1] + words["capital"][roles["last"] + 1],
        candidates.known >= 0,
        candidates.by_stem,
        shape.properties.get("connected", 0 * size),
    ]
    return np.array(numbers, np.float32)


def rivalry(places: Ints, chances: Floats) -> Floats:
    """How each candidate stands among those that share its words, (numbers, candidates)."""
    rows, members = np.nonzero(places >= 0)
    positions = places[rows, members]
    size = np.bincount(rows, minlength=len(places))
    starts = size.cumsum() - size
    if not len(places):
        return np.zeros((4, 0), np.float32)

    def best_at_words(values: NDArray[Any]) -> NDArray[Any]:
        best = np.zeros(positions.max() + 1, values.dtype)
        np.maximum.at(best, positions, values[rows])
        return np.maximum.reduceat(best[positions], starts)

    best = best_at_words(chances)
    longer = best_at_words(size * (chances > 0.3)) - size
    crowd = np.maximum.reduceat(np.bincount(positions)[positions], starts)
    return np.array([chances, (chances + 0.01) / (best + 0.01), longer, crowd], np.float32)
