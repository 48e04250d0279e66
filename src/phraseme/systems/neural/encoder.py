"""One vector a word from any Hugging Face encoder, however long the sentence or odd the word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from phraseme.errors import ModelError

MAX_PIECES_PER_WORD = 24

_GROUP_PIECES = 4096
_GROUP_PADDING = 64
"""The padding that costs about as much as one more call of the encoder."""


@dataclass(frozen=True, slots=True)
class Window:
    pieces: list[int]
    """Sub-word IDs, with the special tokens around them."""
    firsts: list[int]
    """Where the words that this window answers for start."""


class WordEncoder(nn.Module):
    def __init__(self, *, model: Any, tokenizer: Any, window: int) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.width: int = model.config.hidden_size
        framed = tokenizer("a", return_special_tokens_mask=True)
        special, pieces = framed["special_tokens_mask"], framed["input_ids"]
        self._before = pieces[: special.index(0)]
        self._after = pieces[len(special) - special[::-1].index(0) :]
        positions = getattr(model.config, "max_position_embeddings", window + 2) - 2
        self._room = min(window, positions) - len(self._before) - len(self._after)

    @classmethod
    def pretrained(cls, name: str, *, window: int) -> "WordEncoder":
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
            tokenizer = AutoTokenizer.from_pretrained(
                name, add_prefix_space=True, trust_remote_code=False
            )
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot load the encoder {name!r}: {error}".split("\n")[0]) from error
        return cls(model=model, tokenizer=tokenizer, window=window)

    @classmethod
    def blank(cls, folder: Path, *, window: int) -> "WordEncoder":
        """The architecture and tokenizer that `save_outline` wrote, ready to receive weights."""
        if not folder.is_dir():
            raise FileNotFoundError(f"{folder.name} is missing")
        offline = {"local_files_only": True, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(folder, **offline)
        model = AutoModel.from_config(config, trust_remote_code=False)
        return cls(
            model=model, tokenizer=AutoTokenizer.from_pretrained(folder, **offline), window=window
        )

    def save_outline(self, folder: Path) -> None:
        self.model.config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def windows(self, forms: Sequence[str]) -> list[Window]:
        """Cover a sentence with windows, so that each word has context on both sides in its own."""
        encoded = self.tokenizer(
            [form[:200] for form in forms], add_special_tokens=False, split_special_tokens=True
        )
        most = max(1, min(MAX_PIECES_PER_WORD, self._room // 2))
        unknown = [self.tokenizer.unk_token_id or 0]
        pieces: list[int] = []
        starts = []
        for word in encoded["input_ids"]:
            starts.append(len(pieces))
            pieces += word[:most] or unknown
        windows, word, margin = [], 0, self._room // 4
        while word < len(starts):
            left = max(0, min(starts[word] - margin, len(pieces) - self._room))
            right = left + self._room
            reach = right if right >= len(pieces) else right - margin
            firsts = []
            while word < len(starts) and starts[word] < reach:
                firsts.append(starts[word] - left + len(self._before))
                word += 1
            windows.append(Window([*self._before, *pieces[left:right], *self._after], firsts))
        return windows

    def groups(self, lengths: Sequence[int]) -> Iterator[tuple[list[int], int]]:
        """Windows of like length to encode together, and the length to pad them to."""
        group: list[int] = []
        padding = 0
        for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
            if group:
                longest = lengths[group[0]]
                padding += longest - lengths[index]
                if padding > _GROUP_PADDING or longest * len(group) >= _GROUP_PIECES:
                    yield group, longest
                    group, padding = [], 0
            group.append(index)
        yield group, lengths[group[0]]

    def forward(self, sentences: Sequence[Sequence[Window]]) -> tuple[Tensor, Tensor]:
        """Each word's first sub-word, (words, width), and each ``[CLS]``, (sentences, width)."""
        windows = [window for sentence in sentences for window in sentence]
        groups = list(self.groups([len(window.pieces) for window in windows]))
        pieces: list[int] = []
        real: list[bool] = []
        offsets = [0] * len(windows)
        for group, length in groups:
            for index in group:
                offsets[index] = len(pieces)
                own = windows[index].pieces
                pieces += own + [self.tokenizer.pad_token_id or 0] * (length - len(own))
                real += [True] * len(own) + [False] * (length - len(own))
        device = self.model.device
        # One look-up for all groups: each would build its own gradient for the whole vocabulary.
        embedded = self.model.get_input_embeddings()(torch.tensor(pieces, device=device))
        sizes = [len(group) * length for group, length in groups]
        masks = torch.tensor(real, device=device).long().split(sizes)
        states = torch.cat(
            [
                self.model(
                    inputs_embeds=part.view(len(group), length, -1),
                    attention_mask=mask.view(len(group), length),
                ).last_hidden_state.flatten(0, 1)
                for (group, length), part, mask in zip(
                    groups, embedded.split(sizes), masks, strict=True
                )
            ]
        )
        firsts = [at + first for at, w in zip(offsets, windows, strict=True) for first in w.firsts]
        openings, index = [], 0
        for sentence in sentences:
            openings.append(offsets[index])
            index += len(sentence)
        return states[firsts], states[openings]
