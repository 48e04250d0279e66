"""What each training corpus marks. Outside that, a set with no mark is unjudged, not a negative."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import accumulate

import numpy as np

from phraseme.arrays import Flags, Ints
from phraseme.categories import GROUPS, is_of_kind, is_verbal
from phraseme.corpus import Sentence, Table
from phraseme.errors import InputError
from phraseme.text.lemmas import fold, lemma_key

EVERYTHING = ("everything",)
TARGET = ("target",)
"""Each sentence is judged for one expression only."""

_NON_VERBAL_SHARE = 0.2
"""Of a corpus's MWEs, from which it is taken to mark all kinds."""
_TELLING_MWES = 10
"""Fewer may all be verbal by chance."""
_USUAL_TAG_SHARE = 0.1
_VERBAL_GAP = 3


@dataclass(frozen=True, slots=True)
class Scope:
    """The annotators of a sentence have judged a set of words if all are members and one is a cue.

    Where only verbal MWEs are marked, the cues are the verbs.
    """

    kinds: tuple[str, ...]
    cues: Flags
    members: Flags

    def marks(self, category: str) -> bool:
        """A target may be of any category."""
        return self.kinds == TARGET or _covers(self.kinds, category)


@dataclass(frozen=True, slots=True, kw_only=True)
class TrainingSentence(Sentence):
    corpus: int
    """Which of the language's corpora it is from."""
    scope: Scope | None
    """None if everything is marked."""


def scope_of(sentence: Sentence) -> Scope | None:
    return sentence.scope if isinstance(sentence, TrainingSentence) else None


def corpus_of(sentence: Sentence) -> int | str:
    return sentence.corpus if isinstance(sentence, TrainingSentence) else sentence.origin[0]


@dataclass(frozen=True, slots=True)
class Judged:
    """The scopes of several sentences, by position."""

    cues: Flags
    members: Flags

    @classmethod
    def of(cls, sentences: Sequence[Sentence], starts: Iterable[int] | None = None) -> Judged:
        """Without ``starts``, the sentences are laid end to end."""
        at = list(
            accumulate((len(s.forms) for s in sentences), initial=0) if starts is None else starts
        )
        placed = list(zip(sentences, at, strict=False))
        length = max((start + len(sentence.forms) for sentence, start in placed), default=0)
        # One more position answers for the padding, -1.
        cues, members = np.ones((2, length + 1), np.bool_)
        cues[-1] = False
        for sentence, start in placed:
            if scope := scope_of(sentence):
                own = slice(start, start + len(sentence.forms))
                cues[own], members[own] = scope.cues, scope.members
        return cls(cues, members)

    def __call__(self, sets: Ints) -> Flags:
        return np.asarray(self.cues[sets].any(1) & self.members[sets].all(1))


def settle_kinds(
    corpora: Sequence[Sequence[Sentence]],
    stated: Sequence[tuple[str, ...]],
    categories: Iterable[str],
    inherited: Mapping[str, int],
) -> list[tuple[str, ...]]:
    """What each corpus of a language marks, where the user has not said.

    ``categories`` are those of all languages, and ``inherited`` counts a base model's. What no
    corpus at all marks is no MWE to the model: with no negatives, it would be found at random.
    """
    counts = [Counter(m.category for s in corpus for m in s.mwes) for corpus in corpora]
    broad = any(
        sum(n for name, n in own.items() if not is_verbal(name))
        > _NON_VERBAL_SHARE * sum(own.values())
        for own in [*counts, inherited]
    )
    settled = []
    for corpus, own, kinds in zip(corpora, counts, stated, strict=True):
        if not kinds and corpus and all(map(_target_ids, corpus)):
            kinds = TARGET
        elif not kinds and broad and own.total() >= _TELLING_MWES and all(map(is_verbal, own)):
            kinds = ("verbal",)
        if kinds != TARGET and all(_covers(kinds, name) for name in {*categories, *inherited}):
            kinds = EVERYTHING
        settled.append(kinds or EVERYTHING)
    return settled


def scoped(
    corpora: Sequence[Sequence[Sentence]], kinds: Sequence[tuple[str, ...]], language: str
) -> list[Sentence]:
    """A language's corpora end to end, each sentence with its scope."""
    names = [field.name for field in fields(Sentence)]
    everyone = [sentence for corpus in corpora for sentence in corpus]
    sentences: list[Sentence] = []
    for number, (corpus, own) in enumerate(zip(corpora, kinds, strict=True)):
        scopes: Iterable[Scope | None] = [None] * len(corpus)
        if own == TARGET:
            scopes = map(_target_scope, corpus)
        elif own != EVERYTHING:
            scopes = map(_Guesser(corpus, everyone, own, language), corpus)
        sentences += [
            TrainingSentence(*(getattr(s, name) for name in names), corpus=number, scope=scope)
            for s, scope in zip(corpus, scopes, strict=True)
        ]
    return sentences


def _covers(kinds: Iterable[str], category: str) -> bool:
    return any(is_of_kind(category, kind) for kind in kinds)


def _target_ids(sentence: Sentence) -> str | None:
    return sentence.source.comment("target_ids") if isinstance(sentence.source, Table) else None


def _target_scope(sentence: Sentence) -> Scope:
    target = np.zeros(len(sentence.forms), np.bool_)
    target[[word for mwe in sentence.mwes for word in mwe.words]] = True
    for cell in (_target_ids(sentence) or "").replace(",", " ").split():
        if not (cell.isdecimal() and 0 < int(cell) <= len(target)):
            raise InputError.at(*sentence.origin, f"target_ids has {cell!r}, which is no word's ID")
        target[int(cell) - 1] = True
    return Scope(TARGET, target, target)


class _Guesser:
    """Which words could have been in an MWE of some kinds, going by all of the language's data."""

    def __init__(
        self,
        corpus: Sequence[Sentence],
        everyone: Sequence[Sentence],
        kinds: tuple[str, ...],
        language: str,
    ) -> None:
        self._kinds, self._language = kinds, language
        tagged: Counter[tuple[str, str]] = Counter()
        for sentence in everyone:
            tagged.update(zip(sentence.forms, sentence.column("UPOS") or (), strict=False))
        self._usual_tags: dict[str, str] = {}
        for (form, tag), _ in tagged.most_common():
            self._usual_tags.setdefault(fold(form, language), tag)
        own, others = Counter(self._expressions(corpus)), Counter(self._expressions(everyone))
        self._verbal = all(is_verbal(category) for _, category in own)
        self._narrow = not any(kind.lower().replace("-", "") in GROUPS for kind in kinds)
        self._lemmas = {lemma for lemmas, _ in own for lemma in lemmas}
        tags = Counter(self._tags(s)[word] for s in corpus for mwe in s.mwes for word in mwe.words)
        self._mwe_tags = {t for t, n in tags.items() if t and n >= _USUAL_TAG_SHARE * tags.total()}
        self._verbal_lead: Counter[str] = Counter()
        self._foreign: dict[str, set[tuple[tuple[str, ...], int]]] = defaultdict(set)
        marked = {lemmas for lemmas, _ in own}
        for (lemmas, category), count in others.items():
            self._verbal_lead.update(
                dict.fromkeys(lemmas, count if is_verbal(category) else -count)
            )
            if lemmas not in marked and not _covers(kinds, category):
                self._foreign[lemmas[0]].add((lemmas, _VERBAL_GAP * is_verbal(category)))

    def _expressions(self, corpus: Iterable[Sentence]) -> Iterator[tuple[tuple[str, ...], str]]:
        for sentence in corpus:
            for mwe in sentence.mwes:
                forms = (sentence.forms[word] for word in mwe.words)
                yield tuple(lemma_key(form, self._language) for form in forms), mwe.category

    def _tags(self, sentence: Sentence) -> Sequence[str]:
        """The file's own, or else each word's usual one in the other files; empty if unknown."""
        usual, language = self._usual_tags.get, self._language
        return sentence.column("UPOS") or [
            usual(fold(form, language)) or usual(lemma_key(form, language), "")
            for form in sentence.forms
        ]

    def __call__(self, sentence: Sentence) -> Scope:
        lemmas = [lemma_key(form, self._language) for form in sentence.forms]
        words = list(zip(lemmas, self._tags(sentence), strict=True))
        cues, members = np.ones((2, len(words)), np.bool_)
        if self._verbal:
            cues[:] = [tag == "VERB" if tag else self._verbal_lead[w] > 0 for w, tag in words]
        if self._narrow:
            members[:] = [w in self._lemmas or tag in self._mwe_tags for w, tag in words]
        # What another corpus marks, and this one would not have, may well be an MWE here too.
        for start, lemma in enumerate(lemmas):
            for expression, gap in self._foreign.get(lemma, ()):
                members[_occurrence(expression, lemmas, start, gap)] = False
        return Scope(self._kinds, cues, members)


def _occurrence(
    expression: Sequence[str], lemmas: Sequence[str], start: int, gap: int
) -> list[int]:
    """Its words from ``start`` on, in order and with at most ``gap`` others between; or none."""
    found: list[int] = []
    for place, lemma in enumerate(lemmas[start : start + len(expression) + gap], start):
        if lemma == expression[len(found)]:
            found.append(place)
            if len(found) == len(expression):
                return found
    return []
