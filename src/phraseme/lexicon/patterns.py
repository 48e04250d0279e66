"""From an entry's members to the patterns that find it, by the rules of the profile.

An entry with no verb is one run of words. In one with a verb, the runs, clitics and particles
each hang on the verb and move around it. *sich etwas aus dem Kopf schlagen* is the tree::

    schlagen ── +sich
        └────── kopf ── dem ── aus
"""

from collections.abc import Callable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from phraseme.languages.profile import Profile, profile
from phraseme.lexicon.members import Member, Role
from phraseme.lexicon.morphology import Morphology, WordClass

_WIDEST_SLOT = 4
_WIDEST_INSERTION = 2
_CLITIC_REACH = 4
_PARTICLE_REACH = 25
_MOST_PHRASES = 4


class Tie(IntEnum):
    """How a member is bound to the one from which it is sought."""

    NONE = 0
    RUN = 1
    SLOT = 2
    VERB = 3


class Step(NamedTuple):
    """Seek a member from ``low`` to ``high`` places after the one that step ``parent`` found."""

    parent: int = 0
    tie: Tie = Tie.NONE
    low: int = 0
    high: int = 0
    side: int = 0
    """1 if the entry has it after its parent, -1 if before."""


class Pattern(NamedTuple):
    members: list[Member]
    """In the order in which they are sought, each by its step."""
    steps: Sequence[Step]
    without_articles: bool


Commonness = Callable[[str], float]
"""Ranks keys, so that each pattern is sought from its rarest word."""

_SHAPE = attrgetter("role", "word_class", "after_slot")
_Ties = dict[tuple[int, int], tuple[Tie, int, int]]
"""For two members: their tie, and the least and the most places from the first to the second."""


def patterns_of(
    members: list[Member], category: str, morphology: Morphology, commonness: Commonness
) -> Iterator[Pattern]:
    """One for each variant: with its particle joined or apart, with its articles or without."""
    # The article of a light verb's noun is free, and no part of the MWE.
    is_light = category.startswith("LVC")
    for variant in _with_particles(members, morphology):
        bare = _without_articles(variant)
        if bare == variant or not is_light:
            yield Pattern(*_walk(variant, morphology.language, commonness, 0), False)
        if bare != variant:
            yield Pattern(*_walk(bare, morphology.language, commonness, 1), not is_light)


def _with_particles(members: list[Member], morphology: Morphology) -> Iterator[list[Member]]:
    for at, verb in enumerate(members):
        if verb.role == Role.VERB and (pair := morphology.separated(verb.key)):
            particle, rest = pair
            apart = Member(particle, particle, Role.PARTICLE, WordClass.PARTICLE)
            yield [*members[:at], verb._replace(key=rest, form=rest), apart, *members[at + 1 :]]
            if len(members) == 1 and particle in morphology.profile.prefixes:
                return
    yield members


def _without_articles(members: list[Member]) -> list[Member]:
    """*make a decision* is also in *made two decisions*."""
    if Role.VERB not in [member.role for member in members]:
        return members
    return [
        member
        for member, following in zip(members, [*members[1:], None], strict=True)
        if not (
            member.word_class == WordClass.ARTICLE
            and member.role == Role.WORD
            and following is not None
            and following.role == Role.WORD
            and following.word_class >= WordClass.VERB
        )
    ]


def _walk(
    members: Sequence[Member], language: str, commonness: Commonness, dropped: int
) -> tuple[list[Member], Sequence[Step]]:
    ranks = [(member.role == Role.CLITIC, commonness(member.key)) for member in members]
    places = tuple(map(sorted(ranks).index, ranks))
    order, steps = _tree(tuple(map(_SHAPE, members)), places, language, dropped)
    return [members[at] for at in order], steps


@lru_cache(10_000)
def _tree(
    shapes: tuple[tuple[Role, WordClass, bool], ...],
    ranks: tuple[int, ...],
    language: str,
    dropped: int,
) -> tuple[Sequence[int], Sequence[Step]]:
    """The tree of the members, walked from its rarest word. ``dropped`` articles leave room.

    It does not depend on the words themselves, so most entries of a long list share theirs.
    """
    members, own = [Member("", "", *shape) for shape in shapes], profile(language)
    verb = next((at for at, member in enumerate(members) if member.role == Role.VERB), None)
    runs = _runs(members, verb, own)
    ties = _within_runs(runs, members, 0 if verb is None else _WIDEST_INSERTION + dropped)
    if verb is not None:
        ties |= _on_verb(verb, members, own)
        for run in runs:
            window = _window(run, verb, members, own)
            ties[verb, min(run, key=ranks.__getitem__)] = Tie.VERB, *window
    ties |= {(b, a): (tie, -high, -low) for (a, b), (tie, low, high) in ties.items()}
    order = [ranks.index(min(ranks))]
    steps = [Step()]
    while len(order) < len(members):
        parents = {b: a for a, b in ties if a in order and b not in order}
        child = min(parents, key=ranks.__getitem__)
        parent = parents[child]
        side = 1 if child > parent else -1
        steps.append(Step(order.index(parent), *ties[parent, child], side))
        order.append(child)
    return order, steps


def _runs(members: Sequence[Member], verb: int | None, profile: Profile) -> list[list[int]]:
    """The words that stay together. They part at the verb, at a clitic and perhaps at a slot."""
    runs: list[list[int]] = []
    for at, member in enumerate(members):
        if member.role in (Role.WORD, Role.POSSESSIVE):
            before = runs[-1][-1] if runs else None
            if before is None or (verb is not None and before < verb < at):
                runs.append([])
            elif verb is not None and len(runs) < _MOST_PHRASES:
                is_governed = members[before].word_class == WordClass.PREPOSITION
                if (
                    at > before + 1
                    or (member.after_slot and profile.free_order and not is_governed)
                    or _is_shifting(members, before, verb)
                    or _is_shifting(members, at, verb)
                ):
                    runs.append([])
            runs[-1].append(at)
    return runs


def _is_shifting(members: Sequence[Member], at: int, verb: int) -> bool:
    """A particle goes to either side of its object: *bring down the house*, *the house down*."""
    if members[at].word_class != WordClass.PARTICLE or at not in (verb + 1, len(members) - 1):
        return False
    rest = [member for place, member in enumerate(members) if place > verb and place != at]
    return at > verb and rest[0].word_class in (WordClass.ARTICLE, WordClass.POSSESSIVE)


def _within_runs(runs: Sequence[Sequence[int]], members: Sequence[Member], room: int) -> _Ties:
    """``room`` is for modifiers before a content word."""
    ties: _Ties = {}
    for left, right in (pair for run in runs for pair in pairwise(run)):
        if members[right].after_slot:
            ties[left, right] = Tie.SLOT, 2, 1 + _WIDEST_SLOT
        else:
            ties[left, right] = Tie.RUN, 1, 1 + room * (members[right].word_class >= WordClass.VERB)
    return ties


def _on_verb(verb: int, members: Sequence[Member], profile: Profile) -> _Ties:
    reach = max(_CLITIC_REACH, profile.reach * profile.free_order)
    windows = {
        Role.CLITIC: (-reach, reach if profile.free_order else 2),
        Role.PARTICLE: (-profile.particle_lead or 1, _PARTICLE_REACH),
    }
    return {
        (verb, at): (Tie.VERB, *windows[m.role])
        for at, m in enumerate(members)
        if m.role in windows
    }


def _window(
    run: Sequence[int], verb: int, members: Sequence[Member], profile: Profile
) -> tuple[int, int]:
    """Where a run may be, from its verb. A noun comes first in the passive; a particle does not."""
    classes = [members[at].word_class for at in run]
    is_noun = len(run) < 4 and classes[0] != WordClass.PREPOSITION and max(classes) > WordClass.VERB
    reach = profile.reach + len(run)
    if profile.free_order or is_noun:
        return -reach, reach
    return (-reach, -1) if run[0] < verb else (1, reach)
