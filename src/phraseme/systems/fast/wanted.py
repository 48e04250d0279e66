"""A user's list, matched without retraining.

The trees score its entries as if the corpus had had them. They know nothing else about these
words, though, and whoever lists an expression wants it found, so a tight match has a least score.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from phraseme.arrays import Flags, Floats
from phraseme.categories import is_verbal
from phraseme.lexicon.entries import Entry
from phraseme.systems.fast.features.sets import SetTerms
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import Words
from phraseme.systems.fast.propose.listed import INFLECTED, SCRAMBLED, ListedExpressions
from phraseme.systems.fast.propose.proposals import Proposals
from phraseme.text.lemmas import lemma_key
from phraseme.text.words import Splitter

_UNBROKEN = 0.9
_PER_GAP_WORD = 0.85
_REORDERING = 2
"""Another word order costs as much as this many words in a gap."""
_WIDEST_GAP = 4


@dataclass(frozen=True, slots=True)
class Wanted:
    listing: ListedExpressions
    verbal: Flags
    """By entry. Only a verb's expression is expected to come apart."""

    @classmethod
    def build(
        cls,
        entries: Sequence[Entry],
        vocabulary: Vocabulary,
        splitter: Splitter,
        has_verb: Callable[[Sequence[str]], bool],
    ) -> "Wanted":
        listing = ListedExpressions.build(entries, vocabulary, splitter, loose_articles=True)
        verbal = []
        for index, expression in enumerate(listing.expressions):
            words, category = expression.split(), listing.category(index)
            verbal.append(is_verbal(category) or has_verb(words) or _turns_verb(words, vocabulary))
        return cls(listing, np.array(verbal, np.bool_))

    def least_scores(self, words: Words, candidates: Proposals, terms: SetTerms) -> Floats:
        """0 where the model knows the expression, and so can tell its literal uses better."""
        size, fit = terms.properties["size"], candidates.wanted_fit
        gap = terms.roles["last"] - terms.roles["first"] + 1 - size
        verbal = self.verbal[candidates.wanted]
        # A light verb and its noun change places in the passive; a particle does not.
        movable = words["length"][terms.roles["anchor"]] > 3
        apart = verbal & (gap <= _WIDEST_GAP) & (terms.properties["breaks"] == 0)
        apart &= (fit > SCRAMBLED) | movable
        cost = np.where(fit >= INFLECTED, 0, gap + _REORDERING * (fit == SCRAMBLED))
        familiar = (candidates.seen >= 0) | ((candidates.listed >= 0) & verbal & (size == 2))
        tight = (candidates.wanted >= 0) & ~familiar & ((fit >= INFLECTED) | apart)
        return np.array(tight * _UNBROKEN * _PER_GAP_WORD**cost, np.float32)


def _turns_verb(words: Sequence[str], vocabulary: Vocabulary) -> bool:
    """A noun that can be a verb is one before a function word: "hand in", not "hand cream"."""
    first, *others = (lemma_key(word, vocabulary.language) for word in words)
    can_be_verb = len(vocabulary.classes.get(first, "").split(" ")) == 3
    return can_be_verb and any(map(vocabulary.is_function_word, others))
