"""Whisper's decoder as two ONNX graphs, which `audio.stt.decoding` runs.

cross.onnx   the encoder's states → each layer's keys and values of them
step.onnx    some tokens, and the keys and values so far → logits, and the grown keys and values
"""

from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from oboete_memory.models.weights import Weights, projections

# Seven bits: with eight, the sums of processors that lack VNNI can saturate.
_LARGEST_WEIGHT = 63
_MICROSOFT = "com.microsoft"  # the domain of onnxruntime's own operators


def write_decoder(config: dict[str, Any], weights: Weights, folder: Path) -> None:
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    _cross(_Graph(weights, heads), layers).save(folder / "cross.onnx")
    _step(_Graph(weights, heads), layers).save(folder / "step.onnx")
    np.save(folder / "tokens.npy", weights["decoder.embed_tokens.weight"].astype(np.float16))
    np.save(folder / "positions.npy", weights["decoder.embed_positions.weight"])


def _cross(graph: "_Graph", layers: int) -> "_Graph":
    states = graph.input("states")
    for layer in range(layers):
        for name in projections(f"decoder.layers.{layer}.encoder_attn", "kv"):
            graph.output(graph.split_heads(graph.linear(states, name)))
    return graph


def _step(graph: "_Graph", layers: int) -> "_Graph":
    x, causal, weighting = map(graph.input, ("embedded", "causal", "weighting"))
    for layer in range(layers):
        at = f"decoder.layers.{layer}"

        normed = graph.norm(x, f"{at}.self_attn_layer_norm")
        fused = graph.split_heads(graph.linear(normed, *projections(f"{at}.self_attn", "qkv")))
        query, *new = (graph.heads_of(fused, part) for part in range(3))
        keys, values = (
            graph.output(graph.op("Concat", graph.input(f"past{2 * layer + i}"), each, axis=1))
            for i, each in enumerate(new)
        )
        attended = graph.attend(query, keys, values, causal)
        x = graph.op("Add", x, graph.linear(attended, f"{at}.self_attn.out_proj"))

        normed = graph.norm(x, f"{at}.encoder_attn_layer_norm")
        query = graph.split_heads(graph.linear(normed, f"{at}.encoder_attn.q_proj"))
        keys, values = (graph.input(f"cross{2 * layer + i}") for i in range(2))
        attended = graph.attend(query, keys, values, weighting)
        x = graph.op("Add", x, graph.linear(attended, f"{at}.encoder_attn.out_proj"))

        hidden = graph.linear(graph.norm(x, f"{at}.final_layer_norm"), f"{at}.fc1")
        x = graph.op("Add", x, graph.linear(graph.op("Gelu", hidden), f"{at}.fc2"))
    graph.output(graph.linear(graph.norm(x, "decoder.layer_norm"), "decoder.embed_tokens"))
    return graph


class _Graph:
    """Values are [tokens, width], or [heads, tokens, 64] once their heads are split."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self._weights = weights
        self._heads = heads
        self._graph = helper.make_graph([], "whisper", [], [])
        self._names = (f"v{number}" for number in count())

    def input(self, name: str) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        return name

    def output(self, name: str) -> str:
        self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        return name

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        result = next(self._names)
        self._graph.node.append(helper.make_node(kind, names, [result], **attributes))
        return result

    def linear(self, x: str, *layers: str) -> str:
        matrix, bias = self._weights.fused(*layers)
        scale = np.abs(matrix).max(axis=1) / _LARGEST_WEIGHT + np.float32(1e-12)
        integers = np.rint(matrix.T / scale).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", x, integers, scale, "", bias, domain=_MICROSOFT)

    def norm(self, x: str, layer: str) -> str:
        gamma, beta = self._weights[f"{layer}.weight"], self._weights[f"{layer}.bias"]
        return self.op("LayerNormalization", x, gamma, beta)

    def split_heads(self, x: str) -> str:
        return self.op("Transpose", self.op("Reshape", x, np.array([0, -1, 64])), perm=[1, 0, 2])

    def heads_of(self, fused: str, part: int) -> str:
        start, end = np.array([[part], [part + 1]]) * self._heads
        return self.op("Slice", fused, start, end)

    def attend(self, query: str, keys: str, values: str, bias: str) -> str:
        scores = self.op("FusedMatMul", query, keys, transB=1, alpha=64**-0.5, domain=_MICROSOFT)
        mixed = self.op("MatMul", self.op("Softmax", self.op("Add", scores, bias)), values)
        return self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), np.array([0, -1]))

    def save(self, path: Path) -> None:
        opsets = [helper.make_opsetid("", 20), helper.make_opsetid(_MICROSOFT, 1)]
        onnx.save(helper.make_model(self._graph, opset_imports=opsets, ir_version=9), path)

    def _constant(self, array: np.ndarray) -> str:
        name = next(self._names)
        self._graph.initializer.append(numpy_helper.from_array(array, name))
        return name
