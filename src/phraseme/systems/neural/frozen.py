"""An encoder cut short, whose lower layers are not tuned and so need to be run only once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from phraseme.errors import ModelError
from phraseme.systems.neural.encoder import WordEncoder
from phraseme.systems.subwords import Window

_CACHE_BYTES = 2 * 2**30
_ROUNDING = 0.005


class FrozenEncoder(WordEncoder):
    """For training only: it swaps its layers about as it runs, so threads cannot share it."""

    def freeze(self, *, layers: int, tuned: int) -> None:
        """Keep the first ``layers``, and tune the last ``tuned`` of those."""
        depth = self.model.config.num_hidden_layers
        stacks = [
            name
            for name, part in self.model.named_modules()
            if isinstance(part, nn.ModuleList) and len(part) == depth
        ]
        if not stacks:
            raise ModelError(
                f"{self.model.config.model_type} encoders have no stack of layers to cut"
            )
        self._stack, self._frozen = stacks[0], layers - tuned
        self._cache: dict[tuple[int, ...], Tensor] = {}
        stack = self.model.get_submodule(self._stack)[:layers]
        self.model.set_submodule(self._stack, stack)
        self.model.config.num_hidden_layers = layers
        if kinds := getattr(self.model.config, "layer_types", None):
            self.model.config.layer_types = kinds[:layers]
        if tuned < depth:
            self.model.requires_grad_(False)
            stack[self._frozen :].requires_grad_(True)
        if self._frozen and not self._splits_cleanly():
            self._frozen = 0

    def _splits_cleanly(self) -> bool:
        """Some encoders do more between their layers than pass the states on. Those run whole."""
        training = self.model.training
        self.model.eval()
        agree = []
        with torch.no_grad():
            for pieces in self.probes():
                windows = [Window(tuple(pieces.tolist()), [])]
                given = (
                    self.model.get_input_embeddings()(pieces[None]),
                    torch.ones_like(pieces)[None],
                )
                agree.append(agrees(self.run(windows, *given), super().run(windows, *given)))
        self.model.train(training)
        return all(agree)

    def probes(self) -> list[Tensor]:
        """Arbitrary sub-words, to fill a whole window and a short one."""
        size = self.model.get_input_embeddings().num_embeddings
        lengths = self.windows.window, min(5, self.windows.window)
        return [(torch.arange(n, device=self.model.device) * 7 + 5) % size for n in lengths]

    def remember(self, windows: Sequence[Window]) -> None:
        """Run the frozen layers now, in a fixed order, so that a resumed run gets equal vectors."""
        room = _CACHE_BYTES // (2 * self.width) if self._frozen else 0
        kept = [window for window in windows if (room := room - len(window.pieces)) >= 0]
        if kept:
            for group, _ in self.groups([len(window.pieces) for window in kept]):
                own = [kept[index] for index in group]
                for window, states in zip(own, self._lower(own), strict=True):
                    self._cache[window.pieces] = states[: len(window.pieces)].cpu()

    def run(self, windows: Sequence[Window], embedded: Tensor, mask: Tensor) -> Tensor:
        if not self._frozen:
            return super().run(windows, embedded, mask)
        if all(window.pieces in self._cache for window in windows):
            lower = _padded([self._cache[window.pieces] for window in windows])
        else:
            lower = self._lower(windows)

        def substitute(layer: nn.Module, given: tuple[Any, ...]) -> tuple[Any, ...]:
            return lower.to(given[0]), *given[1:]

        with (
            self._only(slice(self._frozen, None)) as upper,
            upper[0].register_forward_pre_hook(substitute),
        ):
            return super().run(windows, embedded, mask)

    def _lower(self, windows: Sequence[Window]) -> Tensor:
        """The last frozen layer's output without dropout, in half precision."""
        pieces = _padded([torch.tensor(w.pieces) for w in windows]).to(self.model.device)
        mask = _padded([torch.ones(len(w.pieces)) for w in windows]).to(pieces)
        outputs, training = [], self.model.training
        self.model.eval()
        with (
            torch.no_grad(),
            self._only(slice(self._frozen)) as lower,
            lower[-1].register_forward_hook(lambda layer, given, output: outputs.append(output)),
        ):
            super().run(windows, self.model.get_input_embeddings()(pieces), mask)
        self.model.train(training)
        states: Tensor = outputs[0][0] if isinstance(outputs[0], tuple) else outputs[0]
        return states.half()

    @contextmanager
    def _only(self, layers: slice) -> Iterator[nn.ModuleList]:
        stack = self.model.get_submodule(self._stack)
        self.model.set_submodule(self._stack, stack[layers])
        try:
            yield stack[layers]
        finally:
            self.model.set_submodule(self._stack, stack)


def agrees(states: Tensor, expected: Tensor) -> bool:
    """Whether every piece's vector is the same, to about half precision."""
    return bool(((states - expected).norm(dim=-1) <= _ROUNDING * expected.norm(dim=-1)).all())


def _padded(rows: list[Tensor]) -> Tensor:
    return nn.utils.rnn.pad_sequence(rows, batch_first=True)
