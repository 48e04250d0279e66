"""From sentences to a lexicon. Memory follows the number of expressions, not of sentences."""

import os
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, Protocol

import regex

from phraseme.categories import NAME, is_verbal
from phraseme.corpus import REJECTED, Mwe, Passage, Sentence
from phraseme.errors import InputError
from phraseme.files import StrPath
from phraseme.formats import Source
from phraseme.lexicon.association import WordCounts, bucket
from phraseme.lexicon.corrections import checksum
from phraseme.lexicon.entries import Entry, identity
from phraseme.lexicon.writing import Expression, lexicon_format, write_lexicon
from phraseme.text.words import Splitter
from phraseme.views.segments import gapped_text, runs

__all__ = ["Expression", "Extraction", "extract", "lexicon_format", "write_lexicon"]

_MOST_VARIANTS = 50
_EXAMPLES = 3
_EXAMPLE_REACH = 200
_HELD_FORMS = 50_000
_LETTERS = regex.compile(r"[\p{L}\p{M}\p{N}]+")


class Options(Protocol):
    @property
    def lexicon(self) -> Sequence[Entry]: ...


class Finder(Hashable, Protocol):
    """What extraction needs of a tagger."""

    @property
    def splitter(self) -> Splitter: ...

    @property
    def options(self) -> Options: ...

    def stream(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]: ...

    def describe(self, sentence: Sentence) -> Sentence: ...


@dataclass(slots=True)
class _Uses:
    headwords: Counter[str] = field(default_factory=Counter)
    senses: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Category and meaning."""
    variants: Counter[str] = field(default_factory=Counter)
    buckets: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each variant's words, as `WordCounts` knows them."""
    scored: int = 0
    score_sum: int = 0
    """In ten-thousandths, so that the order of adding does not matter."""
    known: bool | None = None
    """Whether a corpus or a dictionary has it; None where no model has said."""
    vouched: bool = False
    """Whether an annotator or the user's list stands behind it, and not a model alone."""
    examples: dict[str, str] = field(default_factory=dict)
    """From the marked text to its place."""

    def absorb(self, other: _Uses) -> None:
        self.headwords.update(other.headwords)
        self.senses.update(other.senses)
        for variant, count in other.variants.items():
            if variant in self.variants or len(self.variants) < _MOST_VARIANTS:
                self.variants[variant] += count
                self.buckets.setdefault(variant, other.buckets[variant])
        self.scored += other.scored
        self.score_sum += other.score_sum
        self.known = self.known if other.known is None else self.known or other.known
        self.vouched |= other.vouched
        for text, place in other.examples.items():
            if len(self.examples) < _EXAMPLES:
                self.examples.setdefault(text, place)

    @property
    def headword(self) -> str:
        return self.headwords.most_common(1)[0][0]

    def expression(self, words: WordCounts) -> Expression:
        count = self.headwords.total()
        senses = [sense for sense, _ in self.senses.most_common()]
        category, meaning = senses[0][0], next((gloss for _, gloss in senses if gloss), "")
        variants = {tuple(sorted(buckets)) for buckets in self.buckets.values()}
        return Expression(
            lemma=self.headword,
            category=category,
            count=count,
            variants=[variant for variant, _ in self.variants.most_common()],
            mean_score=round(self.score_sum / self.scored / 10_000, 4) if self.scored else None,
            new=None if self.known is None else not self.known,
            examples=[f"{place}: {text}" for text, place in self.examples.items()],
            meaning=meaning or None,
            association=round(words.association(count, variants), 2),
            checksum=None if self.vouched else checksum(self.headword, category, meaning),
        )


@dataclass(slots=True)
class Extraction:
    """A running count of expressions and of all words."""

    uses: dict[tuple[str, ...], _Uses] = field(default_factory=dict)
    words: WordCounts = field(default_factory=WordCounts)

    def add(self, sentences: Iterable[Sentence], tagger: Finder | None) -> None:
        """Count the MWEs of annotated sentences, and those that the tagger finds in the others."""
        own = _own_expressions(tagger) if tagger else frozenset()
        forms: Counter[str] = Counter()
        for sentence in map(Sentence.without_markup, _with_mwes(sentences, tagger)):
            forms.update(sentence.forms)
            if len(forms) > _HELD_FORMS:
                self.words.add(forms)
                forms.clear()
            if mwes := [mwe for mwe in sentence.mwes if mwe.category != REJECTED]:
                passage = sentence.passage
                for mwe in mwes:
                    self._count(sentence, passage, mwe, own)
        self.words.add(forms)

    def _count(self, sentence: Sentence, passage: Passage, mwe: Mwe, own: frozenset[str]) -> None:
        variant = gapped_text(passage, mwe).lower()
        headword = variant if _loses_a_word(mwe) else mwe.lemma
        key: tuple[str, ...] = (identity(headword),)
        use = _Uses(
            Counter([headword]),
            Counter([(mwe.category, mwe.meaning or "")]),
            Counter([variant]),
            {variant: tuple([bucket(sentence.forms[i]) for i in mwe.words])},
            mwe.score is not None,
            round(10_000 * (mwe.score or 0)),
            mwe.listed or mwe.seen,
            mwe.score is None or key[0] in own,
        )
        # With no model to name it, a verbal MWE is its lemmas in the sentence's order, which the
        # passive turns round. Such uses are gathered first, and named by their most frequent order.
        if mwe.seen is None and is_verbal(mwe.category):
            key = (mwe.category, *sorted(key[0].split()))
        uses = self.uses.setdefault(key, _Uses())
        if len(uses.examples) < _EXAMPLES:
            use.examples = {_marked(passage, mwe): sentence.place}
        uses.absorb(use)

    def merge(self, other: Extraction) -> None:
        self.words.merge(other.words)
        for key, uses in other.uses.items():
            self.uses.setdefault(key, _Uses()).absorb(uses)

    def expressions(self) -> list[Expression]:
        """New expressions but names first, by association; then all others, by frequency."""
        named: dict[str, _Uses] = {}
        for uses in self.uses.values():
            named.setdefault(identity(uses.headword), _Uses()).absorb(uses)

        def rank(found: Expression) -> tuple[bool, float, str]:
            is_news = found.new and found.category != NAME
            return not is_news, -((found.association or 0) if is_news else found.count), found.lemma

        return sorted((uses.expression(self.words) for uses in named.values()), key=rank)


@lru_cache(maxsize=1)
def _own_expressions(tagger: Finder) -> frozenset[str]:
    return frozenset(identity(entry.expression) for entry in tagger.options.lexicon)


def _with_mwes(sentences: Iterable[Sentence], tagger: Finder | None) -> Iterator[Sentence]:
    for is_annotated, group in groupby(sentences, lambda sentence: sentence.annotated):
        for sentence in tagger.stream(group) if tagger and not is_annotated else group:
            if not sentence.annotated:
                cause = "no MWE annotation to extract; give --lang or --model to find MWEs"
                raise InputError.at(*sentence.origin, cause)
            is_bare = any(mwe.score is None for mwe in sentence.mwes)
            yield tagger.describe(sentence) if tagger and is_bare else sentence


def _loses_a_word(mwe: Mwe) -> bool:
    """Whether one token holds several words, as *geht's* does, and the headword only one of them.

    As an entry, *gehen* would match every use of that verb.
    """
    return len(mwe.words) == 1 and mwe.lemma.isalpha() and len(_LETTERS.findall(mwe.text)) > 1


def _marked(passage: Passage, mwe: Mwe) -> str:
    """The text around an MWE, with its words in brackets: ``She [gave] it [up].``"""
    text = passage.text
    edges = [offset - passage.start for run in runs(mwe) for offset in run]
    start, end = max(0, edges[0] - _EXAMPLE_REACH), edges[-1] + _EXAMPLE_REACH
    parts = ["…" * (start > 0)]
    for index, edge in enumerate(edges):
        parts += text[start:edge], "[]"[index % 2]
        start = edge
    return " ".join("".join([*parts, text[start:end], "…" * (end < len(text))]).split())


def extract(
    sentences: StrPath | Iterable[Sentence | StrPath | None], tagger: Finder | None = None
) -> list[Expression]:
    """The expressions of a file, or of several files, texts or sentences.

    A tagger finds those of whatever is not annotated. Strings in a list are texts if there is a
    tagger, unless the first names a file.
    """
    extraction = Extraction()
    extraction.add(_sentences_of(sentences, tagger), tagger)
    return extraction.expressions()


def _sentences_of(given: Any, tagger: Finder | None) -> Iterator[Sentence]:
    splitter = tagger.splitter if tagger else Splitter()
    is_one = isinstance(given, str | os.PathLike | Sentence)
    items = iter([given] if is_one else given)
    first = list(islice(items, 1))
    are_paths = is_one or tagger is None or any(map(_names_a_file, first))
    for number, item in enumerate(chain(first, items), 1):
        if isinstance(item, Sentence):
            yield item
        elif isinstance(item, str) and not are_paths:
            for sentence in Source(stated_format="text", content=item).sentences(splitter):
                yield replace(sentence, origin=(f"<text {number}>", sentence.origin[1]))
        elif isinstance(item, str | os.PathLike):
            yield from Source(item).sentences(splitter)
        # Anything else is a table's missing cell or a number, and has no words.
        elif isinstance(item, Iterable):
            raise TypeError(f"expected texts, paths or sentences, not {type(item).__name__}")


def _names_a_file(item: object) -> bool:
    # `os.path.isfile` takes a text that is too long for a name, where `Path.is_file` raises.
    return isinstance(item, str) and bool(Path(item).suffix) and os.path.isfile(item)  # noqa: PTH113
