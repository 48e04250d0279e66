"""Adding a dictionary's matches, or those of a user's list, to a system's candidates."""

from dataclasses import dataclass, fields, replace

import numpy as np

from phraseme.arrays import Flags, Floats, Ints, look_up, sigmoid
from phraseme.categories import UNCATEGORISED
from phraseme.corpus import REJECTED
from phraseme.decoding import FLOOR, Candidates, choose, identify, stack, texts
from phraseme.languages.profile import Profile
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.morphology import WordClass
from phraseme.lexicon.parts import Parts

THRESHOLD = 0.5
USERS_THRESHOLD = 0.35

_PER_MEMBER = 0.3
"""Of two matches that share a word, the longer wins unless it scores this much less a member."""
_SEEN_SHARE, _UNSEEN_SHARE = 0.5, 0.25
"""The system's say in the log odds of a match that it has scored too."""


@dataclass(frozen=True, slots=True)
class Scored:
    """A dictionary's matches in a batch."""

    entries: Ints
    words: Ints
    scores: Floats
    members: Ints
    is_weak: Flags
    """A verb and one function word, which are often literal."""

    def __getitem__(self, rows: Ints | Flags) -> "Scored":
        return Scored(*(getattr(self, column.name)[rows] for column in fields(self)))


def score_matches(
    dictionary: Dictionary, parts: Parts, profile: Profile, min_score: float | None
) -> Scored | None:
    groups = []
    for fit, scores in dictionary.match(parts, profile, min(FLOOR, min_score or FLOOR)):
        f = fit.features
        lowest = np.minimum(f["class_of_first"], f["class_of_last"])
        is_weak = (f["size"] == 2) & (f["class_of_verb"] > 0) & (lowest < WordClass.AUXILIARY)
        groups.append((fit.entries, fit.words, scores, f["size"], is_weak))
    if not any(len(group[0]) for group in groups):
        return None
    entries, words, *others = zip(*groups, strict=True)
    return Scored(np.concatenate(entries), stack(words), *map(np.concatenate, others))


def with_dictionary(
    candidates: Candidates, found: Scored, dictionary: Dictionary, min_score: float | None
) -> Candidates:
    """Where both have scored a set of words, their log odds are averaged.

    The system has less say on what its corpus lacks, and there it can only add to the score.
    """
    rows = _rows_of(found.words, candidates)
    both, scores = np.flatnonzero(rows >= 0), found.scores.copy()
    theirs, ours = candidates[rows[both]], _log_odds(scores[both])
    margin = _log_odds(theirs.scores) - _log_odds(theirs.thresholds)
    share = np.where(theirs.seen, _SEEN_SHARE, _UNSEEN_SHARE * (margin > ours))
    scores[both] = sigmoid(share * margin + (1 - share) * ours)
    least = THRESHOLD if min_score is None else min_score
    judged = np.zeros(len(candidates), np.bool_)
    judged[rows[both]] = True
    return _merged(candidates, replace(found, scores=scores), rows, dictionary, least, judged)


def with_users_list(
    candidates: Candidates, found: Scored, dictionary: Dictionary, min_score: float | None
) -> Candidates:
    """Whoever lists an expression wants it found, so a match scores at least as it fits.

    The exception is a verb with a function word that the model knows, and can tell from its
    literal uses.
    """
    rows = _rows_of(found.words, candidates)
    is_blocked = texts(dictionary.categories[e] for e in found.entries.tolist()) == REJECTED
    blocked = np.zeros(len(candidates), np.bool_)
    blocked[rows[is_blocked & (rows >= 0) & (found.scores >= USERS_THRESHOLD)]] = True
    both, scores = np.flatnonzero(rows >= 0), found.scores.copy()
    theirs = candidates[rows[both]]
    is_known = found.is_weak[both] & (theirs.seen | (theirs.lemmas != ""))
    passed = theirs.scores >= (theirs.thresholds if min_score is None else min_score)
    scores[both] = np.maximum(theirs.scores * passed, scores[both] * ~is_known)
    least = USERS_THRESHOLD if min_score is None else min_score
    wanted = replace(found, scores=scores)[~is_blocked]
    return _merged(candidates, wanted, rows[~is_blocked], dictionary, least, blocked, is_users=True)


def _log_odds(chances: Floats) -> Floats:
    clipped = chances.clip(0.005, 0.995)
    odds: Floats = np.log(clipped / (1 - clipped))
    return odds


def _rows_of(words: Ints, candidates: Candidates) -> Ints:
    """The candidate that has the same words as each set, or -1."""
    identities = identify(candidates.words)
    order = identities.argsort(kind="stable")
    return np.append(order, -1)[look_up(identities[order], identify(words))]


def _merged(
    candidates: Candidates,
    found: Scored,
    rows: Ints,
    dictionary: Dictionary,
    least: float,
    overruled: Flags,
    *,
    is_users: bool = False,
) -> Candidates:
    """The best matches that share no word, in place of the candidates that they overlap."""
    passing = np.flatnonzero(found.scores >= least)
    ranks = (found.scores + _PER_MEMBER * found.members)[passing].astype(np.float32)
    best = passing[choose(found.words[passing], ranks, 0, sharing=np.inf)]
    chosen, twins = found[best], rows[best]
    entries = chosen.entries.tolist()
    categories = texts(dictionary.categories[entry] for entry in entries)
    seen = np.append(candidates.seen, False)[twins]
    # The corpus's category is finer than the dictionary's; a user's own comes before both.
    theirs = np.append(candidates.categories, UNCATEGORISED)[twins]
    is_known = seen | (np.append(candidates.lemmas, "")[twins] != "")
    if is_users:
        categories = np.where(
            categories != "", categories, np.where(is_known, theirs, UNCATEGORISED)
        )
    ours = Candidates(
        words=chosen.words,
        scores=chosen.scores,
        thresholds=np.full(len(best), least, np.float32),
        seen=seen,
        categories=categories,
        lemmas=texts(dictionary.headwords[entry] for entry in entries),
        settled=np.ones(len(best), np.bool_),
    )
    taken = np.zeros(
        max(candidates.words.max(initial=0), chosen.words.max(initial=0)) + 2, np.bool_
    )
    taken[chosen.words], taken[-1] = True, False
    shared, size = taken[candidates.words].sum(1), (candidates.words >= 0).sum(1)
    # A longer or a coordinated MWE may still compete; a particle has only one verb.
    has_particle = texts(c[:3] for c in candidates.categories) == "VPC"
    displaced = (shared == size) | ((shared > 0) & has_particle)
    return Candidates.concatenate([ours, candidates[~displaced & ~overruled]])
