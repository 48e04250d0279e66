"""Cutting a sentence into the windows of sub-words that an encoder reads. Needs no PyTorch."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from tokenizers import Tokenizer

MAX_PIECES_PER_WORD = 24


@dataclass(frozen=True, slots=True)
class Window:
    pieces: tuple[int, ...]
    """Sub-word IDs, with the special tokens around them."""
    words: list[range]
    """The pieces of each word that this window answers for."""


class Cutter:
    def __init__(self, *, tokenizer: Tokenizer, unknown: int, window: int) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        # A word that reads "[SEP]" is text like any other.
        tokenizer.encode_special_tokens = True
        self.unknown, self.window = unknown, window
        self._tokenizer = tokenizer
        framed = tokenizer.encode("a")
        special = framed.special_tokens_mask
        self._before = framed.ids[: special.index(0)]
        self._after = framed.ids[len(special) - special[::-1].index(0) :]
        self._room = window - len(self._before) - len(self._after)
        self._pieces = lru_cache(maxsize=50_000)(self._cut)

    def _cut(self, form: str) -> list[int]:
        pieces: list[int] = self._tokenizer.encode(form, add_special_tokens=False).ids
        return pieces[: max(1, min(MAX_PIECES_PER_WORD, self._room // 2))] or [self.unknown]

    def __call__(self, forms: Sequence[str]) -> list[Window]:
        """Cover a sentence with windows, so that each word has context on both sides in its own."""
        pieces: list[int] = []
        starts = [0]
        for form in forms:
            pieces += self._pieces(form[:200])
            starts.append(len(pieces))
        windows, word, margin = [], 0, self._room // 4
        while word < len(forms):
            left = max(0, min(starts[word] - margin, len(pieces) - self._room))
            right, shift = left + self._room, len(self._before) - left
            reach = right if right >= len(pieces) else right - margin
            words = []
            while word < len(forms) and starts[word] < reach:
                words.append(range(starts[word] + shift, min(starts[word + 1], right) + shift))
                word += 1
            windows.append(Window((*self._before, *pieces[left:right], *self._after), words))
        return windows
