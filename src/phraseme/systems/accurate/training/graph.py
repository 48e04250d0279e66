"""Writing an ONNX graph node by node, and storing any graph's weights in fewer bits."""

from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from phraseme.systems.accurate.runtime.pieces import rounded

OPSET = 17
_IR_VERSION = 8
_FUSED = "com.microsoft"
_LARGE = 4096
"""Weights with fewer numbers than this are not worth shrinking."""

Value = str | NDArray[Any]
"""A node's output by name, or a constant."""


class Graph:
    def __init__(self) -> None:
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: Value, **attributes: Any) -> str:
        """Add a node, and name its output. An operator that ONNX lacks is ONNX Runtime's own."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Value, **attributes: Any) -> list[str]:
        outputs = [f"{operator}.{len(self._nodes)}.{number}" for number in range(count)]
        domain = None if onnx.defs.has(operator) else _FUSED
        names = [*map(self._name, inputs)]
        self._nodes.append(helper.make_node(operator, names, outputs, domain=domain, **attributes))
        return outputs

    def _name(self, value: Value) -> str:
        if isinstance(value, str):
            return value
        self._constants.append(numpy_helper.from_array(value, f"constant.{len(self._constants)}"))
        return self._constants[-1].name

    def model(self, given: str, result: str) -> onnx.ModelProto:
        """From one matrix to another."""
        first, last = (
            helper.make_tensor_value_info(name, TensorProto.FLOAT, [None, None])
            for name in (given, result)
        )
        return helper.make_model(
            helper.make_graph(self._nodes, "graph", [first], [last], self._constants),
            opset_imports=[helper.make_opsetid("", OPSET), helper.make_opsetid(_FUSED, 1)],
            ir_version=_IR_VERSION,
        )


def shrink(model: onnx.ModelProto) -> None:
    """Store large matrices of floats in 8 bits, with a scale for each row.

    Only the file is smaller: ONNX Runtime widens them again, once, as it loads the graph.
    """
    graph, widening = model.graph, []
    for stored in list(graph.initializer):
        name, weights = stored.name, numpy_helper.to_array(stored)
        if weights.dtype == np.float32 and weights.ndim > 1 and weights.size >= _LARGE:
            narrow, wide, scale = f"{name}.narrow", f"{name}.wide", f"{name}.scale"
            values, scales = rounded(weights)
            stored.CopyFrom(numpy_helper.from_array(values, narrow))
            graph.initializer.append(numpy_helper.from_array(scales[..., None], scale))
            widening.append(helper.make_node("Cast", [narrow], [wide], to=TensorProto.FLOAT))
            widening.append(helper.make_node("Mul", [wide, scale], [name]))
    nodes = [*widening, *graph.node]
    del graph.node[:]
    graph.node.extend(nodes)
