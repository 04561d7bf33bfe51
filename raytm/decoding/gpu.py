"""Choosing where a model translates: on CTranslate2 if it can use the device, else on PyTorch."""

import ctypes
import logging
import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, distribution
from importlib.util import find_spec

import ctranslate2

from raytm.core.errors import InputError
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.model.model import Model
from raytm.nn.devices import Device, cuda_problem

_CUBLAS = "cublas64_12.dll" if sys.platform == "win32" else "libcublas.so.12"
_LOG = logging.getLogger(__name__)


def load_cublas() -> bool:
    """CTranslate2 asks for cuBLAS 12 by name at its first product, and PyTorch brings only 13."""
    place = _CUBLAS
    # A wheel's library is on no search path, but once it is loaded it is found by its name.
    with suppress(PackageNotFoundError):
        files = distribution("nvidia-cublas-cu12").files or []
        place = next((str(file.locate()) for file in files if file.name == _CUBLAS), place)
    try:
        ctypes.CDLL(place)
    except OSError:
        return False
    return True


def ctranslate_problem() -> str | None:
    """Why CTranslate2 cannot use a GPU here, and the remedy."""
    if not ctranslate2.get_cuda_device_count():
        return "CTranslate2 finds no GPU.\nIts wheels use NVIDIA's, on x86-64 Linux and Windows."
    if not load_cublas():
        return f"CTranslate2 needs {_CUBLAS}, which is missing.\nRun: pip install 'raytm[cuda]'"
    return None


def open_decoder(model: Model, wanted: Device | None) -> CTranslateDecoder:
    """Without a wish, a GPU is used if there is one. A machine without any imports no PyTorch."""
    if wanted == "cpu" or not (wanted or ctranslate2.get_cuda_device_count()):
        return CTranslateDecoder(model)
    if not (problem := ctranslate_problem()):
        return CTranslateDecoder(model, "cuda")
    if not (reason := cuda_problem() if find_spec("torch") else problem):
        from raytm.decoding.pytorch import PyTorchDecoder

        _LOG.warning("translating on the GPU with PyTorch, which is slower: %s", problem)
        return PyTorchDecoder(model, "cuda")
    if wanted:
        raise InputError(f"the device is cuda, but {reason}")
    _LOG.warning("translating on the CPU: %s", problem)
    return CTranslateDecoder(model)
