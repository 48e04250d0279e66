"""One vector a word from any Hugging Face encoder, however long the sentence or odd the word."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any, Self

import torch
import transformers
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from phraseme.errors import ModelError
from phraseme.systems.subwords import Cutter, Window

_GROUP_PIECES = 4096
_GROUP_PADDING = 64
"""The padding that costs about as much as one more call of the encoder, on a CPU."""


class WordEncoder(nn.Module):
    def __init__(self, *, model: Any, tokenizer: Any, window: int) -> None:
        super().__init__()
        self.model = model
        self.tokenizer = tokenizer
        self.width: int = model.config.hidden_size
        positions = getattr(model.config, "max_position_embeddings", window + 2) - 2
        self.windows = Cutter(
            tokenizer=tokenizer.backend_tokenizer,
            unknown=tokenizer.unk_token_id or 0,
            window=min(window, positions),
        )

    @classmethod
    def pretrained(cls, name: str, *, window: int) -> Self:
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            model = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
            tokenizer = AutoTokenizer.from_pretrained(
                name, add_prefix_space=True, trust_remote_code=False
            )
            if not tokenizer.is_fast:
                raise ValueError("its tokenizer is not one of the `tokenizers` library")
        except (OSError, ValueError) as error:
            raise ModelError(f"cannot load the encoder {name!r}: {error}".split("\n")[0]) from error
        return cls(model=model, tokenizer=tokenizer, window=window)

    @classmethod
    def blank(cls, folder: Path, *, window: int) -> Self:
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

    def groups(self, lengths: Sequence[int]) -> Iterator[tuple[list[int], int]]:
        """Windows of like length to encode together, and the length to pad them to."""
        group: list[int] = []
        padding, most = 0, _GROUP_PADDING if self.model.device.type == "cpu" else _GROUP_PIECES
        for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
            if group:
                longest = lengths[group[0]]
                padding += longest - lengths[index]
                if padding > most or longest * len(group) >= _GROUP_PIECES:
                    yield group, longest
                    group, padding = [], 0
            group.append(index)
        yield group, lengths[group[0]]

    def run(self, windows: Sequence[Window], embedded: Tensor, mask: Tensor) -> Tensor:
        """One group through the layers: (windows, length, width) to the same."""
        states: Tensor = self.model(inputs_embeds=embedded, attention_mask=mask).last_hidden_state
        return states

    def states(self, windows: Sequence[Window]) -> tuple[Tensor, list[int]]:
        """Every piece's vector, (pieces and padding, width), and the row of each window's first."""
        groups = list(self.groups([len(window.pieces) for window in windows]))
        pieces: list[int] = []
        real: list[bool] = []
        offsets = [0] * len(windows)
        for group, length in groups:
            for index in group:
                offsets[index] = len(pieces)
                own = windows[index].pieces
                pieces += [*own] + [self.tokenizer.pad_token_id or 0] * (length - len(own))
                real += [True] * len(own) + [False] * (length - len(own))
        device = self.model.device
        # One look-up for all groups: each would build its own gradient for the whole vocabulary.
        embedded = self.model.get_input_embeddings()(torch.tensor(pieces, device=device))
        sizes = [len(group) * length for group, length in groups]
        masks = torch.tensor(real, device=device).long().split(sizes)
        states = [
            self.run(
                [windows[index] for index in group],
                part.view(len(group), length, -1),
                mask.view(len(group), length),
            ).flatten(0, 1)
            for (group, length), part, mask in zip(
                groups, embedded.split(sizes), masks, strict=True
            )
        ]
        return torch.cat(states), offsets

    def forward(
        self, sentences: Sequence[Sequence[Window]], *, average: bool = False
    ) -> tuple[Tensor, Tensor]:
        """Each word's first sub-word or their average, (words, width), and each ``[CLS]``."""
        windows = [window for sentence in sentences for window in sentence]
        states, offsets = self.states(windows)
        words = [(at, w) for at, own in zip(offsets, windows, strict=True) for w in own.words]
        openings = states[[offsets[i] for i in accumulate(map(len, sentences[:-1]), initial=0)]]
        if not average:
            return states[[at + word[0] for at, word in words]], openings
        rows = torch.tensor([at + i for at, word in words for i in word], device=states.device)
        starts = torch.tensor([0, *accumulate(len(word) for _, word in words[:-1])]).to(rows)
        return nn.functional.embedding_bag(rows, states.float(), starts, mode="mean"), openings
