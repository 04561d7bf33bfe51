"""Muon's Newton-Schulz iteration, which brings the singular values of a matrix near 1."""

import torch
from torch import Tensor

from raytm.nn.kernels.products import multiply
from raytm.nn.precision import Precision, has_kernels

_A, _B, _C = 3.4445, -4.7750, 2.0315


def orthogonalise(matrices: Tensor, precision: Precision) -> Tensor:
    """A stack of matrices, after five iterations.

    An iteration multiplies a matrix by a polynomial of its Gram matrix. It is cheaper to carry on
    with the small Gram matrix alone, and to apply several iterations as one factor. That multiplies
    its rounding errors by 12 each time, so the precision decides how many may go together.
    """
    short, long = sorted(matrices.shape[1:])
    wide, rounds = matrices.size(1) == short, [1] * 5
    if precision == "int16":
        rounds = [2, 3]
    elif precision == "float32" and long >= 2 * short:
        rounds = [5]

    def times(left: Tensor, right: Tensor, symmetric: bool = True) -> Tensor:
        if precision == "bfloat16" or not has_kernels(left.device):
            return left @ right
        return multiply(left, right, precision == "int16", symmetric=symmetric)

    def polynomial(gram: Tensor) -> Tensor:
        step = times(gram, gram).mul_(_C).add_(gram, alpha=_B)
        step.diagonal(dim1=1, dim2=2).add_(_A)
        return step

    if precision == "bfloat16":
        matrices = matrices.bfloat16()
    matrices = matrices / (torch.linalg.vector_norm(matrices, dim=(1, 2), keepdim=True) + 1e-12)
    for iterations in rounds:
        gram = times(matrices, matrices.mT) if wide else times(matrices.mT, matrices)
        factor = step = polynomial(gram)
        for _ in range(iterations - 1):
            gram = times(times(step, gram), step)
            factor = times(step := polynomial(gram), factor)
        matrices = times(factor, matrices, False) if wide else times(matrices, factor, False)
    return matrices
