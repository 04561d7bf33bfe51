"""Attention over packed rows, by `attention.c`."""

from collections.abc import Sequence
from ctypes import Structure, c_int64, c_void_p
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
        scratch=c_void_p,
    )


class Pattern(NamedTuple):
    """Who attends to whom."""

    asking: Packed
    asked: Packed
    heads: int
    causal: bool = False


def _run(
    pattern: Pattern, projected: Sequence[Tensor], mixed: Tensor, gradients: Sequence[Tensor] = ()
) -> None:
    def thirds(tensors: Sequence[Tensor]) -> tuple[Rows, ...]:
        return tuple(Rows.of(part) for each in tensors for part in each.split(mixed.size(1), 1))

    asking, asked, heads, causal = pattern
    starts = asking.starts.data_ptr(), asked.starts.data_ptr()
    longest = max(asking.mask.size(1), asked.mask.size(1))
    sizes = len(asking.mask), heads, mixed.size(1) // heads, longest, causal
    call(
        "attend", _Attention(thirds(projected), Rows.of(mixed), thirds(gradients), *starts, *sizes)
    )


def _unwritten(like: Tensor, width: int, sentences: Packed) -> Tensor:
    """The kernel writes every row but the fillers'."""
    rows = like.new_empty(len(like), width)
    rows[int(sentences.starts[-1]) :] = 0
    return rows


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, pattern: Pattern, *projected: Tensor) -> Tensor:
        context.pattern = pattern
        context.save_for_backward(*projected)
        width = sum(each.size(1) for each in projected) // 3
        _run(pattern, projected, mixed := _unwritten(projected[0], width, pattern.asking))
        return mixed

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        pattern, projected = context.pattern, context.saved_tensors
        gradients = [
            _unwritten(each, each.size(1), sentences)
            for each, sentences in zip(projected, pattern[:2], strict=False)
        ]
        _run(pattern, projected, gradient.contiguous(), gradients)
        return None, *gradients


def attend_packed(pattern: Pattern, *projected: Tensor) -> Tensor:
    """The queries, keys and values lie side by side in one tensor, or the queries in their own."""
    return _Attend.apply(pattern, *(each.contiguous() for each in projected))
