"""Turn publishers' weights into what Oboete runs: int8 models and 4-bit GGUF, with no torch."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ctranslate2 import specs

from agent.models.gguf_file import is_gguf
from agent.models.llama_gguf import write_gguf
from agent.models.piper_graphs import split_voice
from agent.models.whisper_graphs import write_graphs
from oboete_memory.models.convert import write_bert, write_int8
from oboete_memory.models.lock import PinnedModel
from oboete_memory.models.weights import Weights, projections


def convert(pin: PinnedModel, source: Path, target: Path, go_on: Callable[[], None]) -> None:
    """A long conversion calls `go_on` often, which may raise."""
    if pin.is_ready_made:
        for file in pin.files:
            if pin.kind == "gguf" and not is_gguf(source / file.name):
                raise ValueError(f"{file.name} is not a GGUF file")
            shutil.move(source / file.name, target)
        if pin.kind == "piper":
            split_voice(target / pin.files[0].name, target)
    elif pin.kind == "llama-safetensors":
        write_gguf(source, target / "model.gguf", go_on)
    elif pin.kind == "bert":
        write_bert(source, target)
    else:
        _write_whisper(source, target)


def _write_whisper(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    generation = json.loads((source / "generation_config.json").read_bytes())
    weights = Weights(source / "model.safetensors")
    write_graphs(config, weights, target)
    write_int8(_whisper(config, generation, weights), config["vocab_size"], source, target)
    shutil.copy(source / "tokenizer.json", target)


def _whisper(config: dict[str, Any], generation: dict[str, Any], weights: Weights) -> Any:
    spec = specs.WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    linear, norm = weights.fill_linear, weights.fill_norm
    linear(spec.encoder.conv1, "encoder.conv1")
    linear(spec.encoder.conv2, "encoder.conv2")
    linear(spec.decoder.embeddings, "decoder.embed_tokens")
    linear(spec.decoder.projection, "decoder.embed_tokens")
    for side, stack in (("encoder", spec.encoder), ("decoder", spec.decoder)):
        stack.position_encodings.encodings = weights[f"{side}.embed_positions.weight"]
        norm(stack.layer_norm, f"{side}.layer_norm")
        for index, layer in enumerate(stack.layer):
            at = f"{side}.layers.{index}"
            linear(layer.self_attention.linear[0], *projections(f"{at}.self_attn", "qkv"))
            linear(layer.self_attention.linear[1], f"{at}.self_attn.out_proj")
            norm(layer.self_attention.layer_norm, f"{at}.self_attn_layer_norm")
            linear(layer.ffn.linear_0, f"{at}.fc1")
            linear(layer.ffn.linear_1, f"{at}.fc2")
            norm(layer.ffn.layer_norm, f"{at}.final_layer_norm")
            if side == "decoder":
                linear(layer.attention.linear[0], *projections(f"{at}.encoder_attn", "q"))
                linear(layer.attention.linear[1], *projections(f"{at}.encoder_attn", "kv"))
                linear(layer.attention.linear[2], f"{at}.encoder_attn.out_proj")
                norm(layer.attention.layer_norm, f"{at}.encoder_attn_layer_norm")
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    return spec
