"""Turn publishers' weights into int8 CTranslate2 models and 4-bit GGUF, with NumPy alone."""

import json
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ctranslate2 import specs
from tokenizers import Tokenizer

from agent.models.checksums import is_gguf
from agent.models.embedding import PIECES
from agent.models.llama_gguf import write_gguf
from agent.models.lock import PinnedModel
from agent.models.weights import Weights, projections
from agent.models.whisper_graphs import write_decoder


def convert(pin: PinnedModel, source: Path, target: Path, go_on: Callable[[], None]) -> None:
    """A long conversion calls `go_on` often, which may raise."""
    if pin.is_ready_made:
        for file in pin.files:
            if pin.kind == "gguf" and not is_gguf(source / file.name):
                raise ValueError(f"{file.name} is not a GGUF file")
            shutil.move(source / file.name, target)
    elif pin.kind == "llama-safetensors":
        write_gguf(source, target / "model.gguf", go_on)
    else:
        _write_ctranslate2(pin, source, target)


def _write_ctranslate2(pin: PinnedModel, source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = Weights(source / "model.safetensors")
    if pin.kind == "whisper":
        generation = json.loads((source / "generation_config.json").read_bytes())
        spec = _whisper(config, generation, weights)
        write_decoder(config, weights, target)
    else:
        spec = _bert(config, weights)
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = {index: token for token, index in tokenizer.get_vocab().items()}
    ids = range(config["vocab_size"])  # A table may have more rows than there are tokens.
    spec.register_vocabulary([tokens.get(i, f"<unused{i}>") for i in ids])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))
    shutil.copy(source / (PIECES if pin.kind == "bert" else "tokenizer.json"), target)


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


def _bert(config: dict[str, Any], weights: Weights) -> Any:
    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=specs.EmbeddingsMerge.ADD,
    )
    linear, norm = weights.fill_linear, weights.fill_norm
    encoder.scale_embeddings = False
    linear(encoder.embeddings[0], "embeddings.word_embeddings")
    linear(encoder.embeddings[1], "embeddings.token_type_embeddings")
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings.LayerNorm")
    for index, layer in enumerate(encoder.layer):
        at = f"encoder.layer.{index}"
        inputs = (f"{at}.attention.self.{part}" for part in ("query", "key", "value"))
        linear(layer.self_attention.linear[0], *inputs)
        linear(layer.self_attention.linear[1], f"{at}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{at}.attention.output.LayerNorm")
        linear(layer.ffn.linear_0, f"{at}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{at}.output.dense")
        norm(layer.ffn.layer_norm, f"{at}.output.LayerNorm")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.unk_token = "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    return spec
