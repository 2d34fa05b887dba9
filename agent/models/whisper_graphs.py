"""Whisper as two ONNX graphs, which `audio.stt.tight_window` runs.

encoder.onnx  a spectrogram, and the tails → the keys and values of every layer that attends to it
step.onnx     some tokens, and the keys and values so far → logits, and the grown keys and values
"""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from faster_whisper.feature_extractor import FeatureExtractor
from onnx import helper, numpy_helper

from audio.onnx import open_session
from audio.stt.network import FULL_WINDOW, padded
from audio.stt.tight_window import TAIL_POSITIONS
from oboete_memory.models.weights import Weights, projections

# Seven bits: with eight, the sums of processors that lack VNNI can saturate.
_LARGEST_WEIGHT = 63
_MICROSOFT = "com.microsoft"  # the domain of onnxruntime's own operators


def write_graphs(config: dict[str, Any], weights: Weights, folder: Path) -> None:
    heads = config["decoder_attention_heads"]
    _encoder(_Graph(weights, heads), config, weights).save(folder / "encoder.onnx")
    _step(_Graph(weights, heads), config["decoder_layers"]).save(folder / "step.onnx")
    np.save(folder / "tails.npy", _tails(folder / "encoder.onnx", config["num_mel_bins"], heads))
    np.save(folder / "tokens.npy", weights["decoder.embed_tokens.weight"].astype(np.float16))
    np.save(folder / "positions.npy", weights["decoder.embed_positions.weight"])


def _tails(encoder: Path, mels: int, heads: int) -> np.ndarray:
    # A click sets the level that the spectrogram's floor is measured from, as speech would.
    click = np.random.default_rng(0).normal(0, 0.05, 1600).astype(np.float32)
    session = open_session(encoder, threads=0)
    no_tail = np.zeros((heads, 0, 64), np.float32)
    inputs: dict[str, np.ndarray] = {each.name: no_tail for each in session.get_inputs()}
    inputs["spectrogram"] = padded(FeatureExtractor(feature_size=mels)(click), FULL_WINDOW)
    inputs["weighting"] = np.zeros(FULL_WINDOW // 2, np.float32)
    return np.stack([each[:, TAIL_POSITIONS] for each in session.run(None, inputs)])


def _encoder(graph: "_Graph", config: dict[str, Any], weights: Weights) -> "_Graph":
    x = graph.input("spectrogram", [1, config["num_mel_bins"], None])
    weighting, tails = graph.input("weighting"), (f"tail{number}" for number in count())
    for stride in (1, 2):
        kernel, bias = (weights[f"encoder.conv{stride}.{part}"] for part in ("weight", "bias"))
        x = graph.op("Gelu", graph.op("Conv", x, kernel, bias, pads=[1, 1], strides=[stride]))
    x = graph.op("Transpose", graph.op("Squeeze", x, np.array([0])), perm=[1, 0])
    positions, length = weights["encoder.embed_positions.weight"], graph.op("Shape", x, end=1)
    x = graph.op("Add", x, graph.op("Slice", positions, np.array([0]), length))

    def with_tail(of_speech: str) -> str:
        return graph.output(graph.op("Concat", of_speech, graph.input(next(tails)), axis=1))

    for layer in range(config["encoder_layers"]):
        at = f"encoder.layers.{layer}"
        query, keys, values = graph.query_keys_values(x, at)
        attended = graph.attend(query, with_tail(keys), with_tail(values), weighting)
        x = graph.op("Add", x, graph.linear(attended, f"{at}.self_attn.out_proj"))
        x = graph.feed_forward(x, at)
    states = graph.norm(x, "encoder.layer_norm")
    for layer in range(config["decoder_layers"]):
        for name in projections(f"decoder.layers.{layer}.encoder_attn", "kv"):
            with_tail(graph.split_heads(graph.linear(states, name)))
    return graph


def _step(graph: "_Graph", layers: int) -> "_Graph":
    x, causal, weighting = map(graph.input, ("embedded", "causal", "weighting"))
    for layer in range(layers):
        at = f"decoder.layers.{layer}"
        query, *new = graph.query_keys_values(x, at)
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
        x = graph.feed_forward(x, at)
    graph.output(graph.linear(graph.norm(x, "decoder.layer_norm"), "decoder.embed_tokens"))
    return graph


class _Graph:
    """Values are [tokens, width], or [heads, tokens, 64] once their heads are split."""

    def __init__(self, weights: Weights, heads: int) -> None:
        self._weights = weights
        self._heads = heads
        self._graph = helper.make_graph([], "whisper", [], [])
        self._names = (f"v{number}" for number in count())

    def input(self, name: str, shape: list[int | None] | None = None) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, shape))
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
        # Each row gets its own scale: a few hold huge values, which would drown all the others.
        peaks = self.op("ReduceMax", self.op("Abs", x), np.array([-1]))
        rows = self.op("Div", x, peaks)
        product = self.op("DynamicQuantizeMatMul", rows, integers, scale, domain=_MICROSOFT)
        product = self.op("Mul", product, peaks)
        return self.op("Add", product, bias) if bias.any() else product

    def norm(self, x: str, layer: str) -> str:
        gamma, beta = self._weights[f"{layer}.weight"], self._weights[f"{layer}.bias"]
        return self.op("LayerNormalization", x, gamma, beta)

    def split_heads(self, x: str) -> str:
        return self.op("Transpose", self.op("Reshape", x, np.array([0, -1, 64])), perm=[1, 0, 2])

    def query_keys_values(self, x: str, layer: str) -> Iterator[str]:
        normed = self.norm(x, f"{layer}.self_attn_layer_norm")
        fused = self.split_heads(self.linear(normed, *projections(f"{layer}.self_attn", "qkv")))
        for part in range(3):
            start, end = np.array([[part], [part + 1]]) * self._heads
            yield self.op("Slice", fused, start, end)

    def feed_forward(self, x: str, layer: str) -> str:
        hidden = self.linear(self.norm(x, f"{layer}.final_layer_norm"), f"{layer}.fc1")
        return self.op("Add", x, self.linear(self.op("Gelu", hidden), f"{layer}.fc2"))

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
