"""Which entry of a list, if any, spells a candidate. No spelling is better than a wrong one."""

import numpy as np

from phraseme.arrays import Ints, rows_where
from phraseme.decoding import rows_of
from phraseme.decoding.candidates import Texts
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.features.words import Words
from phraseme.systems.fast.propose.listed import SCRAMBLED, ListedExpressions, ListedMatches
from phraseme.systems.fast.score.naming import Verdict, inflected_verbs


def spell(
    sets: Ints,
    verdict: Verdict,
    matches: ListedMatches,
    listed: ListedExpressions,
    words: Words,
    vocabulary: Vocabulary,
) -> Texts:
    """For each set, the best entry that fits it, or an empty string.

    A word that the entry inflects is fixed: *giving up* does not spell "gave up". So is a verb
    outside a verbal MWE: *go to* does not spell the modal "going to". Where two entries fit, a
    verbal MWE takes the one that inflects less, and any other the one that inflects more.
    """
    rows = rows_of(matches.words, sets)
    usable = rows_where((rows >= 0) & ((matches.fit > SCRAMBLED) | verdict.movable[rows]))
    rows = rows[usable]
    forms, verbal = words["form"][sets[rows]], verdict.verbal[rows]
    frozen = forms * (inflected_verbs(words, sets[rows]) & ~verbal[:, None])
    columns = rows, verbal, matches.entries[usable], matches.fit[usable], forms, frozen
    spellings = np.full(len(sets), "", object)
    ranks: dict[int, tuple[int, int]] = {}
    for row, is_verb, entry, fit, own, verbs in zip(*(c.tolist() for c in columns), strict=True):
        fixed = listed.inflected_forms(entry, vocabulary)
        rank = fit, -len(fixed) if is_verb else len(fixed)
        fits = fixed.issubset(own) and fixed.issuperset(filter(None, verbs))
        if fits and rank > ranks.get(row, (0, 0)):
            ranks[row], spellings[row] = rank, listed.expressions[entry]
    return spellings
