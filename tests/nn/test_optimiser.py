import pytest
import torch

from raytm.nn.orthogonalise import orthogonalise


@pytest.mark.parametrize("columns", [16, 64])
def test_muon_brings_singular_values_near_one(columns):
    torch.manual_seed(0)
    matrices = torch.randn(2, 16, columns) + 8 * torch.eye(16, columns)
    values = torch.linalg.svdvals(orthogonalise(matrices, "float32"))
    assert 0.6 < values.min() <= values.max() < 1.25


@pytest.mark.parametrize("tall", [False, True])
def test_muon_in_bfloat16_stays_bounded_on_a_gradient_of_low_rank(tall):
    torch.manual_seed(0)
    left, right = (torch.linalg.qr(torch.randn(2, rows, 64)).Q for rows in (64, 256))
    matrices = left * torch.arange(1, 65.0) ** -2 @ right.mT
    result = orthogonalise(matrices.mT if tall else matrices, "bfloat16")
    assert 1 < torch.linalg.svdvals(result.float()).max() < 1.25
