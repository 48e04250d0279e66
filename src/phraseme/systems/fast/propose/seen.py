"""The expressions of the training corpus."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from phraseme.arrays import Arrays, Ints, nested, section
from phraseme.systems.fast.propose.index import Index

LONGEST = 20
"""An MWE of more words is not learnt."""


class Annotation(NamedTuple):
    """An MWE of the corpus, its words as hashes."""

    lemmas: tuple[int, ...]
    stems: tuple[int, ...]
    category: int


@dataclass(frozen=True, slots=True)
class SeenExpressions:
    lemmas: Index
    stems: Index
    categories: Ints
    """The usual category of each entry of ``lemmas``."""
    lemma_spans: Ints
    stem_spans: Ints
    """How many words each entry may stretch over: its own, and its category's widest gap."""

    @classmethod
    def learn(
        cls, annotations: Iterable[Annotation], frequencies: dict[int, int], gaps: Ints
    ) -> SeenExpressions:
        lemmas: dict[tuple[int, ...], tuple[tuple[int, ...], Counter[int]]] = {}
        stems: dict[tuple[int, ...], tuple[tuple[int, ...], int]] = {}
        for (by_lemma, by_stem, category), count in Counter(annotations).most_common():
            lemmas.setdefault(tuple(sorted(by_lemma)), (by_lemma, Counter()))[1][category] += count
            stems.setdefault(tuple(sorted(by_stem)), (by_stem, category))
        return cls(
            Index.build([entry for entry, _ in lemmas.values()], frequencies),
            Index.build([entry for entry, _ in stems.values()], frequencies),
            np.array([votes.most_common(1)[0][0] for _, votes in lemmas.values()], np.int64),
            np.array(
                [len(e) + max(gaps[c] for c in votes) for e, votes in lemmas.values()], np.int64
            ),
            np.array([len(entry) + gaps[category] for entry, category in stems.values()], np.int64),
        )

    def plus(self, other: SeenExpressions) -> SeenExpressions:
        """An expression that both have stays as it is here."""
        (lemmas, new), (stems, new_stems) = (
            self.lemmas.plus(other.lemmas),
            self.stems.plus(other.stems),
        )
        return SeenExpressions(
            lemmas,
            stems,
            np.concatenate([self.categories, other.categories[new]]),
            np.concatenate([self.lemma_spans, other.lemma_spans[new]]),
            np.concatenate([self.stem_spans, other.stem_spans[new_stems]]),
        )

    def arrays(self) -> dict[str, Any]:
        indexes = nested("lemmas", self.lemmas.arrays()) | nested("stems", self.stems.arrays())
        spans = {"lemma_spans": self.lemma_spans, "stem_spans": self.stem_spans}
        return indexes | {"categories": self.categories} | spans

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> SeenExpressions:
        lemmas, stems = (Index.from_arrays(section(name, arrays)) for name in ("lemmas", "stems"))
        return cls(lemmas, stems, arrays["categories"], arrays["lemma_spans"], arrays["stem_spans"])
