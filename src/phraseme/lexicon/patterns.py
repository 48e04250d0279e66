"""From an entry to the patterns that find it, by the rules of its language's profile.

An entry with no verb is one run of words. In one with a verb, the runs, clitics and particles
each hang on the verb and move around it. *sich etwas aus dem Kopf schlagen* is the tree::

    schlagen ── +sich
        └────── kopf ── dem ── aus
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from phraseme.categories import NAME, is_verbal
from phraseme.languages.profile import Profile
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry
from phraseme.lexicon.morphology import POSSESSIVE, Morphology, WordClass
from phraseme.text.lemmas import fold, unaccented
from phraseme.text.words import Splitter

_SLOTS = ("...", "…", "*")
_OPTIONAL = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_WIDEST_SLOT = 4
_WIDEST_INSERTION = 2
_CLITIC_REACH = 4
_PARTICLE_REACH = 25
_MOST_BRANCHES = 4
_UNINFLECTED = frozenset([NAME, "AdvID", "AdpID", "ConjID", "IntjID", "PronID"])


class Unmatchable(ValueError):
    """An entry that no text can match; the message gives the reason."""


class Role(IntEnum):
    WORD = 0
    VERB = 1
    CLITIC = 2
    PARTICLE = 3
    POSSESSIVE = 4


class Tie(IntEnum):
    """How a member is bound to the one from which it is sought."""

    NONE = 0
    RUN = 1
    SLOT = 2
    VERB = 3


@dataclass(frozen=True, slots=True)
class Member:
    key: str
    form: str
    role: Role
    word_class: WordClass
    after_slot: bool = False


class Step(NamedTuple):
    """Seek a member from ``low`` to ``high`` places after the one that step ``parent`` found."""

    member: Member
    parent: int = 0
    tie: Tie = Tie.NONE
    low: int = 0
    high: int = 0
    side: int = 0
    """1 if the entry has it after its parent, -1 if before."""


class Pattern(NamedTuple):
    steps: list[Step]
    without_articles: bool


@dataclass(frozen=True, slots=True)
class Compiler:
    morphology: Morphology
    splitter: Splitter

    def members(self, entry: Entry) -> list[Member]:
        """The entry's fixed words, in its order."""
        words = self._words(_OPTIONAL.sub(" ", entry.expression))
        if any(word == "/" for word, _ in words):
            raise Unmatchable("alternatives that need a line each")
        if len(words) > MAX_ENTRY_WORDS:
            raise Unmatchable(f"more than {MAX_ENTRY_WORDS} words")
        if not any(map(str.isalnum, "".join(word for word, _ in words))):
            raise Unmatchable("no fixed word")
        members = [self._member(*word, entry.category not in _UNINFLECTED) for word in words]
        if (verb := self._verb(members, entry.category)) is not None:
            members = self._around(members, verb)
        else:
            members = _fixed_after_preposition(members)
        if sum(member.role == Role.CLITIC for member in members) > _MOST_BRANCHES:
            raise Unmatchable(f"more than {_MOST_BRANCHES} clitics")
        return members

    def _words(self, expression: str) -> list[tuple[str, bool]]:
        """Each part, and whether an open slot comes before it."""
        own = self.morphology.profile
        chunks = expression.split()
        folded = [fold(chunk, self.morphology.language) for chunk in chunks]
        single = [all(w in own.slots or w in _SLOTS for w in c.split("/")) for c in folded]
        paired = list(single)
        for at, pair in enumerate(pairwise(folded)):
            if " ".join(pair) in own.slots:
                paired[at : at + 2] = True, True
        # In "something else" the placeholder is a word like any other.
        for is_slot in paired, single, [word in _SLOTS for word in folded]:
            fixed = [word for word, slot in zip(folded, is_slot, strict=True) if not slot]
            if len(fixed) > 1 or any(map(self._is_compound, fixed)):
                break
        words: list[tuple[str, bool]] = []
        after_slot = False
        for chunk, word, slot in zip(chunks, folded, is_slot, strict=True):
            after_slot |= slot
            whole = word in own.possessives
            for form in () if slot else [word] if whole else self.splitter.cut(chunk)[0]:
                for part in self.morphology.parts(form):
                    words.append((part, after_slot and bool(words)))
                    after_slot = False
        while words and not any(map(str.isalnum, words[-1][0])):
            words.pop()
        while words and not any(map(str.isalnum, words[0][0])):
            words.pop(0)
        return words

    def _is_compound(self, word: str) -> bool:
        """Whether one written word holds a verb and its particle or clitic."""
        return bool(self.morphology.analyse(word).enclitics or self.separated(word))

    def _member(self, part: str, after_slot: bool, inflects: bool) -> Member:
        morphology = self.morphology
        lemmas = morphology.analyse(part).lemmas
        kind = morphology.word_class(part, lemmas)
        if part in morphology.profile.cited_possessives:
            return Member(POSSESSIVE, part, Role.POSSESSIVE, kind, after_slot)
        # Only an entry's own verb is conjugated: *giving up* is not in *gave up*.
        bases = [lemma for lemma in lemmas if morphology.usual_class(lemma) > WordClass.VERB]
        key = (
            bases[0] if inflects and bases and kind > WordClass.VERB and part not in bases else part
        )
        return Member(key, part, Role.WORD, kind, after_slot)

    def _verb(self, members: Sequence[Member], category: str) -> int | None:
        """Which member is the verb. With no category, only an infinitive in its usual place is."""
        morphology, own = self.morphology, self.morphology.profile
        if category in _UNINFLECTED or category in ("NID", "AdjID", "DetID"):
            return None
        order = range(len(members))[:: -1 if own.verb_last else 1]
        leading = {*morphology.clitic_keys, *own.infinitive_markers}
        places = [
            at for at in order if members[at].form not in leading or self.is_cited(members[at].form)
        ]
        if not is_verbal(category):
            if not places or not self.is_cited((first := members[places[0]]).form):
                return None
            # A noun that can be a verb is one before a function word: "hand in", not "hand cream".
            is_noun = first.word_class == WordClass.VERB_OR_OTHER and not own.infinitives
            marked = any(member.word_class <= WordClass.PARTICLE for member in members)
            return None if is_noun and not marked else places[0]
        infinitives = (at for at in places if self.is_cited(members[at].form))
        conjugated = (at for at in places if self._verb_lemma(members[at]))
        return next(infinitives, next(conjugated, places[0] if places else None))

    def is_cited(self, word: str) -> bool:
        """Whether a word is a verb's lemma, perhaps with its particle or its clitics."""
        morphology, analysis = self.morphology, self.morphology.analyse(word)
        if analysis.enclitics:
            # An Italian infinitive loses its last letter before a clitic.
            host = unaccented(word.removesuffix("".join(analysis.enclitics)))
            is_infinitive = host.endswith(tuple(morphology.profile.hosts[:1]))
            return is_infinitive and unaccented(analysis.lemmas[0]).startswith(host)
        return morphology.is_verb(word) or (
            word not in morphology.classes and bool(self.separated(word))
        )

    def separated(self, word: str) -> tuple[str, str] | None:
        """The particle and the verb, if the word is made of such."""
        pairs = self.morphology.separations(word)
        return next((pair for pair in pairs if self.morphology.is_verb(pair[1])), None)

    def _verb_lemma(self, member: Member) -> str | None:
        analysis, is_verb = self.morphology.analyse(member.form), self.morphology.is_verb
        if not analysis.enclitics and (is_verb(member.form) or self.separated(member.form)):
            return member.form
        return next(filter(is_verb, analysis.lemmas), None)

    def _around(self, members: Sequence[Member], verb: int) -> list[Member]:
        """Give the verb its role, and its clitics theirs."""
        own, head = self.morphology.profile, members[verb]
        lemma = self._verb_lemma(head) or head.key
        cited = {
            form: c
            for c, forms in own.reflexives.items()
            for form, cues in forms.items()
            if not cues
        }
        cited |= {reflexive: reflexive for reflexive in own.reflexives}

        def clitic(word: str) -> Member:
            return Member(f"+{cited.get(word, word)}", word, Role.CLITIC, WordClass.PRONOUN)

        placed = []
        attached = verb + 1
        for at, member in enumerate(members):
            word = member.form
            follows_clitic = at == attached and at > verb + 1
            moves = word in own.clitics and (own.free_order or at < verb or follows_clitic)
            if at == verb:
                placed.append(replace(head, key=lemma, role=Role.VERB))
                if lemma != word:
                    placed += map(clitic, self.morphology.analyse(word).enclitics)
            elif at == 0 and word in own.infinitive_markers:
                continue
            elif (word in cited and not self._is_governed(members, at)) or (
                moves and not self._opens_phrase(members, at, verb)
            ):
                placed.append(clitic(word))
                attached = at + 1 if at > verb else attached
            else:
                placed.append(member)
        return placed

    def _is_governed(self, members: Sequence[Member], at: int) -> bool:
        """After a preposition, as in *an sich*, a reflexive stays with it."""
        return at > 0 and members[at - 1].word_class == WordClass.PREPOSITION

    def _opens_phrase(self, members: Sequence[Member], at: int, verb: int) -> bool:
        """An article or preposition before its noun is no clitic, though it looks like one."""
        leans = members[at].word_class in (WordClass.ARTICLE, WordClass.PREPOSITION)
        return (
            leans
            and at + 1 not in (verb, len(members))
            and members[at + 1].word_class > WordClass.ADVERB
        )

    def patterns(
        self, members: list[Member], category: str, commonness: Callable[[str], float]
    ) -> Iterator[Pattern]:
        """One for each variant: with its particle joined or apart, with its articles or without."""
        own = self.morphology.profile
        for variant in self._with_particles(members):
            bare = _without_articles(variant)
            # The article of a light verb's noun is free, and no part of the MWE.
            is_light = category.startswith("LVC")
            if bare == variant or not is_light:
                yield Pattern(_steps(variant, own, commonness, 0), False)
            if bare != variant:
                yield Pattern(_steps(bare, own, commonness, 1), not is_light)

    def _with_particles(self, members: list[Member]) -> Iterator[list[Member]]:
        for at, verb in enumerate(members):
            if verb.role == Role.VERB and (pair := self.separated(verb.key)):
                particle, rest = pair
                apart = Member(particle, particle, Role.PARTICLE, WordClass.PARTICLE)
                yield [*members[:at], replace(verb, key=rest, form=rest), apart, *members[at + 1 :]]
                if len(members) == 1 and particle in self.morphology.profile.prefixes:
                    return
        yield members


def _fixed_after_preposition(members: list[Member]) -> list[Member]:
    """*tipo de sangre* has a plural, but only in its head."""
    classes = [member.word_class for member in members]
    head = (
        classes.index(WordClass.PREPOSITION) if WordClass.PREPOSITION in classes else len(classes)
    )
    fixed = (replace(m, key=m.form) if m.role == Role.WORD else m for m in members[head:])
    return [*members[:head], *fixed]


def _without_articles(members: list[Member]) -> list[Member]:
    """*make a decision* is also in *made two decisions*."""
    kept = [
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
    return kept if any(member.role == Role.VERB for member in members) else members


def _steps(
    members: Sequence[Member],
    profile: Profile,
    commonness: Callable[[str], float],
    dropped: int,
) -> list[Step]:
    """The tree of the members, walked from its rarest word."""

    def rarest(places: Sequence[int]) -> int:
        return min(
            places, key=lambda at: (members[at].role == Role.CLITIC, commonness(members[at].key))
        )

    verb = next((at for at, member in enumerate(members) if member.role == Role.VERB), None)
    fixed = [at for at, member in enumerate(members) if member.role in (Role.WORD, Role.POSSESSIVE)]
    runs = [list(run) for _, run in groupby(fixed, lambda at: verb is not None and at > verb)]
    if verb is not None:
        runs = [piece for run in runs for piece in _movable(run, members, profile)]
    ties: dict[tuple[int, int], tuple[Tie, int, int]] = {}
    for left, right in (pair for run in runs for pair in pairwise(run)):
        if members[right].after_slot:
            ties[left, right] = Tie.SLOT, 2, 1 + _WIDEST_SLOT
        else:
            modifiable = verb is not None and members[right].word_class >= WordClass.VERB
            room = _WIDEST_INSERTION + dropped if modifiable else 0
            ties[left, right] = Tie.RUN, 1, 1 + room
    if verb is not None:
        for run in runs:
            reach, before = profile.reach + len(run), run[0] < verb
            # A noun comes before its verb in the passive; a particle does not.
            turns = profile.free_order or (
                len(run) < 4
                and members[run[0]].word_class != WordClass.PREPOSITION
                and any(members[at].word_class >= WordClass.VERB_OR_OTHER for at in run)
            )
            ties[verb, rarest(run)] = (
                Tie.VERB,
                -reach if before or turns else 1,
                reach if turns or not before else -1,
            )
        for at, member in enumerate(members):
            if member.role == Role.CLITIC:
                reach = max(_CLITIC_REACH, profile.reach * profile.free_order)
                ties[verb, at] = Tie.VERB, -reach, reach if profile.free_order else 2
            elif member.role == Role.PARTICLE:
                ties[verb, at] = Tie.VERB, -profile.particle_lead or 1, _PARTICLE_REACH
    ties |= {(b, a): (tie, -high, -low) for (a, b), (tie, low, high) in ties.items()}
    order = [rarest(range(len(members)))]
    steps = [Step(members[order[0]])]
    while len(order) < len(members):
        reachable = {b: a for a, b in ties if a in order and b not in order}
        child = rarest(list(reachable))
        parent = reachable[child]
        side = 1 if child > parent else -1
        steps.append(Step(members[child], order.index(parent), *ties[parent, child], side))
        order.append(child)
    return steps


def _movable(run: list[int], members: Sequence[Member], profile: Profile) -> list[list[int]]:
    """Cut a run where its phrases may part: at a slot, and before a preposition that ends it."""
    pieces = [run[:1]]
    for before, at in pairwise(run):
        governs = members[before].word_class == WordClass.PREPOSITION
        parts = members[at].after_slot and not governs and profile.free_order
        if (parts or at > before + 1) and len(pieces) < _MOST_BRANCHES:
            pieces.append([])
        pieces[-1].append(at)
    return pieces
