"""Two savings for tuning a whole encoder on small batches. Neither changes a gradient."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface

from phraseme.systems.neural.encoder import WordEncoder
from phraseme.systems.subwords import Window

_ATTENTION = "phraseme_packed"


def _attend_within_windows(
    module: nn.Module,
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attention_mask: None,
    *,
    lengths: list[int],
    dropout: float,
    scaling: float,
    **ignored: Any,
) -> tuple[Tensor, None]:
    """From three of (1, heads, pieces, width) to (1, pieces, heads, width)."""
    windows = zip(*(part.split(lengths, 2) for part in (query, key, value)), strict=True)
    mixed = [
        nn.functional.scaled_dot_product_attention(q, k, v, dropout_p=dropout, scale=scaling)
        for q, k, v in windows
    ]
    return torch.cat([own.transpose(1, 2) for own in mixed], 1), None


AttentionInterface.register(_ATTENTION, _attend_within_windows)


class _TunedRows(nn.Module):
    """An embedding table of which only some rows are parameters."""

    slots: Tensor

    def __init__(self, table: nn.Embedding, pieces: Tensor) -> None:
        super().__init__()
        self.table = table.requires_grad_(False)
        self.rows = nn.Parameter(table.weight[pieces])
        slots = torch.full([len(table.weight)], -1).index_copy(0, pieces, torch.arange(len(pieces)))
        self.register_buffer("slots", slots, persistent=False)

    def forward(self, pieces: Tensor) -> Tensor:
        slots = self.slots[pieces]
        tuned = nn.functional.embedding(slots.clamp(min=0), self.rows)
        return torch.where(slots[..., None] >= 0, tuned, self.table(pieces))


class PackedEncoder(WordEncoder):
    """For training only. It takes the short cuts with BERT's architecture, and with no other."""

    _packing = False

    @contextmanager
    def tuning(self, windows: Iterable[Window]) -> Iterator[None]:
        """Make steps on these windows cheap.

        A piece that they lack gets no gradient, so Adam leaves its row as it is; yet such rows are
        half of mBERT's weights. On a CPU, a batch also goes through the layers as one unpadded row.
        """
        if self.model.config.model_type != "bert":
            yield
            return
        table, attention = self.model.get_input_embeddings(), self.model.config._attn_implementation
        pieces = torch.tensor(sorted({piece for window in windows for piece in window.pieces}))
        tuned = _TunedRows(table, pieces)
        self.model.set_input_embeddings(tuned)
        if not torch.cuda.is_available():
            self._packing = True
            self.model.set_attn_implementation(_ATTENTION)
        try:
            yield
        finally:
            table.weight[pieces] = tuned.rows.detach()
            self.model.set_input_embeddings(table.requires_grad_(True))
            self.model.set_attn_implementation(attention)
            self._packing = False

    def states(self, windows: Sequence[Window]) -> tuple[Tensor, list[int]]:
        if not self._packing:
            return super().states(windows)
        lengths = [len(window.pieces) for window in windows]
        pieces = torch.tensor([[piece for window in windows for piece in window.pieces]])
        output = self.model(
            input_ids=pieces,
            token_type_ids=torch.zeros_like(pieces),
            position_ids=torch.cat([torch.arange(length) for length in lengths])[None],
            lengths=lengths,
        )
        return output.last_hidden_state[0], [*accumulate(lengths[:-1], initial=0)]
