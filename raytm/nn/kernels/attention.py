"""Attention over packed rows, by `attention.c`."""

from collections.abc import Sequence
from ctypes import Structure, c_double, c_int64, c_void_p
from typing import Any, NamedTuple

import torch
from torch import Tensor

from raytm.nn.kernels.library import Rows, call, fields
from raytm.nn.packing import Packed


class _Attention(Structure):
    _fields_ = fields(
        inputs=Rows * 3,
        mixed=Rows,
        gradients=Rows * 3,
        query_starts=c_void_p,
        key_starts=c_void_p,
        sentences=c_int64,
        heads=c_int64,
        width=c_int64,
        longest=c_int64,
        causal=c_int64,
        scale=c_double,
        bias=c_void_p,
        bias_gradient=c_void_p,
        scratch=c_void_p,
    )


class Pattern(NamedTuple):
    """Who attends to whom."""

    asking: Packed
    asked: Packed
    heads: int
    causal: bool = False
    scale: float | None = None
    """By default, one over the root of a head's width."""


def _run(
    pattern: Pattern,
    projected: Sequence[Tensor],
    mixed: Tensor,
    gradients: Sequence[Tensor] = (),
    biases: Sequence[Tensor | None] = (),
) -> None:
    def thirds(tensors: Sequence[Tensor]) -> tuple[Rows, ...]:
        return tuple(Rows.of(part) for each in tensors for part in each.split(mixed.size(1), 1))

    asking, asked, heads, causal, scale = pattern
    rows = thirds(projected), Rows.of(mixed), thirds(gradients)
    starts, width = (asking.starts.data_ptr(), asked.starts.data_ptr()), mixed.size(1) // heads
    sizes = len(asking.mask), heads, width, max(asking.mask.size(1), asked.mask.size(1)), causal
    added = (each.data_ptr() for each in biases if each is not None)
    call("attend", _Attention(*rows, *starts, *sizes, scale or width**-0.5, *added))


def _unwritten(like: Tensor, width: int, sentences: Packed) -> Tensor:
    """The kernel writes every row but the fillers'."""
    rows = like.new_empty(len(like), width)
    rows[int(sentences.starts[-1]) :] = 0
    return rows


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pattern: Pattern, bias: Tensor | None, *projected: Tensor) -> Tensor:
        context.pattern = pattern
        context.save_for_backward(bias, *projected)
        width = sum(each.size(1) for each in projected) // 3
        mixed = _unwritten(projected[0], width, pattern.asking)
        _run(pattern, projected, mixed, biases=[bias])
        return mixed

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        pattern, (bias, *projected) = context.pattern, context.saved_tensors
        gradients = [
            _unwritten(each, each.size(1), pattern.asked if at else pattern.asking)
            for at, each in enumerate(projected)
        ]
        slopes = None if bias is None else bias.new_zeros(len(pattern.asking.mask), *bias.shape)
        _run(pattern, projected, gradient.contiguous(), gradients, [bias, slopes])
        return None, None if slopes is None else slopes.sum(0), *gradients


def attend_packed(pattern: Pattern, *projected: Tensor, bias: Tensor | None = None) -> Tensor:
    """The queries, keys and values lie side by side in one, two or three tensors.

    In self-attention, `bias` may have a table of queries by keys for each head. It is added to the
    scores, and must depend only on the distance between the two.
    """
    if bias is not None:
        bias = torch.cat([bias[:, 1:, 0].flip(1), bias[:, 0]], 1).float()
    return _Attend.apply(pattern, bias, *(each.contiguous() for each in projected))
