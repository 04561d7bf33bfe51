"""Muon's Newton-Schulz iteration, which brings the singular values of a matrix near 1."""

import torch
from torch import Tensor

from raytm.nn.kernels.products import multiply
from raytm.nn.precision import Precision, has_kernels

_A, _B, _C, _ITERATIONS = 3.4445, -4.7750, 2.0315, 3


def _norms(matrices: Tensor) -> Tensor:
    return torch.linalg.vector_norm(matrices, dim=(1, 2), keepdim=True) + 1e-12


def _polynomial(gram: Tensor, square: Tensor) -> Tensor:
    """It takes the place of `square`."""
    square.mul_(_C).add_(gram, alpha=_B).diagonal(dim1=1, dim2=2).add_(_A)
    return square


def orthogonalise(matrices: Tensor, precision: Precision) -> Tensor:
    """A stack of matrices, after three iterations.

    Muon is known with five, from matrices of norm 1. These start with their largest singular value
    near 1, and a model then learns nearly as much from a step, in less time.

    An iteration multiplies a matrix by a polynomial of its Gram matrix. It is cheaper to carry on
    with the small Gram matrix alone, and to apply all iterations as one factor. That multiplies
    its rounding errors by 12 each time, which bfloat16 cannot afford.
    """
    wide = matrices.size(1) <= matrices.size(2)

    def times(left: Tensor, right: Tensor, symmetric: bool = True) -> Tensor:
        if precision == "bfloat16" or not has_kernels(left.device):
            return left @ right
        return multiply(left, right, precision == "int16", symmetric=symmetric)

    def gram_of(each: Tensor) -> Tensor:
        return times(each, each.mT) if wide else times(each.mT, each)

    def applied(factor: Tensor, each: Tensor) -> Tensor:
        return times(factor, each, False) if wide else times(each, factor, False)

    if precision == "bfloat16":
        matrices = matrices.bfloat16()
    matrices = matrices / _norms(matrices)
    square = times(gram := gram_of(matrices), gram)
    # This is a close upper bound of the Gram matrix's largest eigenvalue.
    largest = _norms(square).sqrt()
    step = _polynomial(gram.div_(largest), square.div_(largest.square()))
    factor = step * largest.rsqrt()
    for _ in range(_ITERATIONS - 1):
        if precision == "bfloat16":
            gram = gram_of(matrices := applied(factor, matrices))
            factor = _polynomial(gram, times(gram, gram))
        else:
            gram = times(times(step, gram), step)
            factor = times(step := _polynomial(gram, times(gram, gram)), factor)
    return applied(factor, matrices)
