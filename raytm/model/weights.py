"""A network's weights as NumPy arrays, which are read from disk only as they are used."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

Weights = dict[str, np.ndarray]
"""NumPy has no bfloat16, so such a tensor holds its bits as uint16. `as_float32` reads them."""
_TYPES = {"F64": "<f8", "F32": "<f4", "F16": "<f2", "BF16": "<u2"}


def read_safetensors(paths: Iterable[Path]) -> Weights:
    """The library's own reader would copy every tensor, and needs PyTorch for bfloat16."""
    weights = {}
    for path in paths:
        content = np.asarray(np.memmap(path, np.uint8, "r"))
        start = 8 + int.from_bytes(content[:8].tobytes(), "little")
        if start > len(content):
            raise ValueError(f"{path.name} is no safetensors file")
        for name, tensor in json.loads(content[8:start].tobytes()).items():
            if name != "__metadata__" and (kind := _TYPES.get(tensor["dtype"])):
                first, last = (start + offset for offset in tensor["data_offsets"])
                if last > len(content):
                    raise ValueError(f"{path.name} is cut short")
                weights[name] = content[first:last].view(kind).reshape(tensor["shape"])
    return weights


def read_pickles(paths: Iterable[Path]) -> Weights:
    """PyTorch's older format. With `weights_only`, no file can run code."""
    import torch

    return {
        name: (tensor.view(torch.uint16) if tensor.dtype == torch.bfloat16 else tensor).numpy()
        for path in paths
        for name, tensor in torch.load(path, "cpu", weights_only=True).items()
    }


def as_float32(values: np.ndarray) -> np.ndarray:
    if values.dtype == np.uint16:
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)
