"""The kind of numbers in which training multiplies matrices."""

from contextlib import AbstractContextManager
from typing import Literal

import torch

from raytm.nn.devices import has_bfloat16
from raytm.nn.kernels.library import library
from raytm.nn.kernels.products import Int16Products

Precision = Literal["float32", "bfloat16", "int16"]


def fastest_precision(device: torch.device) -> Precision:
    if has_bfloat16(device):
        return "bfloat16"
    return "int16" if device.type == "cpu" and library() else "float32"


def multiplying_in(precision: Precision, device: torch.device) -> AbstractContextManager[object]:
    if precision == "int16":
        return Int16Products()
    return torch.autocast(device.type, torch.bfloat16, precision == "bfloat16")
