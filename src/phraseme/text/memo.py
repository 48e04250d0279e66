"""Working something out once for each distinct word."""

from collections.abc import Callable

CACHED_WORDS = 140_000
"""The size of each cache of word types, which bounds memory on endless new words."""

_LONGEST_CACHED = 100


class _Memo[T](dict[str, T]):
    __slots__ = "_compute", "_size"

    def __init__(self, compute: Callable[[str], T], size: int) -> None:
        self._compute, self._size = compute, size

    def __missing__(self, word: str) -> T:
        result = self._compute(word)
        if len(self) >= self._size:
            self.clear()
        if len(word) < _LONGEST_CACHED:
            self[word] = result
        return result


def memoised[T](compute: Callable[[str], T], share: float = 1) -> Callable[[str], T]:
    """With a cache of a share of `CACHED_WORDS`. A hit costs half of one in an ``lru_cache``."""
    return _Memo(compute, int(share * CACHED_WORDS)).__getitem__
