"""An encoder of BERT's family in ONNX Runtime's fused, 8-bit operators.

A traced graph of the same encoder spends a third of its time outside its matrix products.
"""

from collections import defaultdict
from contextlib import ExitStack
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from phraseme.arrays import Floats
from phraseme.systems.accurate.runtime.pieces import rounded
from phraseme.systems.accurate.training.graph import Graph, Value
from phraseme.systems.neural.encoder import WordEncoder

_FAMILY = "bert", "roberta", "xlm-roberta", "camembert"
_MOST = 63
"""With all 8 bits in a weight, sums overflow on processors that have AVX2 but not VNNI."""
_USUAL_SHARE, _DAMPING = 0.99, 0.75
_SAMPLES, _SAMPLE_WORDS = 16, 12


def can_fuse(encoder: WordEncoder) -> bool:
    config = encoder.model.config
    return (
        config.model_type in _FAMILY
        and config.hidden_act == "gelu"
        and getattr(config, "position_embedding_type", "absolute") == "absolute"
        and not config.is_decoder
    )


def fused(encoder: WordEncoder) -> onnx.ModelProto:
    """From one window's (pieces, width) to the same."""
    graph, model, dampers = Graph(), encoder.model, _dampers(encoder)
    first_axis = np.array([0])
    positions = graph(
        "Slice", _positions(encoder), first_axis, graph("Shape", "embedded", end=1), first_axis
    )
    states = _add_norm(graph, model.embeddings.LayerNorm, "embedded", positions)
    states = graph("Unsqueeze", states, first_axis)
    for layer in model.encoder.layer:
        own, mixer = layer.attention.self, layer.attention.output
        projected = _linear(graph, states, [own.query, own.key, own.value])
        parts = graph.several(3, "Split", projected, axis=2)
        attended = graph("MultiHeadAttention", *parts, num_heads=own.num_attention_heads)
        states = _add_norm(graph, mixer.LayerNorm, states, _linear(graph, attended, [mixer.dense]))
        up, down = layer.intermediate.dense, layer.output.dense
        inner = graph("FastGelu", _linear(graph, states, [up], dampers[up]))
        change = _linear(graph, inner, [down], dampers[down])
        states = _add_norm(graph, layer.output.LayerNorm, states, change)
    return graph.model("embedded", graph("Squeeze", states, first_axis))


def _array(tensor: Tensor) -> Floats:
    return tensor.detach().float().numpy()


def _positions(encoder: WordEncoder) -> Floats:
    """(window, width): what is added to a piece's vector at each place."""
    tables = encoder.model.embeddings
    first = getattr(tables, "padding_idx", -1) + 1  # RoBERTa counts on from its padding's number.
    places = tables.position_embeddings.weight[first:][: encoder.windows.window]
    return _array(places + tables.token_type_embeddings.weight[0])


def _add_norm(graph: Graph, norm: nn.LayerNorm, one: Value, other: Value) -> str:
    weights = _array(norm.weight), _array(norm.bias)
    return graph("LayerNormalization", graph("Add", one, other), *weights, epsilon=norm.eps)


def _linear(graph: Graph, given: str, layers: list[Any], damper: Floats | None = None) -> str:
    """The layers side by side, as ``(x / damper) · (damper ⊙ W) + b``."""
    weights = _array(torch.cat([layer.weight for layer in layers]))
    if damper is not None:
        given, weights = graph("Mul", given, 1 / damper), weights * damper
    values, scales = rounded(weights, _MOST)
    bias = _array(torch.cat([layer.bias for layer in layers]))
    return graph("DynamicQuantizeMatMul", given, values.T, scales, "", bias)


def _dampers(encoder: WordEncoder) -> dict[nn.Module, Floats]:
    """For each feed-forward matrix, what to divide each dimension of its input by.

    A window's inputs are rounded to 8 bits on one scale, which a few huge dimensions would set.
    They are the same few in any text, so arbitrary sub-words show them.
    """
    peaks: dict[nn.Module, list[Floats]] = defaultdict(list)

    def note(matrix: nn.Module, given: tuple[Tensor, ...]) -> None:
        peaks[matrix].append(_array(given[0].abs().amax((0, 1))))

    numbers = np.random.default_rng(0).integers(
        encoder.tokenizer.vocab_size, size=(_SAMPLES, _SAMPLE_WORDS)
    )
    with torch.no_grad(), ExitStack() as hooks:
        for layer in encoder.model.encoder.layer:
            for part in layer.intermediate, layer.output:
                hooks.enter_context(part.dense.register_forward_pre_hook(note))
        for text in encoder.tokenizer.batch_decode(numbers.tolist(), skip_special_tokens=True):
            encoder.model(torch.tensor([encoder.windows([*text.split(), "."])[0].pieces]))
    return {matrix: _damper(np.max(own, 0)) for matrix, own in peaks.items()}


def _damper(peaks: Floats) -> Floats:
    usual = max(float(np.quantile(peaks, _USUAL_SHARE)), 1e-6)
    return ((peaks / usual).clip(1) ** _DAMPING).astype(np.float32)
