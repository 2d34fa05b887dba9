"""A publisher's weights, as NumPy arrays."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from oboete_memory.learned.embedder import Tensor

_STORED_AS = {"F32": "<f4", "F16": "<f2", "BF16": "<u2"}


class Weights:
    """Safetensors files. Their own library can't give NumPy the bfloat16 that SmolLM2 uses."""

    def __init__(self, *paths: Path) -> None:
        self._index: dict[str, dict[str, Any]] = {}
        for path in paths:
            with path.open("rb") as file:
                length = min(int.from_bytes(file.read(8), "little"), path.stat().st_size)
                index = json.loads(file.read(length))
            index.pop("__metadata__", None)
            for name, entry in index.items():
                place = {"path": path, "offset": 8 + length + entry["data_offsets"][0]}
                self._index[name.removeprefix("model.")] = entry | place

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._index[name]["shape"])

    def rows(self, name: str, start: int, stop: int) -> Tensor:
        entry, (height, *row) = self._index[name], self.shape(name)
        stored, width = np.dtype(_STORED_AS[entry["dtype"]]), math.prod(row)
        count = min(stop, height) - start
        offset = entry["offset"] + start * width * stored.itemsize
        raw = np.fromfile(entry["path"], stored, count * width, offset=offset)
        if entry["dtype"] == "BF16":  # the upper half of a float32
            raw = (raw.astype("<u4") << 16).view("<f4")
        return raw.astype(np.float32, copy=False).reshape(count, *row)

    def __getitem__(self, name: str) -> Tensor:
        return self.rows(name, 0, self.shape(name)[0])

    def __iter__(self) -> Iterator[str]:
        return iter(self._index)

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def fused(self, *layers: str) -> tuple[Tensor, Tensor]:
        """The matrix and the bias of several linear layers, as those of one."""
        matrices = [self[f"{layer}.weight"] for layer in layers]
        biases = [
            self[f"{layer}.bias"] if f"{layer}.bias" in self else np.zeros(len(matrix), np.float32)
            for layer, matrix in zip(layers, matrices, strict=True)
        ]
        return np.concatenate(matrices), np.concatenate(biases)

    def fill_linear(self, spec: Any, *layers: str) -> None:
        spec.weight, bias = self.fused(*layers)
        if bias.any():
            spec.bias = bias

    def fill_norm(self, spec: Any, layer: str) -> None:
        spec.gamma = self[f"{layer}.weight"]
        if f"{layer}.bias" in self:
            spec.beta = self[f"{layer}.bias"]


def projections(attention: str, letters: str) -> list[str]:
    return [f"{attention}.{letter}_proj" for letter in letters]
