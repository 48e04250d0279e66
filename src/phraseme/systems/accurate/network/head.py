"""The link model above its encoder: from words' vectors to links and categories."""

import torch
from torch import Tensor, nn

from phraseme.systems.accurate.inputs import DISTANCES, KINSHIPS, Inventory
from phraseme.systems.neural.layers import LateralInhibition
from phraseme.systems.settings import AccurateSettings

_WORD_WIDTH, _ATTRIBUTE_WIDTH, _PAIR_WIDTH = 256, 64, 128
_DROPOUT = 0.35


class Head(nn.Module):
    centre: Tensor
    scale: Tensor

    def __init__(
        self, *, width: int, inventory: Inventory, settings: AccurateSettings, judges: bool = False
    ) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.inhibition = (
            LateralInhibition(width=width, steepness=settings.steepness)
            if settings.inhibition
            else nn.Identity()
        )
        self.dropout = nn.Dropout(_DROPOUT)
        self.projection = nn.Linear(width, _WORD_WIDTH - _ATTRIBUTE_WIDTH)
        self.attributes = nn.Embedding(
            len(inventory.attributes) + 1, _ATTRIBUTE_WIDTH, padding_idx=0
        )
        self.rightward = nn.LSTM(_WORD_WIDTH, _WORD_WIDTH // 2)
        self.leftward = nn.LSTM(_WORD_WIDTH, _WORD_WIDTH // 2)
        self.as_first = nn.Linear(_WORD_WIDTH, 2 * _PAIR_WIDTH)
        self.as_second = nn.Linear(_WORD_WIDTH, 2 * _PAIR_WIDTH)
        self.distances = nn.Embedding(DISTANCES, _PAIR_WIDTH)
        ties = KINSHIPS * (len(inventory.relations) + 1)
        self.ties = nn.Embedding(ties, _PAIR_WIDTH, padding_idx=0)
        self.link = nn.Linear(_PAIR_WIDTH, 1)
        self.use = nn.Linear(_PAIR_WIDTH, 1) if judges else None
        self.category = nn.Linear(_WORD_WIDTH, 1 + len(inventory.categories))
        with torch.no_grad():
            # What training never meets stays 0, which is the same as absent.
            for table in self.attributes, self.distances, self.ties:
                table.weight.zero_()
            self.link.bias.fill_(-5.0)
            self.category.bias[0] = 4.0

    def standardise(self, vectors: Tensor) -> None:
        """A few of an encoder's dimensions are huge, and would drown the others."""
        self.centre.copy_(vectors.mean(0))
        self.scale.copy_(0.5 / (vectors.std(0, correction=0) + 0.01))

    def inherit(self, earlier: Head) -> None:
        """Take another head's weights. Its inventory must be the start of ours."""
        ours = self.state_dict()
        for name, value in earlier.state_dict().items():
            if name in ours:
                ours[name][: len(value)] = value

    def forward(
        self,
        vectors: Tensor,
        attributes: Tensor,
        rightward: Tensor,
        leftward: Tensor,
        cells: Tensor,
        pairs: Tensor,
    ) -> tuple[Tensor, ...]:
        """From (words, width) and a `Batch` to logits: (pairs) and (words, 1 + categories).

        A pair's is ``w · relu(a₁ + a₂ + b₁ ⊙ b₂ + distance + tie)``, where a and b are linear in
        each word's state. A head that judges adds (pairs), with another w: see `Links.uses`.
        """
        if self.training:
            attributes = attributes * (
                torch.rand(attributes.shape, device=attributes.device) >= _DROPOUT
            )
        vectors = self.inhibition(self.dropout((vectors - self.centre) * self.scale))
        # Embeddings that start at 0 need the factor to keep pace with the layers.
        words = torch.cat([self.projection(vectors), 4 * self.attributes(attributes).sum(1)], 1)
        words = self.dropout(words)
        states = [
            _rows(lstm(_rows(words, steps))[0].flatten(0, 1), cells[side])
            for side, (lstm, steps) in enumerate(
                [(self.rightward, rightward), (self.leftward, leftward)]
            )
        ]
        words = words + self.dropout(torch.cat(states, 1))
        a1, b1 = _rows(self.as_first(words), pairs[0]).split(_PAIR_WIDTH, 1)
        a2, b2 = _rows(self.as_second(words), pairs[1]).split(_PAIR_WIDTH, 1)
        hidden = (a1 + a2 + b1 * b2 + 8 * (self.distances(pairs[2]) + self.ties(pairs[3]))).relu()
        uses = [] if self.use is None else [self.use(hidden)[:, 0]]
        return self.link(hidden)[:, 0], self.category(words), *uses


def _rows(table: Tensor, rows: Tensor) -> Tensor:
    """``table[rows]``, with a backward pass that is quicker and repeatable on a CPU."""
    return nn.functional.embedding(rows, table)
