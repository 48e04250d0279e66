"""Adding a dictionary's matches, or those of a user's list, to a system's candidates."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from phraseme.arrays import Flags, Floats, Ints, appended, clipped, rows_where, sigmoid
from phraseme.categories import UNCATEGORISED, is_verbal
from phraseme.corpus import REJECTED
from phraseme.decoding import FLOOR, Candidates, Judge, choose, rows_of, stack, texts
from phraseme.languages.profile import Profile
from phraseme.lexicon.dictionary import Dictionary
from phraseme.lexicon.fit import is_one_of
from phraseme.lexicon.morphology import WordClass
from phraseme.lexicon.parts import Parts

THRESHOLD = 0.42
USERS_THRESHOLD = 0.35

_PER_MEMBER = 0.3
"""Of two matches that share a word, the longer wins unless it scores this much less a member."""
_SEEN_SHARE, _UNSEEN_SHARE = 0.5, 0.25
"""The system's say in the log odds of a match that it has scored too."""
_VERBS = WordClass.AUXILIARY, WordClass.VERB, WordClass.VERB_OR_OTHER, WordClass.UNKNOWN


@dataclass(frozen=True, slots=True)
class Scored:
    """A dictionary's matches in a batch."""

    entries: Ints
    words: Ints
    scores: Floats
    members: Floats
    is_weak: Flags
    """A verb and one function word, which are often literal."""

    def __getitem__(self, rows: Ints | Flags) -> Scored:
        return Scored(*(getattr(self, column.name)[rows] for column in fields(self)))


_NONE = np.zeros(0, np.int64)
_NO_MATCHES = _NONE, _NONE[:, None], _NONE.astype(np.float32), _NONE, _NONE > 0


def score_matches(
    dictionary: Dictionary,
    parts: Parts,
    profile: Profile,
    min_score: float | None,
    judge: Judge | None = None,
) -> Scored:
    groups: list[tuple[Any, ...]] = []
    for fit, scores in dictionary.match(parts, profile, min(FLOOR, min_score or FLOOR)):
        f = fit.features
        lowest = np.minimum(f["class_of_first"], f["class_of_last"])
        is_weak = (f["size"] == 2) & (f["class_of_verb"] > 0) & (lowest < WordClass.AUXILIARY)
        # A reflexive that agrees is surer to be the verb's own than a preposition is.
        members = f["size"] + 0.5 * (f["clitic_offset"] != 0)
        groups.append((fit.entries, fit.words, scores, members, is_weak))
    entries, words, *others = zip(*groups or [_NO_MATCHES], strict=True)
    found = Scored(np.concatenate(entries), stack(words), *map(np.concatenate, others))
    if judge and dictionary.scorer:
        is_figurative = _is_figurative(found, dictionary)
        return replace(found, scores=judge(found.words, found.scores, is_figurative))
    return found


def _is_figurative(found: Scored, dictionary: Dictionary) -> Flags:
    if dictionary.scorer is None:
        return np.zeros(len(found.entries), np.bool_)
    return dictionary.scorer.evidence["is_figurative"][found.entries] > 0


def without_scraps(
    candidates: Candidates, found: Scored, dictionary: Dictionary, parts: Parts
) -> Candidates:
    """Links can join any words. No new expression has a part of an idiom, ends with an article,
    or is verbal without a verb."""
    in_idiom, is_article, may_be_verb = np.zeros((3, parts.word[-1] + 3), np.bool_)
    in_idiom[found.words[_is_figurative(found, dictionary)]], in_idiom[-1] = True, False
    is_article[parts.word] = True
    is_article[parts.word[parts["word_class"] != WordClass.ARTICLE]] = False
    may_be_verb[parts.word[is_one_of(parts["word_class"], *_VERBS)]] = True
    words, verbal = candidates.words, np.fromiter(map(is_verbal, candidates.categories), np.bool_)
    is_scrap = in_idiom[words].any(1) | is_article[words.max(1, initial=0)]
    is_scrap |= verbal & ~may_be_verb[words].any(1)
    is_unlisted = _is_new(candidates) & (rows_of(candidates.words, found.words) < 0)
    return candidates[~(is_scrap & is_unlisted)]


def _is_new(candidates: Candidates) -> Flags:
    is_new: Flags = ~candidates.seen & (candidates.lemmas == "")
    return is_new


def with_dictionary(
    candidates: Candidates,
    found: Scored,
    dictionary: Dictionary,
    parts: Parts,
    min_score: float | None,
) -> Candidates:
    """Where both have scored an expression, their log odds are averaged.

    The system has less say on what its corpus lacks, and there it can only add to the score. A
    seen expression keeps the corpus's words, so *au cours de* may be found in *au cours*.
    """
    margins = _log_odds(candidates.scores) - _log_odds(candidates.thresholds)
    doubted = (margins < dictionary.new_margin) & _is_new(candidates) & (min_score is None)
    if not len(found.entries):
        return candidates[~doubted]
    twins = _twins(found.words, candidates, margins, parts)
    both = rows_where(twins >= 0)
    theirs, scores = twins[both], found.scores.copy()
    by_entry, by_system = _log_odds(scores[both]), margins[theirs]
    share = np.where(candidates.seen[theirs], _SEEN_SHARE, _UNSEEN_SHARE * (by_system > by_entry))
    scores[both] = sigmoid(share * by_system + (1 - share) * by_entry)
    words = stack([found.words, candidates.words[theirs]])
    words[both] = words[len(scores) :]
    found = replace(found, scores=scores, words=words[: len(scores)])
    least = THRESHOLD if min_score is None else min_score
    # Where the corpus has these words as a verb's expression, a noun's entry gives way.
    is_sure = appended(candidates.seen & (margins >= 0), False)[twins]
    sure = rows_where(is_sure)
    told = zip(found.entries[sure].tolist(), candidates.categories[twins[sure]], strict=True)
    yields = [is_verbal(own) and not is_verbal(dictionary.categories[e]) for e, own in told]
    thresholds = np.full(len(scores), least, np.float32)
    thresholds[sure[np.array(yields, np.bool_)]] = np.inf
    best = _best(found, thresholds)
    ours = _as_candidates(found[best], twins[best], candidates, dictionary, least)
    # Without its preposition, a prepositional verb is of the corpus's kind.
    is_shorter = (ours.categories == "IAV") & is_sure[best]
    ours.categories[is_shorter] = candidates.categories[twins[best[is_shorter]]]
    doubted[theirs[found.scores[both] < least]] = True
    return _beside(ours, candidates[~doubted])


def with_users_list(
    candidates: Candidates, found: Scored, users: Dictionary, min_score: float | None
) -> Candidates:
    """Whoever lists an expression wants it found, so a match scores at least as it fits.

    The exception is a verb with a function word that the model knows, and can tell from its
    literal uses. An entry with no category gets the model's, if that knows the expression.
    """
    twins = rows_of(found.words, candidates.words)
    passed = candidates.scores >= (candidates.thresholds if min_score is None else min_score)
    is_known = appended(candidates.seen | (candidates.lemmas != ""), False)[twins]
    theirs = appended(candidates.scores * passed, 0)[twins]
    scores = np.maximum(theirs, found.scores * ~(is_known & found.is_weak))
    blocks = texts(users.categories[entry] for entry in found.entries.tolist()) == REJECTED
    blocked = np.zeros(len(candidates) + 1, np.bool_)
    blocked[twins[blocks & (found.scores >= USERS_THRESHOLD)]] = True
    least = USERS_THRESHOLD if min_score is None else min_score
    found = replace(found, scores=np.where(blocks, np.float32(-1), scores))
    best = _best(found, np.where(theirs > 0, 0, least).astype(np.float32))
    ours = _as_candidates(found[best], twins[best], candidates, users, 0)
    known = appended(candidates.categories, "")[twins[best]]
    fallback = np.where(is_known[best], known, UNCATEGORISED)
    ours = replace(ours, categories=np.where(ours.categories == "", fallback, ours.categories))
    return _beside(ours, candidates[~blocked[:-1]])


def _log_odds(chances: Floats) -> Floats:
    chances = clipped(chances, 0.005, 0.995)
    odds: Floats = np.log(chances / (1 - chances))
    return odds


def _is_free(parts: Parts) -> Flags:
    """By word, and True for padding: an article or the like, which a corpus may leave out."""
    kinds = WordClass.BOUNDARY, WordClass.ARTICLE, WordClass.POSSESSIVE, WordClass.PREPOSITION
    free = np.ones(parts.word[-1] + 3, np.bool_)
    free[parts.word[~is_one_of(parts["word_class"], *kinds)]] = False
    return free


def _twins(words: Ints, candidates: Candidates, margins: Floats, parts: Parts) -> Ints:
    """For each set, a seen candidate that passes and lacks only free words of it, if the same
    words do not pass; or else the candidate that has the same words; or -1."""
    same = rows_of(words, candidates.words)
    passing = rows_where(candidates.seen & (margins >= 0))
    if not len(passing):
        return same
    passing, is_free = passing[(-margins[passing]).argsort(kind="stable")], _is_free(parts)
    ours, theirs = (np.where(is_free[w], -1, w) for w in (words, candidates.words[passing]))
    near = appended(passing, -1)[rows_of(ours, theirs)]
    rows = rows_where((near >= 0) & (appended(margins, -1)[same] < 0))
    shorter = candidates.words[near[rows]]
    inside = ((shorter[:, :, None] == words[rows, None, :]).any(2) | (shorter < 0)).all(1)
    same[rows[inside]] = near[rows[inside]]
    return same


def _best(found: Scored, least: float | Floats) -> Ints:
    """The rows that pass, of which no two share a word."""
    passing = rows_where(found.scores >= least)
    ranks = (found.scores + _PER_MEMBER * found.members)[passing].astype(np.float32)
    return passing[choose(found.words[passing], ranks, 0, sharing=np.inf)]


def _as_candidates(
    found: Scored, twins: Ints, candidates: Candidates, dictionary: Dictionary, least: float
) -> Candidates:
    entries = found.entries.tolist()
    return Candidates(
        words=found.words,
        scores=found.scores,
        thresholds=np.full(len(entries), least, np.float32),
        seen=appended(candidates.seen, False)[twins],
        categories=texts(dictionary.categories[entry] for entry in entries),
        lemmas=texts(dictionary.headwords[entry] for entry in entries),
        settled=np.ones(len(entries), np.bool_),
    )


def _beside(ours: Candidates, others: Candidates) -> Candidates:
    """Without those of the others that lie inside ours, or want a particle that ours have."""
    if not len(ours):
        return others
    taken = np.zeros(max(others.words.max(initial=0), ours.words.max(initial=0)) + 2, np.bool_)
    taken[ours.words], taken[-1] = True, False
    shared, size = taken[others.words].sum(1), (others.words >= 0).sum(1)
    has_particle = texts(category[:3] for category in others.categories) == "VPC"
    displaced = (shared == size) | ((shared > 0) & has_particle)
    return Candidates.concatenate([ours, others[~displaced]])
