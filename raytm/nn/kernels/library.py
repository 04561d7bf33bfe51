"""Compiling the kernels for this CPU, with a compiler that pip installs, and calling them."""

import ctypes
import logging
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import torch
from torch import Tensor

_FLAGS = "-O3", "-g0", "-march=native", "-fno-math-errno", "-fno-builtin", "-shared", "-nostdlib"


def build(lanes: int) -> ctypes.CDLL:
    """It takes two seconds the first time. Zig keeps the result in its own cache."""
    sources = sorted(map(str, Path(__file__).parent.glob("*.c")))
    with TemporaryDirectory(prefix="raytm-") as folder:
        built = str(Path(folder, "kernels.so"))
        options = *_FLAGS, f"-DLANES={lanes}", f"-mprefer-vector-width={32 * lanes}"
        words = sys.executable, "-m", "ziglang", "cc", *options, *sources, "-o", built
        subprocess.run(words, check=True, capture_output=True, text=True, cwd=folder)
        kernels = ctypes.CDLL(built)
    threads = ctypes.cast(ctypes.CDLL(torch._C.__file__).torch_parallel_for, ctypes.c_void_p)
    ctypes.c_void_p.in_dll(kernels, "parallel_for").value = threads.value
    return kernels


@cache
def library() -> ctypes.CDLL | None:
    lanes = {"AVX2": 8, "AVX512": 16}.get(torch.backends.cpu.get_cpu_capability())
    if not (lanes and find_spec("ziglang")):
        return None
    try:
        return build(lanes)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = getattr(error, "stderr", None) or str(error)
        message = "training goes on more slowly, as its CPU kernels could not be built: %s"
        logging.getLogger(__name__).warning(message, cause.strip().splitlines()[0])
        return None


def can_take(tensor: Tensor) -> bool:
    return tensor.is_cpu and tensor.dtype in (torch.float32, torch.bfloat16) and bool(library())


def fields(**kinds: Any) -> list[tuple[str, Any]]:
    return list(kinds.items())


class Rows(ctypes.Structure):
    _fields_ = fields(start=ctypes.c_void_p, stride=ctypes.c_int64, half=ctypes.c_int64)

    @classmethod
    def of(cls, matrix: Tensor) -> Self:
        return cls(matrix.data_ptr(), matrix.stride(0), matrix.dtype == torch.bfloat16)


def call(name: str, work: ctypes.Structure) -> None:
    """Run a kernel on PyTorch's threads, with the scratch memory that it asks for."""
    kernels, threads = library(), ctypes.c_int64(torch.get_num_threads())
    measure = getattr(kernels, f"{name}_scratch")
    measure.restype = ctypes.c_int64
    scratch = torch.empty(measure(ctypes.byref(work), threads), dtype=torch.uint8)
    getattr(kernels, name)(ctypes.byref(work), ctypes.c_void_p(scratch.data_ptr()), threads)
