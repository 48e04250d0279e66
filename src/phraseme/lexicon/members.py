"""From an entry's spelling to its members: the fixed words, each with its key and its role."""

import re
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from phraseme.categories import NAME, NON_VERBAL, is_verbal
from phraseme.lexicon.entries import MAX_ENTRY_WORDS, Entry
from phraseme.lexicon.morphology import POSSESSIVE, Morphology, WordClass
from phraseme.text.lemmas import fold, unaccented
from phraseme.text.memo import CACHED_WORDS, memoised
from phraseme.text.words import Splitter

_SLOTS = ("...", "…", "*")
_OPTIONAL = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_MOST_CLITICS = 4
_UNINFLECTED = frozenset([NAME, "AdvID", "AdpID", "ConjID", "IntjID", "PronID"])


class Unmatchable(ValueError):
    """An entry that no text can match; the message gives the reason."""


class Role(IntEnum):
    WORD = 0
    VERB = 1
    CLITIC = 2
    PARTICLE = 3
    POSSESSIVE = 4


class Member(NamedTuple):
    key: str
    form: str
    role: Role
    word_class: WordClass
    after_slot: bool = False
    is_rigid: bool = False
    """Whether only this very form matches."""


class _Chunk(NamedTuple):
    """What stands between two spaces of an entry."""

    folded: str
    is_placeholder: bool
    parts: list[str]


class EntryParser:
    def __init__(self, morphology: Morphology, splitter: Splitter) -> None:
        self.morphology, self.splitter = morphology, splitter
        self._chunk = memoised(self._read_chunk)
        self._member = lru_cache(CACHED_WORDS)(self._read_member)
        self.is_cited = memoised(self._is_cited)
        own = morphology.profile
        self._cited_reflexives = {
            form: cited
            for cited, forms in own.reflexives.items()
            for form, cues in forms.items()
            if {*cues} <= {*own.clitics}
        } | {reflexive: reflexive for reflexive in own.reflexives}

    def members(self, entry: Entry) -> list[Member]:
        """The entry's fixed words, in its order."""
        words = self._words(_OPTIONAL.sub(" ", entry.expression))
        parts = [word for word, _ in words]
        if "/" in parts:
            raise Unmatchable("alternatives that need a line each")
        if len(words) > MAX_ENTRY_WORDS:
            raise Unmatchable(f"more than {MAX_ENTRY_WORDS} words")
        if not any(map(str.isalnum, "".join(parts))):
            raise Unmatchable("no fixed word")
        inflects = entry.category not in _UNINFLECTED
        members = [self._member(part, after_slot, inflects) for part, after_slot in words]
        if (verb := self._verb(members, entry.category)) is not None:
            members = self._around(members, verb)
        else:
            members = _fixed_after_preposition(members)
        if [member.role for member in members].count(Role.CLITIC) > _MOST_CLITICS:
            raise Unmatchable(f"more than {_MOST_CLITICS} clitics")
        return members

    def _words(self, expression: str) -> list[tuple[str, bool]]:
        """Each part, and whether an open slot comes before it."""
        words: list[tuple[str, bool]] = []
        after_slot = False
        for chunk in self._with_slots([*map(self._chunk, expression.split())]):
            after_slot |= chunk is None
            for part in chunk.parts if chunk else ():
                words.append((part, after_slot and bool(words)))
                after_slot = False
        while words and not any(map(str.isalnum, words[-1][0])):
            words.pop()
        while words and not any(map(str.isalnum, words[0][0])):
            words.pop(0)
        return words

    def _with_slots(self, chunks: Sequence[_Chunk]) -> Sequence[_Chunk | None]:
        """With None for each chunk that stands for an open slot."""
        paired = [chunk.is_placeholder for chunk in chunks]
        for at in range(len(chunks) - 1):
            if f"{chunks[at].folded} {chunks[at + 1].folded}" in self.morphology.profile.slots:
                paired[at : at + 2] = True, True
        if not any(paired):
            return chunks
        # In "something else" the placeholder is a word like any other.
        single = [chunk.is_placeholder for chunk in chunks]
        for is_slot in paired, single, [chunk.folded in _SLOTS for chunk in chunks]:
            kept = [None if slot else chunk for chunk, slot in zip(chunks, is_slot, strict=True)]
            fixed = [chunk.folded for chunk in kept if chunk]
            if len(fixed) > 1 or any(map(self._is_compound, fixed)):
                break
        return kept

    def _read_chunk(self, chunk: str) -> _Chunk:
        morphology, own = self.morphology, self.morphology.profile
        folded = fold(chunk, morphology.language)
        forms = [folded] if folded in own.possessives else self.splitter.cut(chunk)[0]
        return _Chunk(
            folded,
            all(word in own.slots or word in _SLOTS for word in folded.split("/")),
            [part for form in forms for part in morphology.parts(form)],
        )

    def _is_compound(self, word: str) -> bool:
        """Whether one written word holds a verb and its particle or clitic."""
        return bool(self.morphology.analyse(word).enclitics or self.morphology.separated(word))

    def _read_member(self, part: str, after_slot: bool, inflects: bool) -> Member:
        morphology = self.morphology
        analysis = morphology.analyse(part)
        lemmas, kind = analysis.lemmas, morphology.word_class(part, analysis.lemmas)
        part = analysis.spelling or part
        if part in morphology.profile.cited_possessives:
            return Member(POSSESSIVE, part, Role.POSSESSIVE, kind, after_slot)
        if not inflects or kind <= WordClass.ADVERB:
            return Member(part, part, Role.WORD, kind, after_slot, is_rigid=True)
        # Only an entry's own verb is conjugated: *giving up* is not in *gave up*.
        bases = (lemma for lemma in lemmas if morphology.usual_class(lemma) > WordClass.VERB)
        akin = [lemma for lemma in bases if lemma[0] == part[0] and kind > WordClass.VERB]
        return Member(
            part if part in akin or not akin else akin[0], part, Role.WORD, kind, after_slot
        )

    def _verb(self, members: Sequence[Member], category: str) -> int | None:
        """Which member is the verb. With no category, only an infinitive in its usual place is."""
        morphology, own = self.morphology, self.morphology.profile
        if category == NAME or category in NON_VERBAL:
            return None
        order = range(len(members))[:: -1 if own.verb_last else 1]
        places = [
            at
            for at, word in ((at, members[at].form) for at in order)
            if word not in own.infinitive_markers
            and (word not in morphology.clitic_keys or self.is_cited(word))
        ]
        if not is_verbal(category):
            if not places or not self.is_cited((first := members[places[0]]).form):
                return None
            # A noun that can be a verb is one before a function word: "hand in", not "hand cream".
            is_noun = first.word_class == WordClass.VERB_OR_OTHER and not own.infinitives
            marked = any(m.word_class <= WordClass.PARTICLE or m.after_slot for m in members)
            return None if is_noun and not marked else places[0]
        infinitives = (at for at in places if self.is_cited(members[at].form))
        conjugated = (at for at in places if self._verb_lemma(members[at]))
        return next(infinitives, next(conjugated, places[0] if places else None))

    def _is_cited(self, word: str) -> bool:
        """Whether a word is a verb's lemma, perhaps with its particle or its clitics."""
        morphology, analysis = self.morphology, self.morphology.analyse(word)
        if analysis.enclitics:
            # An Italian infinitive loses its last letter before a clitic.
            host = unaccented(word.removesuffix("".join(analysis.enclitics)))
            is_infinitive = host.endswith(tuple(morphology.profile.hosts[:1]))
            return is_infinitive and unaccented(analysis.lemmas[0]).startswith(host)
        return morphology.is_verb(word) or (
            word not in morphology.classes and bool(self.morphology.separated(word))
        )

    def _verb_lemma(self, member: Member) -> str | None:
        analysis, is_verb = self.morphology.analyse(member.form), self.morphology.is_verb
        if not analysis.enclitics and (
            is_verb(member.form) or self.morphology.separated(member.form)
        ):
            return member.form
        return next(filter(is_verb, analysis.lemmas), None)

    def _around(self, members: Sequence[Member], verb: int) -> list[Member]:
        """Give the verb its role, and its clitics theirs."""
        own, head = self.morphology.profile, members[verb]
        lemma = self._verb_lemma(head) or head.key
        cited = self._cited_reflexives

        def clitic(word: str) -> Member:
            return Member(f"+{cited.get(word, word)}", word, Role.CLITIC, WordClass.PRONOUN)

        placed = []
        attached = verb + 1
        for at, member in enumerate(members):
            word = member.form
            follows_clitic = at == attached and at > verb + 1
            moves = word in own.clitics and (own.free_order or at < verb or follows_clitic)
            if at == verb:
                placed.append(head._replace(key=lemma, role=Role.VERB, is_rigid=False))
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


def _fixed_after_preposition(members: list[Member]) -> list[Member]:
    """*tipo de sangre* has a plural, but only in its head."""
    classes = [member.word_class for member in members]
    if WordClass.PREPOSITION not in classes:
        return members
    head = classes.index(WordClass.PREPOSITION)
    fixed = (
        m._replace(key=m.form, is_rigid=True) if m.role == Role.WORD else m for m in members[head:]
    )
    return [*members[:head], *fixed]
