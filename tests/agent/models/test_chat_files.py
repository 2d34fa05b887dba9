import io
import json

import gguf
import numpy as np
import pytest
from sentencepiece import SentencePieceTrainer

from agent.models.chat_files import chat_file, expected_bytes, installed_chat_file, library_name
from agent.models.library import Library, ModelError
from oboete_memory.models.checksums import folder_checksum
from oboete_memory.models.folder import models_folder

CONFIG = {
    "model_type": "llama",
    "vocab_size": 12,
    "hidden_size": 32,
    "intermediate_size": 40,
    "num_hidden_layers": 1,
    "num_attention_heads": 8,
    "num_key_value_heads": 2,
    "max_position_embeddings": 64,
    "rms_norm_eps": 1e-5,
    "rope_scaling": None,
}
TOKENIZER = {
    "pre_tokenizer": {"pretokenizers": [{"type": "Digits"}, {"type": "ByteLevel"}]},
    "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
    "added_tokens": [
        {"id": 9, "content": "<|end|>", "special": False},
        {"id": 10, "content": "<think>", "special": False},
    ],
}


@pytest.fixture
def library(tmp_path):
    return Library(tmp_path / "models")


def numbered_rows(height, width):
    return np.arange(height, dtype="<f2").repeat(width).reshape(height, width)


def safetensors(tensors):
    index, body = {"__metadata__": {}}, b""
    for name, tensor in tensors.items():
        offsets = [len(body), len(body) + tensor.nbytes]
        index[name] = {"dtype": "F16", "shape": tensor.shape, "data_offsets": offsets}
        body += tensor.tobytes()
    header = json.dumps(index).encode()
    return len(header).to_bytes(8, "little") + header + body


def llama(config=(), tokenizer=()):
    layer = {
        "model.layers.0.self_attn.k_proj.weight": numbered_rows(8, 32),
        "model.layers.0.self_attn.v_proj.weight": numbered_rows(8, 32),
        "model.layers.0.mlp.down_proj.weight": numbered_rows(32, 40),
    }
    ends = {
        "model.embed_tokens.weight": numbered_rows(12, 32),
        "model.norm.weight": np.ones(32, "<f2"),
    }
    return {
        "config.json": json.dumps(CONFIG | dict(config)).encode(),
        "tokenizer.json": json.dumps(TOKENIZER | dict(tokenizer)).encode(),
        "tokenizer_config.json": b'{"eos_token": "<|end|>"}',
        "chat_template.jinja": b"{{ messages }}",
        "model-00001-of-00002.safetensors": safetensors(layer),
        "model-00002-of-00002.safetensors": safetensors(ends),
    }


def read(file):
    reader = gguf.GGUFReader(file)
    fields = {name: field.contents() for name, field in reader.fields.items()}
    return fields, {tensor.name: tensor for tensor in reader.tensors}


def test_safetensors_are_converted_as_llama_cpp_expects(tmp_path, library, hub):
    hub.files = llama()
    fields, tensors = read(chat_file(library, "owner/repo"))
    assert {name: tensor.tensor_type.name for name, tensor in tensors.items()} == {
        "blk.0.attn_k.weight": "Q4_0",
        "blk.0.attn_v.weight": "Q4_0",
        "blk.0.ffn_down.weight": "F16",
        "token_embd.weight": "Q8_0",
        "output_norm.weight": "F32",
    }
    for part, rows in (("k", [0, 2, 1, 3, 4, 6, 5, 7]), ("v", list(range(8)))):
        tensor = tensors[f"blk.0.attn_{part}.weight"]
        assert gguf.dequantize(tensor.data, tensor.tensor_type)[:, 0].tolist() == rows
    kinds = [gguf.TokenType(kind).name for kind in fields["tokenizer.ggml.token_type"]]
    assert [kinds[0], *kinds[9:]] == ["NORMAL", "CONTROL", "USER_DEFINED", "UNUSED"]
    assert fields["tokenizer.ggml.pre"] == "smollm" and fields["tokenizer.ggml.eos_token_id"] == 9
    assert fields["tokenizer.ggml.merges"] == ["a b"]
    assert fields["tokenizer.chat_template"] == "{{ messages }}"
    assert not list(tmp_path.rglob("*.safetensors"))


def test_sentencepiece_and_stretched_positions_are_converted(library, hub):
    pieces = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(["ab ba"]), model_writer=pieces, vocab_size=6, minloglevel=2
    )
    rope = {"rope_type": "llama3", "factor": 32, "original_max_position_embeddings": 64}
    hub.files = llama({"rope_scaling": rope, "rope_theta": 500_000}, {"pre_tokenizer": None})
    hub.files["tokenizer.model"] = pieces.getvalue()
    fields, tensors = read(chat_file(library, "owner/repo"))
    assert fields["tokenizer.ggml.model"] == "llama"
    assert fields["tokenizer.ggml.tokens"][:3] == ["<unk>", "<s>", "</s>"]
    assert fields["llama.rope.freq_base"] == 500_000
    assert tensors["rope_freqs.weight"].data.tolist() == [1, 32]


def test_a_stopped_conversion_keeps_its_download(tmp_path, library, hub):
    def stop(*_):
        if list(tmp_path.rglob("model.gguf")):
            raise KeyboardInterrupt

    hub.files = llama()
    with pytest.raises(KeyboardInterrupt):
        chat_file(library, "owner/repo", stop)
    assert installed_chat_file(library, "owner/repo") is None
    assert len(read(chat_file(library, "owner/repo"))[1]) == 5
    assert len([path for path, _ in hub.downloads if path.endswith(".safetensors")]) == 2


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        ("owner/repo", ["m-Q4_K_M.gguf"]),
        ("owner/repo:q4_0", ["m-Q4_0.gguf"]),
        ("owner/repo/m-Q2_K.gguf", ["m-Q2_K.gguf"]),
        ("owner/repo:Q8_0", ["big/m-Q8_0-00001-of-00002.gguf", "big/m-Q8_0-00002-of-00002.gguf"]),
    ],
)
def test_a_gguf_is_chosen_and_then_needs_no_network(tmp_path, library, hub, name, chosen):
    others = ["m-Q2_K.gguf", "m-Q4_0_8_8.gguf", "m-Q4_0.gguf", "m-Q4_K_M.gguf", "m-f16.gguf"]
    hub.files = {path: b"GGUF" + path.encode() for path in (*others, *chosen)}
    assert installed_chat_file(library, name) is expected_bytes(library, name) is None
    seen = set()
    file = chat_file(library, name, lambda name, *_: seen.add(name))
    assert file.read_bytes() == hub.files[chosen[0]] and seen == {name}

    hub.paths.clear()
    later = Library(tmp_path / "models")
    assert chat_file(later, name) == installed_chat_file(later, name.upper()) == file
    assert expected_bytes(later, name) == sum(len(hub.files[path]) for path in chosen)
    assert not later.repair(library_name(later, name)) and not hub.paths


@pytest.mark.parametrize(
    ("name", "files", "cause"),
    [
        ("owner/other", {}, "not found"),
        ("owner/repo:Q5_0", {"m-Q4_0.gguf": b"GGUF"}, "no Q5_0. Name one of m-Q4_0.gguf"),
        ("owner/repo", {"m.gguf": b"<html>"}, "not a GGUF file"),
        ("owner/repo", {"mmproj-Q4_0.gguf": b"GGUF"}, "no safetensors"),
        ("owner/repo", llama({"model_type": "gpt2"}), "gpt2, is unsupported. Use a GGUF"),
        ("owner/repo", llama({"rope_scaling": {"type": "yarn"}}), "unsupported. Use a GGUF"),
        ("owner/repo", llama({"quantization_config": {}}), "quantization_config is unsupported"),
        ("owner/repo", llama(tokenizer={"pre_tokenizer": None}), "tokenizer is of an unknown"),
        ("owner/repo", llama() | {"model.safetensors": b"rubbish, all of it"}, "Can't use"),
    ],
)
def test_a_repository_of_no_use_says_why(tmp_path, library, hub, name, files, cause):
    hub.files = files
    with pytest.raises(ModelError, match=cause):
        chat_file(library, name)
    assert not list(tmp_path.glob("models/*/"))


def test_a_gated_repository_says_so(library, hub):
    hub.gated = "manual"
    with pytest.raises(ModelError, match="is gated"):
        chat_file(library, "owner/repo")


@pytest.mark.parametrize("path", ["../../m.gguf", "a/../../m.gguf", "..\\m.gguf", "C:m.gguf"])
def test_no_path_from_the_hub_leaves_the_folder(tmp_path, library, hub, path):
    hub.files = {path: b"GGUF"}
    with pytest.raises(ModelError, match="has no"):
        chat_file(library, f"owner/repo/{path}")
    assert not list(tmp_path.iterdir())


def test_a_file_of_the_users_own_is_used_where_it_is(tmp_path, library):
    file = tmp_path / "mine.bin"
    file.write_bytes(b"GGUF...")
    assert chat_file(library, str(file)) == file and expected_bytes(library, str(file)) == 7


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("notes.txt", "not a GGUF file"),
        (".", "is a folder"),
        ("models/mine.gguf", "no file"),
        ("llama3", "no file llama3.*SmolLM2-1.7B-Instruct"),
        ("whisper-tiny", "no file"),
        ("x" * 5000, "Can't read"),
    ],
    ids=lambda text: text[:20],
)
def test_any_other_name_says_what_is_wrong(tmp_path, library, hub, monkeypatch, name, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("GG")
    with pytest.raises(ModelError, match=cause):
        chat_file(library, name)
    assert not hub.paths


@pytest.mark.parametrize("name", ["qwen2.5-1.5b-instruct", "QWEN/Qwen2.5-1.5B-Instruct-gguf"])
def test_the_size_of_a_pinned_model_is_known_beforehand(library, name):
    assert expected_bytes(library, name) == 1_117_320_736
    assert installed_chat_file(library, name) is None


@pytest.mark.slow
def test_a_real_conversion_gives_the_pinned_bytes():
    library = Library(models_folder())
    file, pin = chat_file(library, "SmolLM2-135M-Instruct"), library.pin("SmolLM2-135M-Instruct")
    assert (folder_checksum(file.parent), file.stat().st_size) == (pin.installed, pin.gguf_size)
