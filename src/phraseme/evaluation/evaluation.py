"""Scoring a prediction against a gold corpus."""

import math
import os
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest
from typing import Any, NamedTuple

from phraseme.corpus import REJECTED, Sentence
from phraseme.errors import InputError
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
from phraseme.files import StrPath
from phraseme.formats import read

Corpus = StrPath | Iterable[Sentence]
"""A file, or sentences."""


class Diversity(NamedTuple):
    """PARSEME 2.0's measures over the correct predictions; a type is a multiset of gold lemmas."""

    richness: int
    entropy: float
    evenness: float

    @classmethod
    def of(cls, types: Counter[tuple[str, ...]]) -> "Diversity":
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
        }


def name_of(corpus: Corpus) -> str:
    return str(corpus) if isinstance(corpus, str | os.PathLike) else "<sentences>"


def several(corpora: Corpus | Iterable[Corpus]) -> list[Corpus]:
    """One corpus or many, as a list."""
    if isinstance(corpora, str | os.PathLike):
        return [corpora]
    items: list[Any] = list(corpora)
    return [items] if items and isinstance(items[0], Sentence) else items


def annotated(
    corpus: Corpus, role: str, *, encoding: str = "utf-8", keep_rejected: bool = False
) -> Iterator[Sentence]:
    """The sentences of a corpus, refusing any that nobody has annotated."""
    is_file = isinstance(corpus, str | os.PathLike)
    sentences: Iterable[Sentence] = read(corpus, encoding=encoding) if is_file else corpus  # type: ignore[arg-type,assignment]
    for sentence in sentences:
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
) -> Iterator[tuple[Sentence, Sentence]]:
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
    subsets = partial(subsets_of, seen=known, official=official)
    tally, types = Tally(), Counter[tuple[str, ...]]()
    for theirs, ours in aligned(gold, predicted, encoding=encoding, keep_rejected=official):
        if theirs.mwes or ours.mwes:
            tally.add(theirs, ours, subsets)
            found = {mwe.words for mwe in ours.mwes}
            right = {mwe.words: mwe for mwe in theirs.mwes if mwe.words in found}
            types.update(lemma_type(theirs, mwe) for mwe in right.values())
    if not tally.mwe.gold:
        raise InputError(f"{name_of(gold)}: has no MWEs, so it cannot serve as gold")
    names = [*CONTINUITY, *SIZE, *((*NOVELTY, *VARIATION) if known and known.types else ())]
    return Evaluation(
        mwe=tally.mwe,
        token=tally.token,
        categories=dict(sorted(tally.categories.items())),
        subsets={name: tally.subsets[name] for name in names},
        category_accuracy=tally.rightly_categorised / max(tally.mwe.correct, 1),
        diversity=Diversity.of(types),
        seen_files=tuple(map(name_of, corpora)),
    )
