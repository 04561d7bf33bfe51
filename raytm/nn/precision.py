"""The kind of numbers in which training multiplies matrices."""

from contextlib import AbstractContextManager
from typing import Literal

import torch

from raytm.nn.devices import has_bfloat16
from raytm.nn.kernels.library import library
from raytm.nn.kernels.products import KernelProducts

Precision = Literal["float32", "bfloat16", "int16"]


def has_kernels(device: torch.device) -> bool:
    return device.type == "cpu" and library() is not None


def fastest_precision(device: torch.device) -> Precision:
    if has_bfloat16(device):
        return "bfloat16"
    return "int16" if has_kernels(device) else "float32"


def fastest_for_muon(device: torch.device) -> Precision:
    """16-bit integers are exact enough to halve its work. Only Intel's AMX makes up for that."""
    if has_kernels(device) and not torch.cpu.get_capabilities().get("amx_bf16"):
        return "int16"
    return fastest_precision(device)


def multiplying_in(precision: Precision, device: torch.device) -> AbstractContextManager[object]:
    if precision != "bfloat16" and has_kernels(device):
        return KernelProducts(int16=precision == "int16")
    return torch.autocast(device.type, torch.bfloat16, precision == "bfloat16")
