"""Lateral inhibition and gradient reversal, after Avram et al. (2023)."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn


class _Step(torch.autograd.Function):
    """Heaviside's step (equation 2), with a sigmoid's slope (equation 3) as its gradient.

    As in the authors' layer, the slope is σ(kz)·σ(-kz), without the true derivative's leading k.
    """

    @staticmethod
    def forward(ctx: Any, z: Tensor, steepness: float) -> Tensor:
        ctx.save_for_backward(z)
        ctx.steepness = steepness
        return (z > 0).to(z.dtype)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        scaled = ctx.steepness * ctx.saved_tensors[0]
        return gradient * torch.sigmoid(scaled) * torch.sigmoid(-scaled), None


class LateralInhibition(nn.Module):
    """Equation 1: F(X) = X · Diag(Θ(X · ZeroDiag(Wᵀ) + B)), from (..., width) to (..., width)."""

    def __init__(self, *, width: int, steepness: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(width, width) * 0.02)
        self.bias = nn.Parameter(torch.zeros(width))
        self.steepness = steepness

    def forward(self, vectors: Tensor) -> Tensor:
        off_diagonal = self.weight.triu(1) + self.weight.tril(-1)
        z = nn.functional.linear(vectors, off_diagonal, self.bias)
        gate: Tensor = _Step.apply(z, self.steepness)
        return vectors * gate


def reverse_gradient(vectors: Tensor, scale: float) -> Tensor:
    """The same values, whose gradient is multiplied by ``-scale`` (λ in equation 7)."""
    constant = vectors.detach()
    return constant - scale * (vectors - constant)


class Discriminator(nn.Linear):
    """Guesses each sentence's language, and teaches the encoder to hide it."""

    def __init__(self, *, width: int, languages: Sequence[str], reversal: float) -> None:
        super().__init__(width, len(languages))
        self.languages, self.reversal = list(languages), reversal

    def judge(self, sentences: Tensor, languages: Sequence[str]) -> tuple[Tensor, int]:
        """From (sentences, width): the summed cross-entropy, and how many guesses are right."""
        guesses = self(reverse_gradient(sentences, self.reversal))
        truth = torch.tensor([*map(self.languages.index, languages)], device=guesses.device)
        loss = nn.functional.cross_entropy(guesses, truth, reduction="sum")
        return loss, int((guesses.argmax(1) == truth).sum())
