"""What `fast` has learnt of one language, and how a batch of sentences reaches its scorers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from phraseme.arrays import Arrays, nested, section
from phraseme.corpus import Sentence
from phraseme.decoding import Candidates
from phraseme.systems.fast.features.vocabulary import Vocabulary
from phraseme.systems.fast.propose.listed import ListedExpressions
from phraseme.systems.fast.score.scorer import Scorer
from phraseme.systems.fast.wanted import Wanted

_BATCH_WORDS = 20_000


@dataclass(frozen=True, slots=True)
class Language:
    vocabulary: Vocabulary
    words_only: Scorer
    parsed: Scorer | None
    listed: ListedExpressions | None
    wanted: Wanted | None = None
    """The user's list, which is not saved."""

    def scorer_for(self, sentence: Sentence) -> Scorer:
        if self.parsed and has_columns(sentence, self.parsed.columns):
            return self.parsed
        return self.words_only

    def candidates(self, sentences: Sequence[Sentence], min_score: float | None) -> Candidates:
        offsets = np.cumsum([0, *(len(sentence.forms) for sentence in sentences)])
        parts = []
        for scorer, rows in self._batches(sentences):
            batch = [sentences[row] for row in rows]
            lists = self.listed, self.wanted
            parts.append(
                scorer.candidates(batch, offsets[rows], self.vocabulary, *lists, min_score)
            )
        return Candidates.concatenate(parts)

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Scorer, list[int]]]:
        """Rows that share a scorer, in batches that bound the size of its arrays."""
        waiting: dict[bool, tuple[Scorer, list[int]]] = {}
        words = 0
        for row, sentence in enumerate(sentences):
            scorer = self.scorer_for(sentence)
            waiting.setdefault(scorer is self.parsed, (scorer, []))[1].append(row)
            words += len(sentence.forms)
            if words >= _BATCH_WORDS:
                yield from waiting.values()
                waiting, words = {}, 0
        yield from waiting.values()

    def arrays(self) -> dict[str, Any]:
        arrays = nested("vocabulary", self.vocabulary.arrays())
        arrays |= nested("words_only", self.words_only.arrays())
        arrays |= nested("parsed", self.parsed.arrays() if self.parsed else {})
        return arrays | nested("listed", self.listed.arrays() if self.listed else {})

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> "Language":
        parsed, listed = section("parsed", arrays), section("listed", arrays)
        return cls(
            Vocabulary.from_arrays(section("vocabulary", arrays), language),
            Scorer.from_arrays(section("words_only", arrays)),
            Scorer.from_arrays(parsed) if parsed else None,
            ListedExpressions.from_arrays(listed) if listed else None,
        )


def has_columns(sentence: Sentence, columns: Sequence[str]) -> bool:
    return all(map(sentence.column, columns))
