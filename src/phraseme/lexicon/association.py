"""How much more often an expression's words come together than chance would have them."""

import math
import zlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

_BUCKETS = 2**18


def bucket(form: str) -> int:
    """Words are counted by a hash, so that memory does not grow with the vocabulary."""
    return zlib.crc32(form.lower().encode(errors="replace")) % _BUCKETS


@dataclass(slots=True)
class WordCounts:
    """Sums only, so that the parts of a corpus may be counted apart and in any order."""

    counts: Counter[int] = field(default_factory=Counter)
    total: int = 0

    def add(self, forms: Mapping[str, int]) -> None:
        for form, count in forms.items():
            self.counts[bucket(form)] += count
            self.total += count

    def merge(self, other: WordCounts) -> None:
        self.counts.update(other.counts)
        self.total += other.total

    def association(self, count: int, variants: Iterable[tuple[int, ...]]) -> float:
        """The score of an expression with ``count`` uses, in variants that are made of buckets.

        It is local mutual information per link, ``count × log2(count / expected) / (words − 1)``,
        where each variant is expected ``total × Π (frequency / total)`` times. The logarithm alone
        would put first whatever is long, or occurs once with rare words.
        """
        variants = sorted(variants)
        logs = [sum(math.log2(self.counts[b] / self.total) for b in words) for words in variants]
        # In logarithms, since the product over a long expression is too small for a float.
        most = max(logs)
        expected = math.log2(self.total * sum(2 ** (log - most) for log in logs)) + most
        links = max(1, len(variants[logs.index(most)]) - 1)
        return count * max(0.0, math.log2(count) - expected) / links
