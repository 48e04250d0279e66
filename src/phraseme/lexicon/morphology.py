"""Every way to read a written word: the parts that it stands for, and the keys of each part.

Entries and text go through the same analysis, so a match does not depend on how a corpus splits
its words. Spanish *del* has the parts *de* and *el*; *quéjate* is one part, with the keys
*quéjate*, *quejar*, ``+te`` and ``+se``.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import orjson
from numpy.typing import NDArray

from phraseme.arrays import Arrays, pack_text
from phraseme.languages.profile import Profile, profile
from phraseme.text.lemmas import fold, is_word, lemmatizer, unaccented
from phraseme.text.memo import memoised

POSSESSIVE = "+possessive"
"""The key of every possessive. A clitic's key starts with + too, which keeps *la* in *dar la
cara* apart from the one in *darla*."""

_MOST_ENCLITICS = 2


class WordClass(IntEnum):
    """Saved models hold these numbers."""

    BOUNDARY = 0
    PUNCTUATION = 1
    NUMBER = 2
    ARTICLE = 3
    POSSESSIVE = 4
    DETERMINER = 5
    PRONOUN = 6
    PREPOSITION = 7
    CONJUNCTION = 8
    PARTICLE = 9
    AUXILIARY = 10
    ADVERB = 11
    VERB = 12
    VERB_OR_OTHER = 13
    NOUN = 14
    ADJECTIVE = 15
    NAME = 16
    UNKNOWN = 17


_CLASSES = tuple(WordClass)


class Analysis(NamedTuple):
    lemmas: list[str]
    """Every reading, the likeliest first."""
    enclitics: Sequence[str] = ()
    spelling: str = ""
    """Today's, if the word is not listed as it is written."""


@dataclass(frozen=True, kw_only=True)
class Morphology:
    """The profile's rules and the lemma dictionary, with what a model adds to them."""

    language: str
    readings: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """A form's lemmas, where the one that the lemma dictionary gives is wrong or not alone."""
    classes: Mapping[str, int] = field(default_factory=dict)
    """The usual `WordClass` of a form or a lemma."""
    verbs: frozenset[str] = frozenset()
    """The lemmas that can be verbs."""
    abstractness: Mapping[str, int] = field(default_factory=dict)
    """How far a lemma, as context, speaks for a figurative reading (above 0) or a literal one."""

    def arrays(self) -> dict[str, NDArray[Any]]:
        saved = {"readings": self.readings, "classes": self.classes, "verbs": sorted(self.verbs)}
        saved["abstractness"] = self.abstractness
        return {"json": pack_text(orjson.dumps(saved).decode())}

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Morphology:
        saved = orjson.loads(arrays["json"].tobytes())
        return cls(language=language, **saved | {"verbs": frozenset(saved["verbs"])})

    @cached_property
    def profile(self) -> Profile:
        return profile(self.language)

    @cached_property
    def _closed_classes(self) -> dict[str, WordClass]:
        own = self.profile
        lists = {
            WordClass.PRONOUN: [form for forms in own.reflexives.values() for form in forms],
            WordClass.PARTICLE: () if own.separable else own.particles,
            WordClass.POSSESSIVE: own.possessives,
            WordClass.CONJUNCTION: own.conjunctions,
            WordClass.PREPOSITION: own.prepositions,
            WordClass.ARTICLE: own.articles,
        }
        return {word: kind for kind, words in lists.items() for word in words}

    @cached_property
    def clitic_keys(self) -> dict[str, list[str]]:
        """For each clitic or possessive, the keys of all that it can stand for."""
        keys = {word: [f"+{word}"] for word in self.profile.clitics}
        for cited, forms in self.profile.reflexives.items():
            for form in forms:
                keys.setdefault(form, []).append(f"+{cited}")
        for word in self.profile.possessives:
            keys.setdefault(word, []).append(POSSESSIVE)
        return keys

    @cached_property
    def _particles(self) -> dict[str, list[str]]:
        """Those that are written on their verb, by first letter, the longest first."""
        particles: dict[str, list[str]] = {}
        joined = self.profile.particles if self.profile.separable else ()
        for particle in sorted(joined, key=len, reverse=True):
            particles.setdefault(particle[0], []).append(particle)
        return particles

    @cached_property
    def _infinitives(self) -> tuple[str, ...]:
        return tuple(self.profile.infinitives)

    @cached_property
    def _spelling_rules(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(pattern), new) for pattern, new in self.profile.respellings]

    @cached_property
    def _enclitics(self) -> tuple[str, ...]:
        return tuple(self.profile.enclitics)

    def parts(self, word: str) -> list[str]:
        """Folded, cut at hyphens, and with contractions spelled out. A lone hyphen has none."""
        folded = fold(word, self.language)
        folded = folded.strip('"') or folded
        if folded.isalpha() and folded not in self.profile.contractions:
            return [folded]
        if "-" not in folded or folded == "--":
            return [*self._spelled_out(folded)]
        return [part for piece in folded.split("-") for part in self._spelled_out(piece)]

    def _spelled_out(self, piece: str) -> Sequence[str]:
        contractions = self.profile.contractions
        if piece in contractions:
            return contractions[piece]
        before, apostrophe, after = piece.partition("'")
        if apostrophe and before + apostrophe in contractions:
            return [*contractions[before + apostrophe], *self._spelled_out(after)]
        if apostrophe and apostrophe + after in contractions:
            return [*self._spelled_out(before), *contractions[apostrophe + after]]
        return [piece] if before or after else []

    @cached_property
    def analyse(self) -> Callable[[str], Analysis]:
        return memoised(self._analyse, 0.25)

    def _analyse(self, part: str) -> Analysis:
        lemmas = self._listed(part)
        if part.endswith(self._enclitics) and (found := self._with_enclitics(part, lemmas)):
            return found
        spelling = ""
        if part not in self.classes:
            if not lemmas or part in lemmas:
                for spelling in self._respellings(part):
                    lemmas += self._listed(spelling)
                spelling = spelling if part not in lemmas else ""
            if lemmas and self.profile.free_order:
                lemmas += self._hidden_nouns(part, lemmas)
        may_separate = part[:1] in self._particles and part not in self.verbs
        for particle, rest in self._separations(part) if may_separate else ():
            infix = next((i for i in self.profile.infixes if rest.startswith(i)), "")
            readings = self._listed(rest) + (self._listed(rest[len(infix) :]) if infix else [])
            lemmas += [particle + verb for verb in readings if self.is_verb(verb)]
        return Analysis([*dict.fromkeys(lemmas)] if len(lemmas) > 1 else lemmas, (), spelling)

    def _hidden_nouns(self, form: str, lemmas: Sequence[str]) -> list[str]:
        """The lemma dictionary may give a noun's case to a rare verb: *kruka* to *krukać*."""
        stems = form[:-1], form[:-2]
        nouns = [s for s in stems if len(s) > 3 and self.classes.get(s) == WordClass.NOUN]
        return nouns if nouns and all(map(self.is_verb, lemmas)) else []

    def _with_enclitics(self, word: str, lemmas: Sequence[str]) -> Analysis | None:
        """A listed word, such as *pintaste*, has clitics only on a form that takes them."""
        is_open = not lemmas or lemmas[0].endswith(tuple(self.profile.reflexives))
        if self.classes.get(word, WordClass.VERB) != WordClass.VERB:
            return None
        for host, enclitics in self._hosts(word):
            readings = [v for form in (host, *self._respellings(host)) for v in self._listed(form)]
            verbs = [v for v in readings if self.is_verb(v) and not v.endswith(self._enclitics)]
            takes_clitics = host.endswith(tuple(self.profile.hosts))
            is_stressed = unaccented(host[:-1]) != host[:-1] and not self._listed(host)
            if verbs and (is_open or is_stressed or (takes_clitics and self._is_verbal(lemmas[0]))):
                return Analysis([*dict.fromkeys(verbs)], enclitics)
        return None

    def _is_verbal(self, lemma: str) -> bool:
        """The lemma dictionary lists some verbs with their clitics, as lemmas."""
        may_be_verb = self.classes.get(lemma, WordClass.VERB) == WordClass.VERB
        return self.is_verb(lemma) or (may_be_verb and lemma.endswith(self._enclitics))

    def _listed(self, form: str) -> list[str]:
        if form in self.readings:
            return list(self.readings[form])
        lemma = lemmatizer(self.language)(form)
        return [lemma.lower()] if lemma else []

    def _respellings(self, form: str) -> Iterator[str]:
        """The listed words of which a form may be an older, a spoken or a shortened spelling."""
        if form not in self.classes:
            for pattern, replacement in self._spelling_rules:
                other = pattern.sub(replacement, form) if pattern.search(form) else form
                if other != form and self._listed(other):
                    yield other

    def _hosts(self, word: str, taken: Sequence[str] = ()) -> Iterator[tuple[str, Sequence[str]]]:
        """What is left of a word without the clitics that it may end in, with those."""
        for clitic in self.profile.enclitics:
            if word.endswith(clitic) and len(host := word[: -len(clitic)]) > 1:
                if len(taken) + 1 < _MOST_ENCLITICS:
                    yield from self._hosts(host, [clitic, *taken])
                yield host, [clitic, *taken]

    def _separations(self, word: str) -> Iterator[tuple[str, str]]:
        """Each particle that a word starts with, and the rest."""
        for particle in self._particles.get(word[:1], ()):
            if word.startswith(particle) and len(word) > len(particle) + 1:
                yield particle, word[len(particle) :]

    def separated(self, word: str) -> tuple[str, str] | None:
        """The particle and the verb, if the word is made of such."""
        return next((pair for pair in self._separations(word) if self.is_verb(pair[1])), None)

    def is_verb(self, lemma: str) -> bool:
        if lemma in self.verbs or lemma in self.profile.auxiliaries:
            return True
        if lemma in self.classes or lemma in self._closed_classes or len(lemma) < 3:
            return False
        return lemma.endswith(self._infinitives) and (lemmatizer(self.language)(lemma) == lemma)

    def knows(self, word: str) -> bool:
        """Whether a folded word is one of the language's, in this spelling or another."""
        spellings = chain([word], self._respellings(word))
        return word in self.classes or any(is_word(form, self.language) for form in spellings)

    @cached_property
    def class_of(self) -> Callable[[str], WordClass]:
        """That of a written word's first part."""
        return memoised(self._class_of, 0.25)

    def _class_of(self, word: str) -> WordClass:
        part = next(iter(self.parts(word)), "-")
        return self.word_class(part, self.analyse(part).lemmas)

    def usual_class(self, lemma: str) -> WordClass:
        guess = WordClass.VERB if self.is_verb(lemma) else WordClass.UNKNOWN
        return _CLASSES[self.classes.get(lemma, guess)]

    def word_class(self, part: str, lemmas: Sequence[str]) -> WordClass:
        if part in self._closed_classes:
            return self._closed_classes[part]
        if not part.lstrip("'")[:1].isalpha():
            return WordClass.NUMBER if part[0].isdigit() else WordClass.PUNCTUATION
        usual = self.classes.get(part)
        for lemma in lemmas:
            usual = self.classes.get(lemma) if usual is None else usual
        if usual is not None and usual < WordClass.VERB:
            return _CLASSES[usual]
        for verb in lemmas:
            if self.is_verb(verb):
                break
        else:
            return _CLASSES[usual or WordClass.UNKNOWN]
        if usual in (None, WordClass.VERB):
            return WordClass.AUXILIARY if verb in self.profile.auxiliaries else WordClass.VERB
        return WordClass.VERB_OR_OTHER
