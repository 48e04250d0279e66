"""The headword of an MWE that no entry matches. `headwords.learning` finds a corpus's habits.

Only the MWE's own words appear. The verb takes its lemma and its usual place, with its particle
and its reflexive as the profile lists them. The other words keep their form, except for a light
verb's noun where such nouns are mostly uninflected.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from phraseme.categories import NAME, in_edition, is_verbal
from phraseme.corpus import Mwe, Sentence
from phraseme.languages.profile import Profile
from phraseme.lexicon.entries import use_key
from phraseme.lexicon.morphology import Morphology, WordClass
from phraseme.text.lemmas import fold, is_headword, lemma_key, lemmatizer
from phraseme.text.words import Splitter

_LIKELY_VERB = 0.4
_VERBHOOD = {
    WordClass.VERB: 1.0,
    WordClass.AUXILIARY: 1.0,
    WordClass.VERB_OR_OTHER: 0.5,
    WordClass.UNKNOWN: 0.01,  # Only to break a tie with a pronoun or the like.
}


class Use(NamedTuple):
    forms: tuple[str, ...]
    category: str
    verb: int
    """Which of the words is the verb, or -1."""
    lemmas: tuple[str, ...] | None
    """As the file gives them."""
    apart: bool

    @property
    def kind(self) -> str:
        """LVC, VPC, IRV and so on, in any edition."""
        return (in_edition(self.category, "1.2") or self.category).partition(".")[0]


def ending(lemma: str) -> str:
    return "-" + lemma[-2:]


def key_of_use(forms: Sequence[str], category: str, language: str) -> str:
    return use_key([lemma_key(form, language) for form in forms], verbal=is_verbal(category))


@dataclass(frozen=True, slots=True, kw_only=True)
class Headwords:
    language: str
    entries: Mapping[str, str]
    """From the `use_key` of each expression of the corpus to its headword."""
    verbs: Mapping[str, float]
    """How likely a lemma, or a lemma's ending, is to be the verb of a verbal MWE."""
    infinitives: Sequence[str] = ()
    """The endings that nearly all verb lemmas have, if the language has such."""
    verb_last: Sequence[str] = ()
    """The kinds of MWE whose verb is listed after the other words."""
    reflexives: Sequence[str] = ()
    """The common reflexive clitics, of which the first replaces any other: me becomes se."""
    plain_nouns: bool = False
    joined_particles: bool = False
    """Whether a particle verb is listed as one word, like anfangen."""

    def known(self, sentence: Sentence, mwe: Mwe) -> str | None:
        """The headword, if the corpus has this expression."""
        forms = [sentence.forms[i] for i in mwe.words]
        return self.entries.get(key_of_use(forms, mwe.category, self.language))

    def morphology(self) -> Morphology:
        """For a model that has no dictionary: the verbs are those that its corpus shows."""
        verbs = (lemma for lemma, chance in self.verbs.items() if chance > _LIKELY_VERB)
        return Morphology(language=self.language, verbs=frozenset(verbs))

    def from_format_1(self, splitter: Splitter, *, all_verbal: bool) -> Headwords:
        """That format filed every expression under its sorted lemmas; its spelling tells more."""
        entries = {}
        for lemmas, headword in self.entries.items():
            forms = splitter.sentence(headword).forms
            edges = [*forms[:1], *(forms[-1:] if self.verb_last else ())]
            if all_verbal or any(self._is_cited_verb(form) for form in edges):
                entries[use_key(lemmas.split(" "), verbal=True)] = headword
            if not all_verbal:
                entries[key_of_use(forms, "", self.language)] = headword
        return replace(self, entries=entries)

    def _is_cited_verb(self, form: str) -> bool:
        is_lemma = lemma_key(form, self.language) == form.casefold()
        return is_lemma and self._verb_chance(form) > _LIKELY_VERB

    def _verb_chance(self, form: str) -> float:
        lemma = lemma_key(form, self.language)
        return self.verbs.get(lemma, self.verbs.get(ending(lemma), 0.0))

    def use(self, sentence: Sentence, mwe: Mwe, morphology: Morphology) -> Use:
        forms, verb = tuple([sentence.forms[i] for i in mwe.words]), -1
        if is_verbal(mwe.category):
            tags = sentence.column("UPOS")
            chances = [
                self._verb_chance(form)
                + 2 * bool(tags and tags[i] == "VERB")
                + _VERBHOOD.get(morphology.class_of(form), 0) * bool(morphology.classes)
                for i, form in zip(mwe.words, forms, strict=True)
            ]
            verb = chances.index(max(chances))
        lemmas = tuple(sentence.lemmas(mwe.words)) if sentence.column("LEMMA") else None
        return Use(forms, mwe.category, verb, lemmas, mwe.gap > 0)

    def spell(
        self,
        use: Use,
        splitter: Splitter,
        morphology: Morphology,
        *,
        keep_order: bool = False,
        keep_capitals: bool = False,
    ) -> str:
        if use.category == NAME:
            return splitter.join(use.forms)
        words = [self._word(use, i, keep_capitals) for i in range(len(use.forms))]
        if use.verb < 0 or (len(words) == 1 and "'" in words[0]):
            return splitter.join(words)
        own = morphology.profile
        series = {*next(iter(own.reflexives.values()), ())} if own.reflexive_headword else set()
        before, after = (
            [word for word in side if series.isdisjoint(morphology.parts(word))]
            for side in (words[: use.verb], words[use.verb + 1 :])
        )
        verb = self._lemma(use, morphology)
        has_reflexive = len(before) + len(after) + 1 < len(words) or use.kind == "IRV"
        if use.kind == "IRV" and len(words) == 2 and self.reflexives and not series:
            before, after = ([*map(self._usual_reflexive, side)] for side in (before, after))
        if self._is_particle(before + after, use, own):
            before, verb, after = [], "".join([*before, *after, verb]), []
        elif use.kind == "VID" and before and before[0] in own.impersonal_subjects:
            verb = words[use.verb]
        elif not keep_order and not own.listed_as_written:
            before, after = self._in_order(before, after, use, own)
        if not (has_reflexive and series):
            return splitter.join([*before, verb, *after])
        subject = [word for word in before[:1] if word in own.impersonal_subjects]
        head = splitter.join([*before[len(subject) :], verb])
        reflexive = _with_reflexive(head, own.reflexive_headword)
        return " ".join([*subject, reflexive, splitter.join(after)]).strip()

    def _usual_reflexive(self, word: str) -> str:
        return word if word in self.reflexives else self.reflexives[0]

    def _is_particle(self, rest: Sequence[str], use: Use, own: Profile) -> bool:
        """Whether the one word beside the verb is listed on it."""
        is_listed = len(rest) == 1 and own.separable and rest[0] in own.particles
        return is_listed or (len(rest) == 1 and use.kind == "VPC" and self.joined_particles)

    def _in_order(
        self, before: list[str], after: list[str], use: Use, own: Profile
    ) -> tuple[list[str], list[str]]:
        """The words that are listed before the verb, and those after it."""
        if own.verb_last or (use.kind in self.verb_last and not own.reflexive_headword):
            return before + after, []
        # What stands right before an idiom's verb is its subject, not a moved object.
        if not after and (use.apart or use.kind != "VID"):
            return [], before
        return before, after

    def _word(self, use: Use, index: int, keep_capitals: bool) -> str:
        form = use.forms[index]
        word = fold(form, self.language)
        listed = lemmatizer(self.language)(word) or word
        lemma = fold(use.lemmas[index] if use.lemmas else listed, self.language)
        # A lemma that differs in more than its ending is often that of another word.
        is_noun = index != use.verb and use.kind == "LVC"
        if is_noun and self.plain_nouns and 3 < len(lemma) <= len(word):
            word = lemma if word.startswith(lemma[:-1]) else word
        has_capital = form.istitle() if keep_capitals else listed[:1].isupper() and len(word) > 3
        return word.capitalize() if has_capital and index != use.verb else word

    def _lemma(self, use: Use, morphology: Morphology) -> str:
        """The verb's lemma or, rather than a word that the language lacks, its form."""
        if use.lemmas:
            return fold(use.lemmas[use.verb], self.language)
        word = fold(use.forms[use.verb], self.language)
        stem = next(iter(morphology.parts(word)), word) if "-" in word else word
        lemmas = morphology.analyse(stem).lemmas
        if verbs := [lemma for lemma in lemmas if morphology.is_verb(lemma)]:
            return stem if stem in verbs else max(verbs, key=lambda v: v in self.verbs)
        return stem if morphology.classes else self._infinitive(lemmas[0] if lemmas else stem)

    def _infinitive(self, lemma: str) -> str:
        """Out of context, porte is a noun and sufrido an adjective; find the verb beside them."""
        if len(lemma) > 3 and not lemma.endswith(tuple(self.infinitives)):
            ends = range(len(lemma), max(len(lemma) - 4, 2), -1)
            verbs = [lemma[:end] + last for end in ends for last in self.infinitives]
            verbs.sort(key=lambda verb: verb not in self.verbs)
            return next((verb for verb in verbs if is_headword(verb, self.language)), lemma)
        return lemma


def _with_reflexive(verb: str, rules: Sequence[Sequence[str]]) -> str:
    spellings = (re.sub(pattern, replacement, verb, count=1) for pattern, replacement in rules)
    return next((spelling for spelling in spellings if spelling != verb), verb)
