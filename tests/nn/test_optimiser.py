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
    assert 0.6 < torch.linalg.svdvals(result.float()).max() < 1.25


@pytest.mark.parametrize("precision", ["float32", "bfloat16", "int16"])
def test_muons_update_is_the_same_at_any_size_and_none_without_a_gradient(precision):
    torch.manual_seed(0)
    sizes = torch.tensor([1, 1e-8, 0]).view(3, 1, 1)
    usual, small, none = orthogonalise(sizes * torch.randn(16, 40), precision).float()
    assert (usual - small).norm() < 0.1 * usual.norm()
    assert not none.any()
