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

_BATCH_WORDS = 20_000
_STRETCH = 4000
"""A longer sentence is read as bare words, this many at a time, which bounds memory."""
_MARGIN = 200
"""On either side of a stretch. No candidate's score depends on words so far away."""


@dataclass(frozen=True, slots=True)
class Language:
    vocabulary: Vocabulary
    words_only: Scorer
    parsed: Scorer | None
    listed: ListedExpressions | None

    def scorer_for(self, sentence: Sentence) -> Scorer:
        if self.parsed and has_columns(sentence, self.parsed.columns):
            return self.parsed
        return self.words_only

    def candidates(self, sentences: Sequence[Sentence], min_score: float | None) -> Candidates:
        offsets = np.cumsum([0, *(len(sentence.forms) for sentence in sentences)])
        shared = self.vocabulary, self.listed, min_score
        parts = [
            scorer.candidates([sentences[row] for row in rows], offsets[rows], *shared)
            for scorer, rows in self._batches(sentences)
        ]
        for sentence, offset in zip(sentences, offsets, strict=False):
            for start in range(0, len(sentence.forms) * _is_endless(sentence), _STRETCH):
                opening = max(start - _MARGIN, 0)
                stretch = Sentence.from_words(sentence.forms[opening : start + _STRETCH + _MARGIN])
                found = self.words_only.candidates([stretch], np.array([offset + opening]), *shared)
                parts.append(found[(found.words[:, 0] - offset) // _STRETCH == start // _STRETCH])
        return Candidates.concatenate(parts)

    def _batches(self, sentences: Sequence[Sentence]) -> Iterator[tuple[Scorer, list[int]]]:
        """Rows that share a scorer, in batches that bound the size of its arrays."""
        waiting: dict[bool, tuple[Scorer, list[int]]] = {}
        words = 0
        for row, sentence in enumerate(sentences):
            if _is_endless(sentence):
                continue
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


def _is_endless(sentence: Sentence) -> bool:
    return len(sentence.forms) > _STRETCH


def has_columns(sentence: Sentence, columns: Sequence[str]) -> bool:
    return all(map(sentence.column, columns))
