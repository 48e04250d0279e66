"""The form in which a dictionary lists an MWE. `headwords.learning` finds a language's habits.

Only the MWE's own words appear. The verb takes its lemma and its usual place; the other words keep
their form, except for a light verb's noun where such nouns are mostly uninflected.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from phraseme.categories import NAME, in_edition, is_verbal
from phraseme.corpus import Mwe, Sentence
from phraseme.text.lemmas import fold, is_headword, lemma_key, lemmatizer
from phraseme.text.words import Splitter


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


def expression_key(forms: Sequence[str], language: str) -> str:
    return " ".join(sorted([lemma_key(form, language) for form in forms]))


@dataclass(frozen=True, slots=True, kw_only=True)
class Headwords:
    language: str
    entries: Mapping[str, str]
    """From the sorted lemmas of each expression of the corpus to its dictionary form."""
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

    def describe(self, sentence: Sentence, mwe: Mwe, splitter: Splitter) -> Mwe:
        """Add the dictionary form, unless a list has given one, and whether training had it."""
        known = self.entries.get(
            expression_key([sentence.forms[i] for i in mwe.words], self.language)
        )
        lemma = mwe.lemma or known or self.spell(self.use(sentence, mwe), splitter)
        return Mwe(mwe.words, mwe.category, lemma, mwe.score, known is not None)

    def has_verb(self, words: Sequence[str]) -> bool:
        """Whether a listed expression seems to have a verb where this language lists it."""
        edges = (words[0], words[-1]) if self.verb_last else (words[0],)
        return any(self._verb_chance(word) > 0.4 for word in edges)

    def _verb_chance(self, form: str) -> float:
        lemma = lemma_key(form, self.language)
        return self.verbs.get(lemma, self.verbs.get(ending(lemma), 0.0))

    def use(self, sentence: Sentence, mwe: Mwe) -> Use:
        forms, verb = tuple([sentence.forms[i] for i in mwe.words]), -1
        if is_verbal(mwe.category):
            tags = sentence.column("UPOS")
            chances = [
                self._verb_chance(sentence.forms[i]) + bool(tags and tags[i] == "VERB")
                for i in mwe.words
            ]
            verb = chances.index(max(chances))
        lemmas = tuple(sentence.lemmas(mwe.words)) if sentence.column("LEMMA") else None
        return Use(forms, mwe.category, verb, lemmas, mwe.gap > 0)

    def spell(
        self, use: Use, splitter: Splitter, *, keep_order: bool = False, keep_capitals: bool = False
    ) -> str:
        if use.category == NAME:
            return splitter.join(use.forms)
        kind, verb = use.kind, use.verb
        words = [self._word(use, kind, i, keep_capitals) for i in range(len(use.forms))]
        if verb >= 0 and len(words) == 2 and kind == "VPC" and self.joined_particles:
            return words[1 - verb] + words[verb]
        if verb >= 0 and not keep_order:
            if kind in self.verb_last:
                words.append(words.pop(verb))
            # What stands right before an idiom's verb is its subject, not a moved object.
            elif verb == len(words) - 1 and (use.apart or kind != "VID"):
                words.insert(0, words.pop(verb))
        return splitter.join(words)

    def _word(self, use: Use, kind: str, index: int, keep_capitals: bool) -> str:
        form = use.forms[index]
        word = fold(form, self.language)
        listed = lemmatizer(self.language)(word) or word
        lemma = fold(use.lemmas[index] if use.lemmas else listed, self.language)
        if index == use.verb:
            return lemma if use.lemmas else self._infinitive(lemma)
        if (
            kind == "IRV"
            and len(use.forms) == 2
            and self.reflexives
            and word not in self.reflexives
        ):
            return self.reflexives[0]
        # A lemma that differs in more than its ending is often that of another word.
        if kind == "LVC" and self.plain_nouns and 3 < len(lemma) <= len(word):
            word = lemma if word.startswith(lemma[:-1]) else word
        is_noun = listed[:1].isupper() and len(word) > 3
        return word.capitalize() if (form.istitle() if keep_capitals else is_noun) else word

    def _infinitive(self, lemma: str) -> str:
        """Out of context, porte is a noun and sufrido an adjective; find the verb beside them."""
        if len(lemma) > 3 and not lemma.endswith(tuple(self.infinitives)):
            ends = range(len(lemma), max(len(lemma) - 4, 2), -1)
            verbs = [lemma[:end] + last for end in ends for last in self.infinitives]
            verbs.sort(key=lambda verb: verb not in self.verbs)
            return next((verb for verb in verbs if is_headword(verb, self.language)), lemma)
        return lemma
