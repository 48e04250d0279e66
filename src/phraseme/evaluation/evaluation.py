"""Scoring a prediction against a gold corpus."""

import math
import os
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from phraseme.corpus import REJECTED, Sentence
from phraseme.errors import InputError, UsageError
from phraseme.evaluation.measures import (
    CONTINUITY,
    NOVELTY,
    SIZE,
    VARIATION,
    Score,
    Seen,
    Tally,
    lemma_type,
    subsets_of,
)
from phraseme.evaluation.scope import Pair, leaving_out, unmarked_categories
from phraseme.files import StrPath
from phraseme.formats import read

Corpus = StrPath | Iterable[StrPath] | Iterable[Sentence]
"""A file, several files end to end, or sentences."""


class Diversity(NamedTuple):
    """PARSEME 2.0's measures over the correct predictions; a type is a multiset of gold lemmas."""

    richness: int
    entropy: float
    evenness: float

    @classmethod
    def of(cls, types: Counter[tuple[str, ...]]) -> Diversity:
        total = types.total()
        entropy = math.fsum(count / total * math.log(total / count) for count in types.values())
        return cls(len(types), entropy, entropy / math.log(len(types)) if len(types) > 1 else 0.0)


@dataclass(frozen=True, slots=True)
class Evaluation:
    mwe: Score
    token: Score
    categories: Mapping[str, tuple[Score, Score]]
    """The MWE-based and the token-based score of each category."""
    subsets: Mapping[str, Score]
    """MWE-based scores by continuity and size and, given ``seen``, by novelty and variation."""
    category_accuracy: float
    """The share of the correctly found MWEs that have the right category."""
    diversity: Diversity
    seen_files: tuple[str, ...]
    unmarked: tuple[str, ...] = ()
    """The predicted categories of a kind, such as names, that the gold corpus never marks."""
    marked_only: Evaluation | None = None
    """The same figures without those categories, if there are any."""

    def as_json(self) -> dict[str, Any]:
        return {
            "mwe": self.mwe.as_json(),
            "token": self.token.as_json(),
            "categories": {
                name: {"mwe": mwe.as_json(), "token": token.as_json()}
                for name, (mwe, token) in self.categories.items()
            },
            "subsets": {name: score.as_json() for name, score in self.subsets.items()},
            "category_accuracy": self.category_accuracy,
            "diversity": self.diversity._asdict(),
            "seen_files": list(self.seen_files),
            "unmarked": list(self.unmarked),
            "marked_only": self.marked_only and self.marked_only.as_json(),
        }


def paths_of(corpus: Corpus) -> list[StrPath]:
    """The files that a corpus names. An iterator is left unread, and so names none."""
    if isinstance(corpus, str | os.PathLike):
        return [corpus]
    items = corpus if isinstance(corpus, Collection) else ()
    return [item for item in items if isinstance(item, str | os.PathLike)]


def name_of(corpus: Corpus) -> str:
    return " + ".join(map(str, paths_of(corpus))) or "<sentences>"


def several(corpora: Corpus | Iterable[Corpus]) -> list[Corpus]:
    """One corpus or many, as a list."""
    if isinstance(corpora, str | os.PathLike):
        return [corpora]
    items: list[Any] = list(corpora)
    return [items] if items and isinstance(items[0], Sentence) else items


def _sentences(corpus: Corpus, encoding: str) -> Iterator[Sentence]:
    for item in [corpus] if isinstance(corpus, str | os.PathLike) else corpus:
        if isinstance(item, Sentence):
            yield item
        elif isinstance(item, str | os.PathLike):
            yield from read(item, encoding=encoding)
        else:
            raise UsageError(f"a corpus is made of paths or sentences, not {type(item).__name__}")


def annotated(
    corpus: Corpus, role: str, *, encoding: str = "utf-8", keep_rejected: bool = False
) -> Iterator[Sentence]:
    """The sentences of a corpus, refusing any that nobody has annotated."""
    for sentence in _sentences(corpus, encoding):
        if not sentence.annotated:
            cause = f"no MWE annotation (a blind file, or raw text), so it cannot serve as {role}"
            raise InputError.at(*sentence.origin, cause)
        if not keep_rejected and any(mwe.category == REJECTED for mwe in sentence.mwes):
            sentence = replace(
                sentence, mwes=tuple(mwe for mwe in sentence.mwes if mwe.category != REJECTED)
            )
        yield sentence


def aligned(
    gold: Corpus, predicted: Corpus, *, encoding: str = "utf-8", keep_rejected: bool = False
) -> Iterator[Pair]:
    """Pair the sentences, refusing at the first difference in their words.

    A predicted sentence that has no lemmas takes the gold sentence's.
    """
    load = partial(annotated, encoding=encoding, keep_rejected=keep_rejected)
    for theirs, ours in zip_longest(load(gold, "gold"), load(predicted, "a prediction")):
        if theirs is None or ours is None:
            shorter = name_of(gold if theirs is None else predicted)
            name, line = (theirs or ours).origin
            raise InputError.at(name, line, f"{shorter} ends before this sentence")
        if tuple(theirs.forms) != tuple(ours.forms):
            _refuse_other_words(theirs, ours)
        if ours.mwes and ours.column("LEMMA") is None:
            ours = replace(ours, source=theirs.source)
        yield theirs, ours


def _refuse_other_words(gold: Sentence, predicted: Sentence) -> None:
    nfc = partial(unicodedata.normalize, "NFC")
    pairs = zip_longest(map(nfc, gold.forms), map(nfc, predicted.forms))
    for number, (theirs, ours) in enumerate(pairs, 1):
        if theirs != ours:
            said = ["missing" if form is None else repr(form) for form in (ours, theirs)]
            cause = f"word {number} is {said[0]} here and {said[1]} in the gold sentence"
            raise InputError.at(*predicted.origin, f"{cause} at {gold.origin[0]}:{gold.origin[1]}")


def read_seen(
    corpora: Sequence[Corpus], *, encoding: str = "utf-8", keep_rejected: bool = False
) -> Seen | None:
    load = partial(annotated, encoding=encoding, keep_rejected=keep_rejected)
    return Seen.of(s for c in corpora for s in load(c, "seen data")) if corpora else None


def evaluate(
    gold: Corpus,
    predicted: Corpus,
    seen: Corpus | Iterable[Corpus] = (),
    *,
    official: bool = False,
    encoding: str = "utf-8",
) -> Evaluation:
    """Every figure of the PARSEME scorer. ``seen`` names the training data, for the unseen scores.

    ``official`` keeps two quirks of that scorer: ``NotMWE`` marks count as MWEs, and in a corpus
    without lemmas every MWE is unseen.
    """
    corpora = several(seen)
    known = read_seen(corpora, encoding=encoding, keep_rejected=official)
    pairs = pairs_with_mwes(gold, predicted, encoding=encoding, keep_rejected=official)
    return evaluate_pairs(pairs, known, tuple(map(name_of, corpora)), official=official)


def pairs_with_mwes(
    gold: Corpus, predicted: Corpus, *, encoding: str = "utf-8", keep_rejected: bool = False
) -> list[Pair]:
    """The aligned sentences that count towards a score."""
    pairs = aligned(gold, predicted, encoding=encoding, keep_rejected=keep_rejected)
    kept = [(theirs, ours) for theirs, ours in pairs if theirs.mwes or ours.mwes]
    if not any(theirs.mwes for theirs, _ in kept):
        raise InputError(f"{name_of(gold)}: has no MWEs, so it cannot serve as gold")
    return kept


def evaluate_pairs(
    pairs: Sequence[Pair], seen: Seen | None, seen_files: tuple[str, ...], *, official: bool = False
) -> Evaluation:
    subsets = partial(subsets_of, seen=seen, official=official)
    tally, types = Tally(), Counter[tuple[str, ...]]()
    for theirs, ours in pairs:
        tally.add(theirs, ours, subsets)
        found = {mwe.words for mwe in ours.mwes}
        right = {mwe.words: mwe for mwe in theirs.mwes if mwe.words in found}
        types.update(lemma_type(theirs, mwe) for mwe in right.values())
    names = [*CONTINUITY, *SIZE, *((*NOVELTY, *VARIATION) if seen and seen.types else ())]
    unmarked = () if official else unmarked_categories(pairs)
    narrowed = evaluate_pairs(leaving_out(unmarked, pairs), seen, seen_files) if unmarked else None
    return Evaluation(
        mwe=tally.mwe,
        token=tally.token,
        categories=dict(sorted(tally.categories.items())),
        subsets={name: tally.subsets[name] for name in names},
        category_accuracy=tally.rightly_categorised / max(tally.mwe.correct, 1),
        diversity=Diversity.of(types),
        seen_files=seen_files,
        unmarked=unmarked,
        marked_only=narrowed,
    )
