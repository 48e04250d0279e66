"""Lateral inhibition and gradient reversal, after Avram et al. (2023)."""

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
        off_diagonal = self.weight - torch.diag(self.weight.diagonal())
        z = nn.functional.linear(vectors, off_diagonal, self.bias)
        gate: Tensor = _Step.apply(z, self.steepness)  # type: ignore[no-untyped-call]
        return vectors * gate


def reverse_gradient(vectors: Tensor, scale: float) -> Tensor:
    """The same values, whose gradient is multiplied by ``-scale`` (λ in equation 7)."""
    constant = vectors.detach()
    return constant - scale * (vectors - constant)
