"""Saying which expression a candidate is: its category, whether it was seen, and its spelling.

Candidates are matched and counted as bags of lemmas, and *turn in* is the same bag as *in turn*.
In another order, a bag is the same expression only if its category lets words change places.
Nor is "checked in" the noun *check in*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Ints, Keys, hash_text
from phraseme.categories import NAME, NON_VERBAL, is_of_kind, is_verbal
from phraseme.decoding.candidates import Texts, texts
from phraseme.systems.fast.features import templates
from phraseme.systems.fast.features.sets import SetKeys, SetTerms
from phraseme.systems.fast.features.words import Words
from phraseme.systems.fast.propose.listed import SCRAMBLED
from phraseme.systems.fast.propose.proposals import Proposals
from phraseme.systems.fast.propose.seen import SeenExpressions
from phraseme.systems.fast.score.counts import Counts

CATEGORY_BITS = 14

_SEES_ORDER = ("first", "last", "tags", "gap", "shape", "root.pos")
_REVERSED_SHARE = 0.04
"""Of repeated uses. Any corpus has a few, which are other expressions or slips."""
_IMPOSSIBLE = -9999
_VERB = np.uint64(hash_text("VERB"))


def category_slots(keys: Keys) -> NDArray[np.int32]:
    return (keys.T >> (32 - CATEGORY_BITS)).astype(np.int32)


class Verdict(NamedTuple):
    categories: Ints
    verbal: Flags
    movable: Flags
    """Whether a listed entry in another order may be this expression."""
    mistaken: Flags
    """Whether it only shares its lemmas with the expression that it was matched as."""


@dataclass(frozen=True)
class Categoriser:
    names: Sequence[str]
    keys: SetKeys
    weights: NDArray[np.int8]
    """(categories, slots): a linear model for each category against the rest."""
    movable: Flags
    """By category: whether its words change places."""

    @cached_property
    def labels(self) -> Texts:
        return texts(self.names)

    @cached_property
    def _verbal(self) -> Flags:
        return np.array([*map(is_verbal, self.names)])

    @cached_property
    def _by_slot(self) -> NDArray[np.int8]:
        return np.ascontiguousarray(self.weights.T)

    def __call__(
        self, words: Words, proposals: Proposals, terms: SetTerms, seen: SeenExpressions
    ) -> Verdict:
        """A seen expression keeps its usual category."""
        # (templates, sets, categories)
        weights = self._by_slot.take(category_slots(self.keys(words, terms)).T, 0)
        # Whatever is new and odd looks like a name, but without a capital it rarely is.
        barred = (terms.properties["capitals"] == 0)[:, None] & (self.labels == NAME)
        known, verbal = proposals.seen >= 0, self._verbal
        guesses = np.where(barred, _IMPOSSIBLE, weights.sum(0, dtype=np.int16)).argmax(1)
        guesses = np.where(known, seen.categories[proposals.seen], guesses)
        reordered = np.where(known, ~proposals.seen_in_order, proposals.listed_fit == SCRAMBLED)
        other = reordered & ~self.movable[guesses]
        inflected = known & (self.labels == "NID")[guesses]
        if inflected.any():
            inflected &= inflected_verbs(words, proposals.words).any(1)
        if len(rows := (other | inflected).nonzero()[0]):
            telling = [name.startswith(_SEES_ORDER) for name in self.keys.names]
            votes = weights[:, rows][telling].sum(0)
            second = np.where(barred[rows], _IMPOSSIBLE, votes).argmax(1)
            # A particle may precede its verb, and a noun phrase may hold a participle.
            changed = verbal[second] != verbal[guesses[rows]]
            other[rows] = changed | (other[rows] & ~verbal[second])
            guesses[rows] = np.where(other[rows], second, guesses[rows])
        return Verdict(guesses, verbal[guesses], self.movable[guesses] & ~other, other)


def inflected_verbs(words: Words, sets: Ints) -> Flags:
    """Which members are usually verbs, and stand in another form than their lemma."""
    inflected: Flags = words["form"][sets] != words.own_lemmas[sets]
    inflected &= words["tag"][sets] == _VERB
    return inflected


def movable_categories(names: Sequence[str], seen: SeenExpressions, counts: Counts) -> Flags:
    """A verb and its noun or pronoun change places in any language; a noun phrase's words in none.

    Of particles and of categories that are not PARSEME's, the corpus's two-word MWEs decide.
    """
    pairs = seen.lemmas.sizes == 2
    bags = seen.lemmas.vocabulary[seen.lemmas.members[pairs, :2]].sum(1)
    [salt], terms = (
        templates.salts([templates.ENTRY_AND_ORDER]),
        templates.parse(templates.ENTRY_AND_ORDER),
    )
    of_bag, of_order = (np.uint64(factor) for _, factor in terms)
    keys = np.uint64(salt) + bags * of_bag + np.array([[0], [of_order]], np.uint64)
    hits, _ = counts((keys >> np.uint64(32)).astype(np.uint32))
    reversals, repeats = (
        np.bincount(seen.categories[pairs], uses, len(names))
        for uses in (hits.min(0), hits.sum(0) - 1)
    )
    varies = (reversals + 1 > _REVERSED_SHARE * repeats).tolist()
    return np.array([*map(_is_movable, names, varies, strict=True)], np.bool_)


def _is_movable(category: str, varies: bool) -> bool:
    if category == NAME or category in NON_VERBAL:
        return False
    particle = is_of_kind(category, "VPC") or is_of_kind(category, "IAV")
    return varies or (is_verbal(category) and not particle)
