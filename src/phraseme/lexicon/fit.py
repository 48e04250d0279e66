"""How well each match fits its entry, and what stands around it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from phraseme.arrays import Flags, Floats, Ints
from phraseme.languages.profile import Profile
from phraseme.lexicon.index import Index, Matches
from phraseme.lexicon.morphology import WordClass
from phraseme.lexicon.parts import Parts
from phraseme.lexicon.patterns import Role, Tie

_AROUND_REFLEXIVE = np.array([-6, -5, -4, -3, -2, -1, 1, 2, 3])
_AFTER_PARTICLE = [
    WordClass.BOUNDARY,
    WordClass.PUNCTUATION,
    WordClass.CONJUNCTION,
    WordClass.PREPOSITION,
    WordClass.AUXILIARY,
]
_AS_LISTED = 0.9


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

    def __getitem__(self, rows: Ints | Flags) -> "Fit":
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

    def in_gaps(*kinds: WordClass) -> Ints:
        marked = _is_one_of(classes, *kinds)
        running = marked.cumsum()
        inside: Ints = running[last] - running[first - 1] - (marked[places] & own).sum(1)
        return inside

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
        "marks_in_gap": in_gaps(WordClass.PUNCTUATION),
        "conjunctions_in_gap": in_gaps(WordClass.CONJUNCTION),
        "verbs_in_gap": in_gaps(WordClass.VERB, WordClass.AUXILIARY),
        "prepositions_in_gap": in_gaps(WordClass.PREPOSITION),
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
        "class_before_verb": classes[(verb - 1).clip(0)],
        "class_after_verb": classes[verb + (verb > 0)],
    }
    forms = {
        "before": form[first - 1],
        "after": form[last + 1],
        "second": form[first + 1],
        "own": (form[places] * real).sum(1),
    }
    in_compound = (verb == 0) & (parts.glued[first - 1] | parts.glued[last])
    allowed = ~in_compound & _agrees(places * (role == Role.CLITIC), verb, parts)
    allowed |= (
        ~in_compound
        & features["verb_as_listed"]
        & (classes[verb] <= WordClass.VERB)
        & (not profile.verb_last)
    )
    if profile.particles_close_clause:
        allowed &= (particle <= verb) | _closes_clause(particle, verb, classes)
    return Fit(index.entry[matches.patterns], _words(places, parts), features, forms)[allowed]


def _is_one_of(classes: NDArray[np.uint8], *kinds: WordClass) -> Flags:
    wanted = np.zeros(len(WordClass), np.bool_)
    wanted[[*kinds]] = True
    return wanted[classes]


def _agrees(clitics: Ints, verb: Ints, parts: Parts) -> Flags:
    """*me* is reflexive in *je me rappelle* and *me quejo*, but not in *il me rappelle*."""
    persons = parts["person"][clitics]
    person, clitic = persons.max(1), clitics[np.arange(len(verb)), persons.argmax(1)]
    agrees: Flags = (person == 0) | (clitic == verb)
    rows = np.flatnonzero(~agrees)
    near = (clitic[rows, None] + _AROUND_REFLEXIVE).clip(0, len(parts.word) - 1)
    subjects = parts["subject_of"][near] * (
        parts.sentence[near] == parts.sentence[verb[rows], None]
    )
    # An auxiliary between the clitic and the verb is the one that agrees.
    following = clitic[rows] + 1
    is_finite = (parts["word_class"][following] == WordClass.AUXILIARY) & (following < verb[rows])
    endings = parts["inflected_for"][np.where(is_finite, following, verb[rows])]
    agrees[rows] = (np.bitwise_or.reduce(subjects, 1) | endings) & person[rows] > 0
    return agrees


def _closes_clause(particle: Ints, verb: Ints, classes: NDArray[np.uint8]) -> Flags:
    """A particle ends the clause of its own verb, not that of a later one."""

    def latest(*kinds: WordClass) -> Ints:
        places = np.where(_is_one_of(classes, *kinds), np.arange(len(classes)), 0)
        found: Ints = np.maximum.accumulate(places)[particle - 1]
        return found

    mark, rival = latest(WordClass.PUNCTUATION), latest(WordClass.VERB, WordClass.AUXILIARY)
    clause = np.maximum(mark, latest(WordClass.CONJUNCTION))
    taken = (clause > verb) & (rival > np.maximum(mark, verb))
    closes: Flags = _is_one_of(classes[particle + 1], *_AFTER_PARTICLE) & ~taken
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
