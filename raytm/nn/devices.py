"""Whether PyTorch can use a GPU, and in which precision. Importing this does not import it."""

from collections.abc import Collection
from functools import cache
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import torch

Device = Literal["cpu", "cuda"]


def cuda_problem() -> str | None:
    """Why PyTorch cannot use a GPU here, and the remedy."""
    import torch

    if torch.cuda.is_available():
        return None
    if not torch.backends.cuda.is_built():
        return (
            f"PyTorch {torch.__version__} is built without CUDA.\n"
            "With an NVIDIA GPU, install a build for CUDA. raytm uses no other kind of GPU."
        )
    return (
        f"PyTorch finds no GPU that works with CUDA {torch.version.cuda}.\nCheck that nvidia-smi "
        "lists the GPU and at least that CUDA version, and that CUDA_VISIBLE_DEVICES shows it."
    )


@cache
def has_bfloat16(device: "torch.device") -> bool:
    """Where it is only emulated, bfloat16 is up to 100 times slower than float32."""
    import torch

    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    features = torch.cpu.get_capabilities()
    return any(features.get(name) for name in ("avx512_bf16", "amx_bf16"))


def half_precision(network: str, supported: Collection[str]) -> str:
    """The type in which a GPU translates. T5's activations overflow in float16."""
    usable = ["bfloat16"] if "t5" in network else ["bfloat16", "float16"]
    return next((name for name in usable if name in supported), "float32")
