"""How well each match fits its entry, and what stands around it."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Ints, clipped, rows_where
from phraseme.languages.profile import Profile
from phraseme.lexicon.index import Index, Matches
from phraseme.lexicon.members import Role
from phraseme.lexicon.morphology import WordClass
from phraseme.lexicon.parts import Parts
from phraseme.lexicon.patterns import Tie

_AROUND_REFLEXIVE = np.array([*range(-12, 0), 1, 2, 3])
_CONTEXTS = {4: 0.5, 15: 1.0}
"""The weight of the words within each reach."""
_NEUTRAL_WORDS = 15
_AFTER_PARTICLE = [
    WordClass.BOUNDARY,
    WordClass.PUNCTUATION,
    WordClass.CONJUNCTION,
    WordClass.PREPOSITION,
]
_AS_LISTED = 0.9
_IN_GAPS = {
    "marks_in_gap": [WordClass.PUNCTUATION],
    "conjunctions_in_gap": [WordClass.CONJUNCTION],
    "verbs_in_gap": [WordClass.VERB, WordClass.AUXILIARY],
    "prepositions_in_gap": [WordClass.PREPOSITION],
}
_COUNTED_IN_GAPS = np.array([[kind in own for kind in WordClass] for own in _IN_GAPS.values()])


@dataclass(frozen=True, slots=True)
class Fit:
    """Of the matches that the grammar allows."""

    entries: Ints
    words: Ints
    """(matches, size): rising word positions, then -1."""
    features: dict[str, NDArray[Any]]
    """Counts, flags and word classes, by name."""
    forms: dict[str, Ints]
    """The keys of the forms in and around each match, by name."""

    def __len__(self) -> int:
        return len(self.entries)

    def __getitem__(self, rows: Ints | Flags) -> Fit:
        if rows.dtype == np.bool_ and len(rows := rows.nonzero()[0]) == len(self):
            return self
        features, forms = ({k: v[rows] for k, v in d.items()} for d in (self.features, self.forms))
        return Fit(self.entries[rows], self.words[rows], features, forms)


def measure_fit(matches: Matches, index: Index, parts: Parts, profile: Profile) -> Fit:
    places, rows = matches.places, np.arange(len(matches))
    real = places > 0
    steps = np.where(real, index.first[matches.patterns, None] + np.arange(places.shape[1]), 0)
    role, tie = np.where(real, index.role[steps], -1), index.tie[steps] * real
    parents = rows[:, None], index.parent[steps]
    offset = places - places[parents]
    first, last = np.where(real, places, len(parts.word)).min(1), places.max(1)
    verb, clitic, particle = (
        (places * (role == wanted)).max(1) for wanted in (Role.VERB, Role.CLITIC, Role.PARTICLE)
    )
    classes, form = parts["word_class"], parts["form"]
    own = real & ((role != Role.CLITIC) | (places != verb[:, None]))

    marked = _COUNTED_IN_GAPS.take(classes, 1)
    running = marked.cumsum(1)
    in_gaps = running.take(last, 1) - running.take(first - 1, 1)
    in_gaps -= (marked.take(places, 1) & own).sum(2)
    hangs = (role == Role.CLITIC) | (role == Role.PARTICLE)
    varied = form[places] != index.form[steps]
    gap = last - first + 1 - own.sum(1)
    features = {
        "size": real.sum(1),
        "gap": gap,
        "inserted": ((abs(offset) - 1) * (tie == Tie.RUN)).sum(1),
        "in_slots": ((abs(offset) - 1) * (tie == Tie.SLOT)).sum(1),
        "without_articles": index.without_articles[matches.patterns],
        "reordered": ((offset * index.side[steps] < 0) & real & ~hangs & ~hangs[parents]).any(1),
        "inflected": (varied & (role == Role.WORD)).sum(1),
        "verb_as_listed": (~varied & (role == Role.VERB)).any(1),
        "particle_apart": particle > 0,
        "clitic_offset": np.where(clitic > 0, clitic - verb, 0),
        **dict(zip(_IN_GAPS, in_gaps, strict=True)),
        "capitals": (parts["capital"][places] & (classes[places - 1] > WordClass.PUNCTUATION)).sum(
            1
        ),
        "class_before": classes[first - 1],
        "class_after": classes[last + 1],
        "class_of_first": classes[first],
        "class_of_last": classes[last],
        "class_after_first": classes[first + 1],
        "class_before_last": classes[last - 1],
        "class_of_verb": classes[verb],
        "class_before_verb": classes[verb - (verb > 0)],
        "class_after_verb": classes[verb + (verb > 0)],
    }
    forms = {
        "before": form[first - 1],
        "after": form[last + 1],
        "second": form[first + 1],
        "particle": form[particle],
        "own": (form[places] * real).sum(1),
    }
    features["agreement"] = _agreement(places * (role == Role.CLITIC), verb, parts, profile)
    features["clitic_glued"] = (clitic > verb) & parts.glued[clitic - 1]
    features |= _abstractness(places * own, first, last, parts)
    in_compound = (verb == 0) & (parts.glued[first - 1] | parts.glued[last])
    # An infinitive shows no person, and an imperative has its clitic on it.
    is_unmarked = features["verb_as_listed"] | (clitic == verb) | features["clitic_glued"]
    allowed = ~in_compound & (
        (features["agreement"] >= 0) | (is_unmarked & (not profile.verb_last))
    )
    allowed &= ~(varied & index.is_rigid[steps] & real).any(1)
    if profile.capitalised_nouns:
        allowed &= ~(parts["capital"][verb] & (classes[verb - 1] > WordClass.PUNCTUATION))
    if profile.particles_close_clause:
        allowed &= (particle == 0) | _closes_clause(particle, verb, classes)
    return Fit(index.entry[matches.patterns], _words(places, parts), features, forms)[allowed]


def is_one_of(classes: NDArray[np.uint8], *kinds: WordClass) -> Flags:
    return _flags_of(kinds).take(classes)


@cache
def _flags_of(kinds: tuple[WordClass, ...]) -> Flags:
    return np.array([kind in kinds for kind in WordClass])


def _agreement(clitics: Ints, verb: Ints, parts: Parts, profile: Profile) -> Ints:
    """1 for *je me rappelle* and *me quejo*, -1 for *il me rappelle*, 0 where it is not asked."""
    persons = parts["person"][clitics]
    agreement = np.zeros(len(verb), np.int64)
    if not np.count_nonzero(persons):
        return agreement
    person, clitic = persons.max(1), clitics[np.arange(len(verb)), persons.argmax(1)]
    rows = rows_where(person)
    clitic, verb = clitic[rows], verb[rows]
    steps = _AROUND_REFLEXIVE[abs(_AROUND_REFLEXIVE) <= profile.reach + 1]
    near = clipped(clitic[:, None] + steps, 0, len(parts.word) - 1)
    subjects = parts["subject_of"][near] * (parts.sentence[near] == parts.sentence[verb, None])
    # The verb that agrees may be an auxiliary after the clitic, or one before the clitic's host.
    has_auxiliary = (parts["word_class"][clitic + 1] == WordClass.AUXILIARY) & (clitic + 1 < verb)
    finite = np.where(has_auxiliary, clitic + 1, verb - (clitic == verb))
    shown = np.bitwise_or.reduce(subjects, 1) | parts["inflected_for"][finite]
    agreement[rows] = np.where(shown & person[rows], 1, -1)
    return agreement


def _abstractness(places: Ints, first: Ints, last: Ints, parts: Parts) -> dict[str, Floats]:
    """The mean rating of a match's own words, and that of the others, the near ones above all.

    A few words of context say little, so their mean is drawn towards 0.
    """
    ratings = parts["abstractness"].astype(np.int64)
    rated = np.array([ratings, ratings != 0])
    own, running = rated.take(places, 1).sum(2), rated.cumsum(1)
    bounds = rows_where(parts["word_class"] == WordClass.BOUNDARY)
    opening, closing = bounds[parts.sentence[first] - 1], bounds[parts.sentence[first]]
    around = np.zeros(own.shape)
    for reach, weight in _CONTEXTS.items():
        start, end = np.maximum(first - reach - 1, opening), np.minimum(last + reach, closing)
        around += weight * (running.take(end, 1) - running.take(start, 1) - own)
    return {
        "own_abstractness": own[0] / (own[1] + 0.1),
        "context_abstractness": around[0] / (around[1] + _NEUTRAL_WORDS),
    }


def _closes_clause(particle: Ints, verb: Ints, classes: NDArray[np.uint8]) -> Flags:
    """A particle ends the clause of its own verb, not that of a later one."""

    def latest(*kinds: WordClass) -> Ints:
        places = np.where(is_one_of(classes, *kinds), np.arange(len(classes)), 0)
        found: Ints = np.maximum.accumulate(places)[particle - 1]
        return found

    mark, rival = latest(WordClass.PUNCTUATION), latest(WordClass.VERB, WordClass.AUXILIARY)
    clause = np.maximum(mark, latest(WordClass.CONJUNCTION))
    taken = (clause > verb) & (rival > np.maximum(mark, verb))
    # Before its verb it opens the verbs that end the clause: *op* te geven, *op* wil geven.
    after = classes[particle + 1]
    leads = is_one_of(after, WordClass.AUXILIARY, WordClass.PREPOSITION) & (verb - particle > 1)
    leads &= is_one_of(classes[verb - 1], WordClass.AUXILIARY, WordClass.PREPOSITION)
    closes: Flags = np.where(particle > verb, is_one_of(after, *_AFTER_PARTICLE) & ~taken, leads)
    return closes


def _words(places: Ints, parts: Parts) -> Ints:
    """The words that hold the parts, with any hyphen that is a word between two of them."""
    words = np.where(places > 0, parts.word[places], -1)
    follows = (places[:, :, None] + 1 == places[:, None, :]).any(2) & (places > 0)
    hyphens = follows & parts.glued[places] & (parts.word[places + 1] == words + 2)
    if hyphens.any():
        words = np.hstack([words, np.where(hyphens, words + 1, -1)])
    words.view(np.uint64).sort(1)
    words[:, 1:][words[:, 1:] == words[:, :-1]] = -1
    words.view(np.uint64).sort(1)
    return words[:, : max(1, (words >= 0).any(0).sum())]


def fit_scores(fit: Fit, profile: Profile) -> Floats:
    """From the fit alone, for a list that no training has seen: 0.9 for an entry as listed."""
    f = fit.features
    crossed = f["marks_in_gap"] + f["conjunctions_in_gap"]
    # The grammar has vouched for a separated particle, however far it is.
    vouched = f["particle_apart"] & profile.particles_close_clause
    halvings = (
        (f["gap"] - f["in_slots"]) / (profile.reach + 1) / (1 + 2 * vouched)
        + crossed * np.where(vouched, 0.2, 1.3)
        + 0.3 * (f["inserted"] + f["without_articles"])
        + 0.3 * (f["reordered"] & (not profile.free_order))
        + 2.0
        * (f["class_before_verb"] == WordClass.ARTICLE)
        * (f["class_of_verb"] == WordClass.VERB_OR_OTHER)
    )
    return np.asarray(_AS_LISTED * 0.5**halvings, np.float32)
