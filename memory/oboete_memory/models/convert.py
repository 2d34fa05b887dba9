"""Turn a publisher's BERT weights into an int8 CTranslate2 model, with NumPy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

from ctranslate2 import specs
from tokenizers import Tokenizer

from oboete_memory.models.embedding import PIECES
from oboete_memory.models.weights import Weights


def write_bert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    spec = _bert(config, Weights(source / "model.safetensors"))
    write_int8(spec, config["vocab_size"], source, target)
    shutil.copy(source / PIECES, target)


def write_int8(spec: Any, vocabulary_size: int, source: Path, target: Path) -> None:
    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    tokens = {index: token for token, index in tokenizer.get_vocab().items()}
    ids = range(vocabulary_size)  # A table may have more rows than there are tokens.
    spec.register_vocabulary([tokens.get(i, f"<unused{i}>") for i in ids])
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(target))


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
