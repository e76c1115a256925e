"""Lays the student out as an ONNX graph for one window without padding.

PyTorch's exporter spends two thirds of its 111 operators on shapes and transposes, which cost a quarter of the time.
"""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from training.constants import WINDOW
from training.wording.fit import SHAPE

RUNTIME = "com.microsoft"
RUNTIME_OPERATORS = ("Attention", "QAttention", "DynamicQuantizeMatMul")
OPERATOR_SETS = [helper.make_opsetid("", 17), helper.make_opsetid(RUNTIME, 1)]
# Seven-bit weights cannot overflow on processors without VNNI, so the scores are the same everywhere.
LARGEST_WEIGHT = 64


class Graph:
    """Follows `Encoder.forward`, in floats. A value is the name of a node's output."""

    def __init__(self, encoder: dict[str, Tensor]) -> None:
        self.weights = {name: weight.numpy() for name, weight in encoder.items()}
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def add(self, operator: str, *inputs: str | list[int] | NDArray[Any], **attributes: int) -> str:
        names = [each if isinstance(each, str) else self.constant(np.asarray(each)) for each in inputs]
        output = f"{operator}{len(self.nodes)}"
        node = helper.make_node(operator, names, [output], domain=RUNTIME if operator in RUNTIME_OPERATORS else "")
        node.attribute.extend(helper.make_attribute(*attribute) for attribute in attributes.items())
        self.nodes.append(node)
        return output

    def constant(self, values: NDArray[Any]) -> str:
        self.constants.append(numpy_helper.from_array(values, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def parameters(self, name: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        return self.weights[f"{name}.weight"].T, self.weights[f"{name}.bias"]

    def linear(self, name: str, states: str) -> str:
        weight, bias = self.parameters(name)
        return self.add("Add", self.add("MatMul", states, weight), bias)

    def attention(self, name: str, states: str) -> str:
        return self.add("Attention", states, *self.parameters(name), num_heads=SHAPE.heads)

    def norm(self, name: str, states: str) -> str:
        # The runtime's SkipLayerNormalization, which would take the Add before it as well, is five times slower.
        return self.add("LayerNormalization", states, *self.parameters(name))

    def embed(self, table: NDArray[np.int8], scale: float) -> str:
        own = self.add("Cast", self.add("Gather", table, self.add("Unsqueeze", "tokens", [0])), to=TensorProto.FLOAT)
        padded = self.add("Pad", own, [0, 1, 0, 0, 1, 0])
        before, after = self.weights["beside"] * np.float32(scale)
        return self.add(
            "Sum",
            self.add("Mul", own, np.array(scale, np.float32)),
            self.add("Mul", self.add("Slice", padded, [0], [-2], [1]), before),
            self.add("Mul", self.add("Slice", padded, [2], [WINDOW + 2], [1]), after),
            self.add("Slice", self.weights["places"], [0], self.add("Shape", "tokens")),
        )

    def layer(self, name: str, states: str) -> str:
        attended = self.attention(f"{name}.project", self.norm(f"{name}.attention_norm", states))
        states = self.add("Add", states, self.linear(f"{name}.merge", attended))
        inner = self.add("Relu", self.linear(f"{name}.widen", self.norm(f"{name}.inner_norm", states)))
        return self.add("Add", states, self.linear(f"{name}.narrow", inner))

    def head(self, name: str, states: str) -> str:
        """A row with a value for each token. It stays in floats, as quantising would cost more than it saves."""
        weight, bias = self.parameters(name)
        return self.add("Gemm", weight.T, states, bias, transB=1)

    def scores(self, states: str) -> str:
        """One output, as each costs a call across the binding: the lures' log-odds, then each token's share."""
        states = self.add("Squeeze", self.norm("norm", states), [0])
        attention = self.add("Softmax", self.head("attend", states))
        lures = self.add("Gemm", self.add("Gemm", attention, states), *self.parameters("lures"))
        shares = self.add("Mul", attention, self.head("judge", states))
        return self.add("Squeeze", self.add("Concat", lures, shares, axis=1), [0])


class Int8Graph(Graph):
    """The layers' weights have a scale for each output, and their inputs one that is found as they are read."""

    def quantised(self, name: str) -> tuple[NDArray[np.int8], NDArray[np.float32], NDArray[np.float32]]:
        weight, bias = self.parameters(name)
        scales = np.abs(weight).max(0) / LARGEST_WEIGHT
        return np.round(weight / scales).astype(np.int8), scales, bias

    def linear(self, name: str, states: str) -> str:
        weight, scales, bias = self.quantised(name)
        return self.add("DynamicQuantizeMatMul", states, weight, scales, "", bias)

    def attention(self, name: str, states: str) -> str:
        weight, scales, bias = self.quantised(name)
        rounded = self.add("DynamicQuantizeLinear", states)
        scale, zero = f"{rounded}.scale", f"{rounded}.zero"
        self.nodes[-1].output.extend([scale, zero])
        return self.add("QAttention", rounded, weight, bias, scale, scales, "", zero, num_heads=SHAPE.heads)


def write_graph(student: dict[str, Any], path: Path, kind: type[Graph] = Graph) -> None:
    """Takes what a student-N.pt holds. The embeddings are int8 in either kind of graph."""
    graph = kind(student["encoder"])
    states = graph.embed(student["table"].numpy(), student["scale"])
    for layer in range(SHAPE.layers):
        states = graph.layer(f"layers.{layer}", states)
    graph.scores(states)
    graph.nodes[-1].output[0] = "scores"
    tokens = helper.make_tensor_value_info("tokens", TensorProto.INT32, ["length"])
    scores = helper.make_tensor_value_info("scores", TensorProto.FLOAT, ["scores"])
    whole = helper.make_graph(graph.nodes, "student", [tokens], [scores], graph.constants)
    onnx.save(helper.make_model(whole, opset_imports=OPERATOR_SETS, ir_version=8), path)
