"""What `fast` has learnt of one language, and how a batch of sentences reaches its scorers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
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
        lengths = [len(sentence.forms) for sentence in sentences]
        offsets = np.fromiter(accumulate(lengths, initial=0), np.int64)
        shared = self.vocabulary, self.listed, min_score
        parts = [
            scorer.candidates([sentences[row] for row in rows], offsets[rows], *shared)
            for scorer, rows in self._batches(sentences, lengths)
        ]
        for row in [row for row, length in enumerate(lengths) if length > _STRETCH]:
            forms, offset = sentences[row].forms, offsets[row]
            for start in range(0, len(forms), _STRETCH):
                opening = max(start - _MARGIN, 0)
                stretch = Sentence.from_words(forms[opening : start + _STRETCH + _MARGIN])
                found = self.words_only.candidates([stretch], np.array([offset + opening]), *shared)
                parts.append(found[(found.words[:, 0] - offset) // _STRETCH == start // _STRETCH])
        return Candidates.concatenate(parts)

    def _batches(
        self, sentences: Sequence[Sentence], lengths: Sequence[int]
    ) -> Iterator[tuple[Scorer, list[int]]]:
        """Rows that share a scorer, in batches that bound the size of its arrays."""
        rows = [row for row, length in enumerate(lengths) if length <= _STRETCH]
        groups = [(self.words_only, rows)]
        if self.parsed:
            columns = self.parsed.columns
            parsed = {row for row in rows if has_columns(sentences[row], columns)}
            bare = [row for row in rows if row not in parsed]
            groups = [(self.words_only, bare), (self.parsed, sorted(parsed))]
        for scorer, own in groups:
            first = words = 0
            for end, row in enumerate(own, 1):
                words += lengths[row]
                if words >= _BATCH_WORDS or end == len(own):
                    yield scorer, own[first:end]
                    first, words = end, 0

    def arrays(self) -> dict[str, Any]:
        arrays = nested("vocabulary", self.vocabulary.arrays())
        arrays |= nested("words_only", self.words_only.arrays())
        arrays |= nested("parsed", self.parsed.arrays() if self.parsed else {})
        return arrays | nested("listed", self.listed.arrays() if self.listed else {})

    @classmethod
    def from_arrays(cls, arrays: Arrays, language: str) -> Language:
        parsed, listed = section("parsed", arrays), section("listed", arrays)
        return cls(
            Vocabulary.from_arrays(section("vocabulary", arrays), language),
            Scorer.from_arrays(section("words_only", arrays)),
            Scorer.from_arrays(parsed) if parsed else None,
            ListedExpressions.from_arrays(listed) if listed else None,
        )


def has_columns(sentence: Sentence, columns: Sequence[str]) -> bool:
    return all(map(sentence.column, columns))
