"""Write a Llama-architecture model as 4-bit GGUF, by the conventions of llama.cpp's converter."""

import json
import math
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import Any, Literal

import gguf
import numpy as np
import numpy.typing as npt
from gguf import GGMLQuantizationType as Format
from pydantic import AliasChoices, BaseModel, Field, model_validator

from agent.models.gguf_vocabulary import add_vocabulary
from oboete_memory.learned.embedder import Tensor
from oboete_memory.models.weights import Weights

_HEADS_AT_ONCE = 16  # A matrix is read this many heads' rows at a time, to need little RAM.
_VOCABULARY_MATRICES = ("token_embd.weight", "output.weight")


class Rope(BaseModel):
    """How positions are encoded."""

    rope_type: Literal["default", "linear", "llama3"] = Field(
        "default", validation_alias=AliasChoices("rope_type", "type")
    )
    rope_theta: float = 10_000
    factor: float = 1
    low_freq_factor: float = 1
    high_freq_factor: float = 4
    original_max_position_embeddings: int = 8192


class LlamaConfig(BaseModel):
    """`config.json`"""

    model_type: Literal["llama"]
    vocab_size: int
    hidden_size: int
    intermediate_size: int
    num_hidden_layers: int
    num_attention_heads: int = Field(gt=0)
    num_key_value_heads: int
    head_dim: int
    max_position_embeddings: int
    rms_norm_eps: float
    rope: Rope
    quantization_config: None = None

    @model_validator(mode="before")
    @classmethod
    def _fill_in(cls, config: Any) -> Any:
        given = {key: value for key, value in config.items() if value is not None}
        heads = given.get("num_attention_heads") or 1
        return {
            "num_key_value_heads": heads,
            "head_dim": given.get("hidden_size", 0) // heads,
            "rope": given | given.get("rope_scaling", {}) | given.get("rope_parameters", {}),
        } | given


def write_gguf(source: Path, target: Path, go_on: Callable[[], None]) -> None:
    """`go_on` is called often, and may raise."""
    config = LlamaConfig.model_validate(json.loads((source / "config.json").read_bytes()))
    weights = Weights(*sorted(source.glob("*.safetensors")))
    names = _gguf_names(weights, config)
    with closing(gguf.GGUFWriter(target, "llama")) as writer:
        _add_dimensions(writer, config)
        add_vocabulary(writer, source, config.vocab_size)
        for original, name in names.items():
            shape = weights.shape(original)
            format_ = _format(name, shape)
            size = math.prod(gguf.quant_shape_to_byte_shape(shape, format_))
            writer.add_tensor_info(name, shape, np.dtype(np.float32), size, format_)
        computed = _rope_factors(config)
        for name, tensor in computed.items():
            writer.add_tensor_info(name, tensor.shape, tensor.dtype, tensor.nbytes)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for original, name in names.items():
            go_on()
            writer.write_tensor_data(_quantized(weights, original, name, config.head_dim))
        for tensor in computed.values():
            writer.write_tensor_data(tensor)


def _gguf_names(weights: Weights, config: LlamaConfig) -> dict[str, str]:
    known = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config.num_hidden_layers)
    names = {}
    for original in weights:
        if original.endswith("rotary_emb.inv_freq"):  # llama.cpp computes these itself
            continue
        full = original if original.startswith("lm_head") else f"model.{original}"
        if not (name := known.get_name(full, try_suffixes=(".weight", ".bias"))):
            raise ValueError(f"Llama has no tensor {original}")
        names[original] = name
    return names


def _add_dimensions(writer: gguf.GGUFWriter, config: LlamaConfig) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q4_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(config.head_dim)
    writer.add_value_length(config.head_dim)
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)
    writer.add_rope_dimension_count(config.head_dim)
    writer.add_rope_freq_base(config.rope.rope_theta)
    if config.rope.rope_type == "linear":
        writer.add_rope_scaling_type(gguf.RopeScalingType.LINEAR)
        writer.add_rope_scaling_factor(config.rope.factor)


def _rope_factors(config: LlamaConfig) -> dict[str, Tensor]:
    """Llama 3 slows its long waves by `factor`, leaves the short ones, and blends in between."""
    rope = config.rope
    if rope.rope_type != "llama3":
        return {}
    frequencies = rope.rope_theta ** -(np.arange(0, config.head_dim, 2) / config.head_dim)
    turns = rope.original_max_position_embeddings * frequencies / (2 * np.pi)
    speed = np.interp(turns, [rope.low_freq_factor, rope.high_freq_factor], [1 / rope.factor, 1])
    return {"rope_freqs.weight": (1 / speed).astype(np.float32)}


def _format(name: str, shape: tuple[int, ...]) -> Format:
    if len(shape) == 1:
        return Format.F32
    if shape[1] % gguf.GGML_QUANT_SIZES[Format.Q4_0][0]:  # Its rows are not whole blocks.
        return Format.F16
    return Format.Q8_0 if name in _VOCABULARY_MATRICES else Format.Q4_0


def _quantized(weights: Weights, original: str, name: str, head: int) -> npt.NDArray[Any]:
    shape, step = weights.shape(original), head * _HEADS_AT_ONCE
    parts = []
    for start in range(0, shape[0], step):
        rows = weights.rows(original, start, start + step)
        if ".attn_q." in name or ".attn_k." in name:
            # Transformers rotates a head's two halves together, and llama.cpp its neighbours.
            rows = rows.reshape(-1, 2, head // 2, *shape[1:]).swapaxes(1, 2).reshape(rows.shape)
        parts.append(gguf.quantize(rows, _format(name, shape)))
    return np.concatenate(parts)
