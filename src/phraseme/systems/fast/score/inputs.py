"""What the trees read: the templates' rates, plain numbers, and how a set stands among rivals."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Floats, Ints, expand, sigmoid
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.links import UNLINKED, strength
from phraseme.systems.fast.features.sets import SetTerms
from phraseme.systems.fast.features.words import Words
from phraseme.systems.fast.propose.proposals import Proposals
from phraseme.systems.fast.score.counts import rates

ROUGH_CHANCE = 0
"""The column of `assemble` that serves as the score where there are no trees."""

_LEXICAL = ("lemmas", "forms", "stems", "letters")

Column = NDArray[Any]


class Numbers(NamedTuple):
    """The features that are not counts, a value for each set. Saved trees rely on their order."""

    weakest_link: Column
    listed_fit: Column
    strongest_link: Column
    strongest_outer_link: Column
    """Of each member's best link to a word outside the set, the strongest; next, the weakest."""
    weakest_outer_link: Column
    link_margin: Column
    size: Column
    gap: Column
    distance: Column
    breaks: Column
    anchor_frequency: Column
    other_frequency: Column
    anchor_length: Column
    other_length: Column
    capitals: Column
    capitals_around: Column
    seen: Column
    seen_by_stem: Column
    subtrees: Column
    """How many pieces of the parse the set is in."""


def plain_numbers(words: Words, links: Floats, proposals: Proposals, terms: SetTerms) -> Floats:
    """The `Numbers`, (numbers, sets)."""
    roles, size = terms.roles, terms.properties["size"]
    first, last, anchor, other = (roles[role] for role in ("first", "last", "anchor", "other"))
    # All sets' members in one row. A reduction "at the starts" gives a value for each set.
    members, starts = proposals.words[proposals.words >= 0], size.cumsum() - size
    inner, outer = _links_of(links, members, starts, size)
    pair_starts = (size * size).cumsum() - size * size
    weakest = np.fmin.reduceat(inner, pair_starts)
    strongest_outer = np.maximum.reduceat(outer, starts)
    numbers = Numbers(
        weakest_link=weakest,
        listed_fit=proposals.listed_fit,
        strongest_link=np.maximum(np.fmax.reduceat(inner, pair_starts), UNLINKED),
        strongest_outer_link=strongest_outer,
        weakest_outer_link=np.minimum.reduceat(outer, starts),
        link_margin=weakest - strongest_outer,
        size=size,
        gap=last - first + 1 - size,
        distance=other - anchor,
        breaks=words.breaks[last] - words.breaks[first],
        anchor_frequency=words["frequency"][anchor],
        other_frequency=words["frequency"][other],
        anchor_length=words["length"][anchor],
        other_length=words["length"][other],
        capitals=np.add.reduceat(words["capital"][members], starts) / size,
        capitals_around=words["capital"][first - 1] + words["capital"][last + 1],
        seen=proposals.seen >= 0,
        seen_by_stem=proposals.seen_by_stem,
        subtrees=terms.properties.get("connected", 0 * size),
    )
    return np.array(numbers, np.float32)


def _links_of(links: Floats, members: Ints, starts: Ints, size: Ints) -> tuple[Floats, Floats]:
    """The link of every ordered pair within a set, and each member's best link out of its set.

    A member paired with itself has NaN, unless it is the only one.
    """
    one, two = expand(starts.repeat(size), size.repeat(size))
    apart, reach = members[two] - members[one], len(links) - 2
    left = np.minimum(members[one], members[two])
    inner = strength(links, left, left + abs(apart))
    inner[(apart == 0) & (size > 1).repeat(size * size)] = np.nan
    # (from -reach to reach, positions): each word's links to either side.
    around = np.full((2 * reach + 1, links.shape[1]), UNLINKED)
    around[reach:] = links[:-1]
    for distance in range(1, reach + 1):
        around[reach - distance, distance:] = links[distance, :-distance]
    around = around.take(members, 1)
    near = abs(apart) <= reach
    around[reach + apart[near], one[near]] = UNLINKED
    return inner, around.max(0)


def assemble(
    names: Sequence[str], hits: Floats, occurrences: Floats, numbers: Floats, places: Ints
) -> Floats:
    """The trees' input, (sets, features), from counts of the shape (templates, sets)."""
    shares, named = rates(hits, occurrences), Numbers(*numbers)
    entry, with_gap = (shares[names.index(t)] for t in (templates.ENTRY, templates.ENTRY_AND_GAP))
    seen = hits[names.index(templates.ENTRY)] > 0
    rough = np.where(
        seen, np.where(with_gap >= 0, with_gap, entry / 2), sigmoid(named.weakest_link)
    )
    if templates.LIST_AND_FIT in names:
        as_listed = np.maximum(rough, shares[names.index(templates.LIST_AND_FIT)])
        rough = np.where(~seen & (named.listed_fit > 0), as_listed, rough)
    # How often a general key occurred adds nothing to its rate.
    parts = [rivalry(places, rough), numbers, occurrences.take(_lexical(tuple(names)), 0), shares]
    return np.concatenate(parts).T


@cache
def _lexical(names: tuple[str, ...]) -> Ints:
    return np.flatnonzero([name.startswith(_LEXICAL) for name in names])


def rivalry(places: Ints, chances: Floats) -> Floats:
    """How each set stands among those that share its words, (4, sets).

    Its chance; that over its best rival's; how much longer a likely rival is; how many there are.
    """
    rows, members = (places >= 0).nonzero()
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
