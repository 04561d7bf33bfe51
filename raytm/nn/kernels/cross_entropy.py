"""Label-smoothed cross-entropy and its gradient, by `cross_entropy.c`."""

from ctypes import Structure, c_float, c_int64, c_void_p

import torch
from torch import Tensor

from raytm.nn.kernels.library import Rows, call, fields


class _CrossEntropy(Structure):
    _fields_ = fields(
        logits=Rows,
        labels=c_void_p,
        losses=c_void_p,
        rows=c_int64,
        classes=c_int64,
        smoothing=c_float,
        scratch=c_void_p,
    )


def cross_entropy_(logits: Tensor, labels: Tensor, smoothing: float) -> Tensor:
    """Each row's loss. Its logits are replaced by their gradient."""
    if not 0 <= int(labels.min()) <= int(labels.max()) < logits.size(1):
        raise IndexError(f"a label is not among the {logits.size(1):,} classes")
    losses, labels = torch.empty(len(logits)), labels.contiguous()
    pointers = Rows.of(logits), labels.data_ptr(), losses.data_ptr()
    call("cross_entropy", _CrossEntropy(*pointers, *logits.shape, smoothing))
    return losses
