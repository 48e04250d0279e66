"""The link model's files: weights for PyTorch, and 8-bit graphs for ONNX Runtime."""

import logging
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from safetensors.torch import save as serialised
from torch import Tensor, nn

from phraseme.corpus import Sentence
from phraseme.errors import ModelError
from phraseme.systems.accurate.inputs import Batch
from phraseme.systems.accurate.network import LinkNetwork
from phraseme.systems.accurate.runtime.onnx import open_session
from phraseme.systems.accurate.runtime.pieces import write_pieces
from phraseme.systems.accurate.runtime.saved import TOKENIZER, WEIGHTS, LinkConfig
from phraseme.systems.accurate.training.fused import can_fuse, fused
from phraseme.systems.accurate.training.graph import OPSET, shrink
from phraseme.systems.neural.frozen import FrozenEncoder, agrees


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
    encoder.tokenizer.backend_tokenizer.save(str(folder / TOKENIZER), pretty=False)
    table = encoder.model.get_input_embeddings().weight
    write_pieces(table.detach().float().numpy(), folder)
    weights = {
        name: value.detach().half()
        for name, value in network.state_dict(keep_vars=True).items()
        if value is not table
    }
    (folder / WEIGHTS).write_bytes(serialised(weights))
    settings = replace(network.settings, window=encoder.windows.window)
    LinkConfig(network.inventory, settings, encoder.windows.unknown).write(folder)

    assert isinstance(encoder, FrozenEncoder)
    _save_encoder(encoder, folder / "encoder.onnx")
    _save_head(network, folder / "head.onnx")


def _save_encoder(encoder: FrozenEncoder, path: Path) -> None:
    if can_fuse(encoder):
        _save_shrunk(fused(encoder), path)
        return
    export_encoder(encoder, path)
    logging.disable(logging.WARNING)
    try:
        quantize_dynamic(
            onnx.load(path),
            path,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,  # To 7 bits, as in `fused`.
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


def _save_head(network: LinkNetwork, path: Path) -> None:
    sample = [Sentence.from_words(["a"] * length) for length in (3, 4)]
    batch = network.inventory.batch([next(network.inventory.stretches(s, ""))[1] for s in sample])
    arrays = dict(zip(Batch._fields, map(torch.from_numpy, batch), strict=True))
    _export(network.head, {"vectors": torch.zeros(7, network.encoder.width), **arrays}, path)
    _save_shrunk(onnx.load(path), path)


def _save_shrunk(graph: onnx.ModelProto, path: Path) -> None:
    shrink(graph)
    onnx.save(graph, path)


def export_encoder(encoder: FrozenEncoder, path: Path) -> None:
    """Trace a whole window, as a short one may skip a mask, and check the graph at two lengths."""
    model, kind = _OneWindow(encoder.model).eval(), encoder.model.config.model_type
    refusal = f"{kind} encoders do not export faithfully to ONNX; choose another --encoder"
    with torch.no_grad():
        probes = [encoder.model.get_input_embeddings()(pieces) for pieces in encoder.probes()]
        try:
            _export(model, {"embedded": probes[0]}, path)
            session = open_session(path)
            states = [session.run(None, {"embedded": probe.numpy()})[0] for probe in probes]
        except OSError, MemoryError:
            raise
        except Exception as error:  # Neither library has a common class for its errors.
            raise ModelError(f"{refusal} ({error}".split("\n")[0] + ")") from error
        if not all(map(agrees, map(torch.from_numpy, states), map(model, probes), strict=True)):
            raise ModelError(refusal)


def _export(module: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    free = {"rightward": [0, 1], "leftward": [0, 1], "cells": [1], "pairs": [1]}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            path,
            input_names=list(inputs),
            dynamic_axes={name: free.get(name, [0]) for name in inputs},
            opset_version=OPSET,
            dynamo=False,
        )
