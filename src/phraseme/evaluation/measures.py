"""The figures of the PARSEME scorer, counted sentence by sentence."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from phraseme.corpus import Mwe, Sentence, Table

CONTINUITY = ("continuous", "discontinuous")
SIZE = ("multi-token", "single-token")
NOVELTY = ("seen", "unseen")
VARIATION = ("variant", "identical")


class Score(NamedTuple):
    correct: int = 0
    predicted: int = 0
    gold: int = 0

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.gold if self.gold else 0.0

    @property
    def f(self) -> float:
        return f_score(self.precision, self.recall)

    def plus(self, other: Score) -> Score:
        return Score(self[0] + other[0], self[1] + other[1], self[2] + other[2])

    def as_json(self) -> dict[str, float]:
        return {"precision": self.precision, "recall": self.recall, "f": self.f, **self._asdict()}


def f_score(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def mwe_based(gold: Iterable[Mwe], predicted: Iterable[Mwe]) -> Score:
    ours, theirs = {mwe.words for mwe in predicted}, {mwe.words for mwe in gold}
    return Score(len(ours & theirs), len(ours), len(theirs))


def token_based(gold: Iterable[Mwe], predicted: Iterable[Mwe]) -> Score:
    """Shared words under the best one-to-one pairing of gold with predicted MWEs."""
    ours, theirs = {frozenset(m.words) for m in predicted}, {frozenset(m.words) for m in gold}
    overlaps = [[len(a & b) for b in theirs] for a in ours]
    best = [(max(row), row.index(max(row))) for row in overlaps if any(row)]
    if len({rival for _, rival in best}) == len(best):
        correct = sum(overlap for overlap, _ in best)
    else:
        # Rarely needed, and a third of a second to import.
        from scipy.optimize import linear_sum_assignment

        pairs = zip(*linear_sum_assignment(overlaps, maximize=True), strict=True)
        correct = sum(overlaps[row][column] for row, column in pairs)
    return Score(correct, sum(map(len, ours)), sum(map(len, theirs)))


def lemma_type(sentence: Sentence, mwe: Mwe) -> tuple[str, ...]:
    """The multiset of an MWE's lemmas, which is what makes two MWEs the same expression."""
    return tuple(sorted(sentence.lemmas(mwe.words)))


def _stretch(sentence: Sentence, mwe: Mwe) -> tuple[str, ...]:
    return tuple(sentence.forms[mwe.words[0] : mwe.words[-1] + 1])


@dataclass(frozen=True, slots=True)
class Seen:
    """The expressions of the training files, by lemmas and as written."""

    types: frozenset[tuple[str, ...]]
    stretches: frozenset[tuple[str, ...]]

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> Seen:
        pairs = [(lemma_type(s, mwe), _stretch(s, mwe)) for s in sentences for mwe in s.mwes]
        return cls(frozenset(t for t, _ in pairs), frozenset(s for _, s in pairs))


def _has_gap(sentence: Sentence, mwe: Mwe) -> bool:
    """The official scorer gives empty nodes a position, so one between two members is a gap."""
    others = sentence.source.others if isinstance(sentence.source, Table) else ()
    return mwe.gap > 0 or any(
        mwe.words[0] < before <= mwe.words[-1] and not isinstance(row, str) and "." in row["ID"]
        for before, row in others
    )


def subsets_of(sentence: Sentence, mwe: Mwe, seen: Seen | None, *, official: bool) -> list[str]:
    """The subsets that an MWE belongs to.

    Where a lemma is missing, the official scorer takes ``_`` for it, here but not in the training
    files, so that nothing counts as seen. Unless ``official``, the form stands in on both sides.
    """
    names = [CONTINUITY[_has_gap(sentence, mwe)], SIZE[len(mwe.words) == 1]]
    if seen is not None:
        expression = lemma_type(sentence, mwe)
        if official:
            lemmas = sentence.column("LEMMA") or ["_"] * len(sentence.forms)
            expression = tuple(sorted(lemmas[i] for i in mwe.words))
        if expression in seen.types:
            names += ["seen", VARIATION[_stretch(sentence, mwe) in seen.stretches]]
        else:
            names.append("unseen")
    return names


@dataclass(slots=True)
class Tally:
    """Running sums of every figure."""

    mwe: Score = field(default_factory=Score)
    token: Score = field(default_factory=Score)
    categories: dict[str, tuple[Score, Score]] = field(default_factory=dict)
    """MWE-based and token-based."""
    subsets: dict[str, Score] = field(default_factory=lambda: defaultdict(Score))
    rightly_categorised: int = 0

    def add(
        self, gold: Sentence, predicted: Sentence, subsets: Callable[[Sentence, Mwe], list[str]]
    ) -> None:
        self.mwe = self.mwe.plus(mwe_based(gold.mwes, predicted.mwes))
        self.token = self.token.plus(token_based(gold.mwes, predicted.mwes))
        right: set[tuple[int, ...]] = set()
        for name, sides in _group(gold, predicted, lambda _, mwe: [mwe.category]).items():
            mwe, token = self.categories.get(name, (Score(), Score()))
            self.categories[name] = mwe.plus(mwe_based(*sides)), token.plus(token_based(*sides))
            right |= {m.words for m in sides[0]} & {m.words for m in sides[1]}
        self.rightly_categorised += len(right)
        for name, sides in _group(gold, predicted, subsets).items():
            self.subsets[name] = self.subsets[name].plus(mwe_based(*sides))


def _group(
    gold: Sentence, predicted: Sentence, names: Callable[[Sentence, Mwe], Sequence[str]]
) -> dict[str, tuple[list[Mwe], list[Mwe]]]:
    groups: dict[str, tuple[list[Mwe], list[Mwe]]] = defaultdict(lambda: ([], []))
    for side, sentence in enumerate((gold, predicted)):
        for mwe in sentence.mwes:
            for name in names(sentence, mwe):
                groups[name][side].append(mwe)
    return groups
