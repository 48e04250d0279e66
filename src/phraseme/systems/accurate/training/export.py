"""The link model's files: weights for PyTorch, and 8-bit graphs for ONNX Runtime."""

import logging
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import save as serialised
from torch import Tensor, nn

from phraseme.corpus import Sentence
from phraseme.systems.accurate.inputs import Batch
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.runtime.saved import WEIGHTS, LinkConfig


class _OneWindow(nn.Module):
    """(pieces, width) to the same. With no padding, no sentence's rounding depends on another."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, embedded: Tensor) -> Tensor:
        states: Tensor = self.model(inputs_embeds=embedded[None]).last_hidden_state[0]
        return states


def save(network: LinkNetwork, folder: Path) -> None:
    """The table of sub-words, most of the size, stands apart: both runtimes share it."""
    network.cpu().eval()
    encoder = network.encoder
    encoder.save_outline(folder / "encoder")
    table = encoder.model.get_input_embeddings().weight
    np.save(folder / "pieces.npy", table.detach().half().numpy())
    weights = {
        name: value.detach().half()
        for name, value in network.state_dict(keep_vars=True).items()
        if value is not table
    }
    (folder / WEIGHTS).write_bytes(serialised(weights))
    settings = replace(network.settings, window=encoder.windows.window)
    LinkConfig(network.inventory, settings, encoder.windows.unknown).write(folder)

    graph = folder / "encoder.onnx"
    _export(_OneWindow(encoder.model), {"embedded": table[:7].detach()}, graph)
    logging.disable(logging.WARNING)
    try:
        # With all 8 bits, sums overflow on processors that have AVX2 but not VNNI.
        quantize_dynamic(
            onnx.load(graph),
            graph,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)
    sample = [Sentence.from_words(["a"] * length) for length in (3, 4)]
    batch = network.inventory.batch([next(network.inventory.stretches(s, ""))[1] for s in sample])
    arrays = dict(zip(Batch._fields, map(torch.from_numpy, batch), strict=True))
    _export(
        network.head, {"vectors": torch.zeros(7, encoder.width), **arrays}, folder / "head.onnx"
    )


def _export(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    free = {"rightward": [0, 1], "leftward": [0, 1], "cells": [1], "pairs": [1]}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes={name: free.get(name, [0]) for name in inputs},
            opset_version=17,
            dynamo=False,
        )
