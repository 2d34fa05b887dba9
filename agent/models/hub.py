"""Pin a chat model that is not in `models.lock`, from what Hugging Face says of it."""

import hashlib
import io
import json
import re
from dataclasses import dataclass

from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url
from huggingface_hub.errors import GatedRepoError, RepositoryNotFoundError
from pydantic import ValidationError

from agent.models.gguf_vocabulary import SENTENCEPIECE, pre_tokenizer
from agent.models.library import ModelError
from agent.models.llama_gguf import LlamaConfig
from oboete_memory.models.download import transfer
from oboete_memory.models.lock import PinnedFile, PinnedModel, is_plain_path

_QUANTS = (
    "Q4_K_M",
    "Q4_0",
    "Q4_K_S",
    "Q4_K_XL",
    "IQ4_NL",
    "IQ4_XS",
    "Q4_1",
    "Q4",
    "Q5_K_M",
    "Q8_0",
)
_PART = re.compile(r"-\d{5}-of-\d{5}(?=\.gguf$)")
_WEIGHTS = re.compile(r"model(-\d+-of-\d+)?\.safetensors")
_NEEDED = ("config.json", "tokenizer.json", "tokenizer_config.json")
_OPTIONAL = ("chat_template.jinja", SENTENCEPIECE)
_MOST_TO_READ = 2**26  # bytes, of a file that is read into RAM
_TIMEOUT = 10  # seconds


@dataclass(frozen=True)
class _Repository:
    name: str
    revision: str
    paths: list[str]

    def read(self, path: str) -> bytes:
        size = self._describe(path)[0]
        if size > _MOST_TO_READ:
            raise ValueError(f"{path} is too large")
        content = io.BytesIO()
        transfer(self._url(path), content, size)
        return content.getvalue()

    def pin_file(self, path: str) -> PinnedFile:
        size, etag = self._describe(path)
        # Only a large file's ETag is its SHA-256.
        sha256 = etag if len(etag) == 64 else hashlib.sha256(self.read(path)).hexdigest()
        return PinnedFile(path=path, size=size, sha256=sha256)

    def _describe(self, path: str) -> tuple[int, str]:
        found = get_hf_file_metadata(self._url(path), token=False, timeout=_TIMEOUT)
        return found.size or 0, found.etag or ""

    def _url(self, path: str) -> str:
        return hf_hub_url(self.name, path, revision=self.revision)


def look_up(repository: str, quant: str | None, file: str | None) -> PinnedModel:
    """What can be told to be of no use is refused here, before any weights are downloaded."""
    gated = f"{repository} is gated. Download a GGUF file of it yourself, and give its path."
    try:
        info = HfApi(token=False).model_info(repository, timeout=_TIMEOUT)
        if info.gated:
            raise ModelError(gated)
        paths = [each.rfilename for each in info.siblings or [] if is_plain_path(each.rfilename)]
        return _pin(_Repository(repository, info.sha or "", sorted(paths)), quant, file)
    except ModelError:
        raise
    except GatedRepoError as error:
        raise ModelError(gated) from error
    except RepositoryNotFoundError as error:
        raise ModelError(
            f"{repository} was not found, here or among Hugging Face's public models."
        ) from error
    except Exception as error:  # The hub's client raises its HTTP library's errors too.
        reason = " ".join(str(error).split())
        raise ModelError(f"Can't look up {repository} on Hugging Face ({reason}).") from error


def _pin(repository: _Repository, quant: str | None, file: str | None) -> PinnedModel:
    # An mmproj file is a model's eyes, and can't talk.
    ready = [path for path in repository.paths if path.endswith(".gguf") and "mmproj" not in path]
    is_ready = bool(ready or quant or file)
    paths = _choose(repository.name, ready, quant, file) if is_ready else _sources(repository)
    return PinnedModel(
        kind="gguf" if is_ready else "llama-safetensors",
        repository=repository.name,
        revision=repository.revision,
        licence="the publisher's",
        files=[repository.pin_file(path) for path in paths],
    )


def _choose(repository: str, paths: list[str], quant: str | None, file: str | None) -> list[str]:
    """The one model that is meant, in all its parts."""
    models = sorted({_PART.sub("", path) for path in paths}, key=lambda path: (len(path), path))
    if file:
        meant = [model for model in models if model.lower() == _PART.sub("", file).lower()]
    else:
        meant = [
            model
            for wanted in ([quant] if quant else _QUANTS)
            for model in models
            if re.search(rf"(^|[-._/]){re.escape(wanted)}[-./]", model, re.IGNORECASE)
        ]
        if not quant and len(models) == 1:
            meant = models
    if not meant:
        offer = f"Name one of {', '.join(models)}." if models else "It has no GGUF files."
        raise ModelError(f"{repository} has no {file or quant or '4-bit file'}. {offer}")
    return [path for path in paths if _PART.sub("", path) == meant[0]]


def _sources(repository: _Repository) -> list[str]:
    """The files that a GGUF is made from."""
    weights = [path for path in repository.paths if _WEIGHTS.fullmatch(path)]
    try:
        if not weights or not set(_NEEDED) <= set(repository.paths):
            raise ValueError("it has no safetensors with a tokenizer")
        config = json.loads(repository.read("config.json"))
        if (architecture := config.get("model_type")) != "llama":
            raise ValueError(f"its architecture, {architecture}, is unsupported")
        try:
            LlamaConfig.model_validate(config)
        except ValidationError as error:
            raise ValueError(f"its {error.errors()[0]['loc'][-1]} is unsupported") from error
        if SENTENCEPIECE not in repository.paths:
            pre_tokenizer(json.loads(repository.read("tokenizer.json")))
    except ValueError as error:
        raise ModelError(
            f"Can't convert {repository.name}: {error}. Use a GGUF file or repository of it."
        ) from error
    return [*_NEEDED, *(path for path in _OPTIONAL if path in repository.paths), *weights]
