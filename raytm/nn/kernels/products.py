"""Matrix products in float32 or in 16-bit integers, as `products.c` describes them."""

from collections.abc import Callable
from ctypes import Structure, c_int64, c_void_p
from typing import Any, Self

import torch
from torch import Tensor
from torch.nn import functional
from torch.overrides import TorchFunctionMode

from raytm.nn.kernels.library import call, fields


class _Factor(Structure):
    _fields_ = fields(
        start=c_void_p,
        lines=c_int64,
        matrix_stride=c_int64,
        line_stride=c_int64,
        depth_stride=c_int64,
        panels=c_void_p,
    )

    @classmethod
    def of(cls, lines: Tensor) -> Self:
        return cls(lines.data_ptr(), lines.size(-2), lines.stride(0), *lines.stride()[-2:])


class _Product(Structure):
    _fields_ = fields(
        left=_Factor,
        right=_Factor,
        matrices=c_int64,
        depth=c_int64,
        symmetric=c_int64,
        in_word=c_int64,
        bias=c_void_p,
        result=c_void_p,
    )


def multiply(
    left: Tensor, right: Tensor, int16: bool, bias: Tensor | None = None, symmetric: bool = False
) -> Tensor:
    """`left @ right + bias`, of float32 matrices or stacks. A `symmetric` result costs half."""
    fitting = left.shape[:-2] == right.shape[:-2] and left.size(-1) == right.size(-2)
    if not fitting or {left.dtype, right.dtype} != {torch.float32}:
        raise ValueError(f"{left.dtype} {left.shape} cannot multiply {right.dtype} {right.shape}")
    left, right = (each if 1 in each.stride()[-2:] else each.contiguous() for each in (left, right))
    result = left.new_empty(*left.shape[:-1], right.size(-1))
    sizes = left.shape[:-2].numel(), left.size(-1), symmetric, 2 if int16 else 1
    added = None if bias is None else bias.data_ptr()
    factors = _Factor.of(left), _Factor.of(right.mT)
    call("multiply", _Product(*factors, *sizes, added, result.data_ptr()))
    return result


class _Linear(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, states: Tensor, weight: Tensor, bias: Tensor | None, int16: bool
    ) -> Tensor:
        context.save_for_backward(states, weight)
        context.int16 = int16
        return multiply(states, weight.T, int16, bias)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        (states, weight), needed = context.saved_tensors, context.needs_input_grad
        return (
            multiply(gradient, weight, context.int16) if needed[0] else None,
            multiply(gradient.T, states, context.int16) if needed[1] else None,
            gradient.sum(0) if needed[2] else None,
            None,
        )


class KernelProducts(TorchFunctionMode):
    """As autocast does for bfloat16, this makes every linear layer of any network use them."""

    def __init__(self, int16: bool) -> None:
        super().__init__()
        self._int16 = int16

    def _linear(self, states: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
        if states.dim() == 2:
            return _Linear.apply(states, weight, bias, self._int16)
        return self._linear(states.flatten(0, -2), weight, bias).unflatten(0, states.shape[:-1])

    def __torch_function__(
        self, function: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        return (self._linear if function is functional.linear else function)(*args, **kwargs or {})
