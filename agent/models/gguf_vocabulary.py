"""A model's tokenizer and chat template, as GGUF states them."""

import json
from pathlib import Path
from typing import Any

import gguf
from gguf import TokenType

SENTENCEPIECE = "tokenizer.model"

_WORDS = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|DIGITS"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
# llama.cpp has each way of cutting text before byte-level BPE built in, under a name.
_PRE_TOKENIZERS: dict[tuple[str, ...], str] = {
    ("ByteLevel",): "gpt-2",
    ("Digits", "ByteLevel"): "smollm",
    (_WORDS.replace("DIGITS", r"\p{N}{1,3}"), "ByteLevel"): "llama-bpe",
    (_WORDS.replace("DIGITS", r"\p{N}"), "ByteLevel"): "qwen2",
}


def pre_tokenizer(tokenizer: dict[str, Any]) -> str:
    """llama.cpp's name for that of a `tokenizer.json`. With a wrong one, a model reads badly."""
    whole = tokenizer.get("pre_tokenizer") or {}
    steps = whole.get("pretokenizers", [whole])
    cuts = tuple(step.get("pattern", {}).get("Regex", step.get("type")) for step in steps)
    if cuts not in _PRE_TOKENIZERS:
        raise ValueError("its tokenizer is of an unknown kind")
    return _PRE_TOKENIZERS[cuts]


def add_vocabulary(writer: gguf.GGUFWriter, source: Path, size: int) -> None:
    tokenizer = json.loads((source / "tokenizer.json").read_bytes())
    tokens = [(f"[PAD{index}]".encode(), -1000.0, TokenType.UNUSED) for index in range(size)]
    has_pieces = (source / SENTENCEPIECE).exists()
    if has_pieces:
        for index, piece in enumerate(gguf.SentencePieceVocab(source).sentencepiece_tokens()):
            tokens[index] = piece
    else:
        for text, index in tokenizer["model"]["vocab"].items():
            tokens[index] = (text.encode(), 0.0, TokenType.NORMAL)
    for added in tokenizer["added_tokens"]:
        text = added["content"]
        # Some publishers forget to mark the tokens of their chat template as special.
        is_control = added["special"] or (text.startswith("<|") and text.endswith("|>"))
        kind = TokenType.CONTROL if is_control else TokenType.USER_DEFINED
        tokens[added["id"]] = (text.encode(), 0.0, kind)

    texts, scores, kinds = zip(*tokens, strict=True)
    writer.add_tokenizer_model("llama" if has_pieces else "gpt2")
    writer.add_tokenizer_pre("default" if has_pieces else pre_tokenizer(tokenizer))
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    if has_pieces:
        writer.add_token_scores(scores)
    settings = json.loads((source / "tokenizer_config.json").read_bytes())
    if (add_space := settings.get("add_prefix_space")) is not None:
        writer.add_add_space_prefix(add_space)
    special = gguf.SpecialVocab(source, load_merges=not has_pieces, n_vocab=size)
    special.add_to_gguf(writer, quiet=True)
