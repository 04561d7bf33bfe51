"""Our CPU kernels, held to PyTorch's values and gradients, in both widths of vector."""

import platform
import sys
from functools import cache

import pytest
import torch
from torch.nn import functional

from raytm.nn.kernels import library
from raytm.nn.kernels.attention import Pattern, attend_packed
from raytm.nn.kernels.cross_entropy import cross_entropy_
from raytm.nn.kernels.products import KernelProducts, multiply
from raytm.nn.orthogonalise import orthogonalise
from raytm.nn.packing import Packed

pytestmark = pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"), reason="they are for Linux on x86"
)
build, real_library = cache(library.build), library.library


@pytest.fixture(autouse=True, params=[8, 16])
def lanes(request, monkeypatch):
    monkeypatch.setattr(library, "library", lambda: build(request.param))
    torch.manual_seed(0)


@pytest.fixture(params=[True, False], ids=["int16", "float32"])
def int16(request):
    return request.param


def error(ours, exact):
    return ((ours.double() - exact).norm() / exact.norm()).item()


@pytest.mark.parametrize("sizes", [(1, 1, 1), (3, 5, 7), (64, 256, 64), (259, 515, 97)])
@pytest.mark.parametrize("left_turned", [False, True])
@pytest.mark.parametrize("right_turned", [False, True])
def test_a_product_of_any_shape_and_layout_is_nearly_exact(sizes, left_turned, right_turned, int16):
    rows, depth, columns = sizes
    left = torch.randn(depth, rows + 2)[:, 2:].T if left_turned else torch.randn(rows, depth)
    right = (
        torch.randn(columns, depth + 1)[:, 1:].T if right_turned else torch.randn(depth, columns)
    )
    bias = torch.randn(columns)
    exact = left.double() @ right.double() + bias
    assert error(multiply(left, right, int16, bias), exact) < (4e-4 if int16 else 1e-6)


@pytest.mark.parametrize("size", [1e-12, 1.0, 1e12])
def test_no_sum_overflows_and_small_rows_keep_their_precision(size):
    left = torch.ones(4, 1000) * torch.tensor([[size], [-1.0], [1e-6], [0.0]])
    left[1, 1:] = 0
    for right in torch.ones(1000, 3), left.T:
        exact = left.double() @ right.double()
        torch.testing.assert_close(multiply(left, right, True).double(), exact, rtol=1e-3, atol=0)


@pytest.mark.parametrize("bad", [float("nan"), float("inf")])
def test_a_number_that_is_not_finite_spoils_its_row_alone(bad, int16):
    left = torch.randn(5, 40)
    left[2, 7] = bad
    for laid_out in left, left.T.contiguous().T:
        finite = multiply(laid_out, torch.randn(40, 9), int16).isfinite()
        assert finite.sum(1).tolist() == [9, 9, 0, 9, 9]


def test_a_stack_of_symmetric_products_is_whole(int16):
    stack = torch.randn(3, 150, 70)
    ours = multiply(stack, stack.mT, int16, symmetric=True)
    assert error(ours, (stack @ stack.mT).double()) < 4e-4


def test_the_number_of_threads_changes_no_bit(int16):
    left, right, before = torch.randn(300, 600), torch.randn(600, 200), torch.get_num_threads()
    try:
        results = [torch.set_num_threads(n) or multiply(left, right, int16) for n in (1, 3)]
    finally:
        torch.set_num_threads(before)
    assert torch.equal(*results)


def test_any_linear_layer_gets_the_products_and_their_gradients(int16):
    layer, states = torch.nn.Linear(40, 30), torch.randn(2, 9, 40, requires_grad=True)
    with KernelProducts(int16):
        ours = layer(states)
    inputs, slopes, exact = [states, *layer.parameters()], torch.randn(2, 9, 30), layer(states)
    assert (1e-5 < error(ours, exact) < 4e-4) if int16 else error(ours, exact) < 1e-6
    gradients = (torch.autograd.grad(each, inputs, slopes) for each in (ours, exact))
    assert max(map(error, *gradients)) < 4e-4


@pytest.mark.parametrize("decay", [0.5, 2, 8])
def test_muon_in_int16_stays_bounded_on_a_gradient_of_low_rank(decay):
    left, right = (torch.linalg.qr(torch.randn(2, rows, 128)).Q for rows in (128, 300))
    matrices = left * torch.arange(1, 129.0) ** -decay @ right.mT
    for each in matrices, matrices.mT:
        result = orthogonalise(each, "int16")
        assert 0.6 < torch.linalg.svdvals(result).max() < 1.25
        assert error(result, orthogonalise(each, "float32")) < 0.15


def attend_each_sentence(pattern, query, key, value):
    asking, asked, heads, causal, _ = pattern
    parts = (
        each.split([*sentences.starts.diff().tolist(), len(each) - sentences.starts[-1]])[:-1]
        for each, sentences in ((query, asking), (key, asked), (value, asked))
    )
    mixed = [
        functional.scaled_dot_product_attention(
            *(part.unflatten(1, (heads, -1)).transpose(0, 1) for part in sentence), is_causal=causal
        )
        for sentence in zip(*parts, strict=True)
    ]
    rows = torch.cat(mixed, 1).transpose(0, 1).flatten(1)
    return functional.pad(rows, (0, 0, 0, len(query) - len(rows)))


@pytest.mark.parametrize("kind", ["encoder", "decoder", "cross"])
@pytest.mark.parametrize(("heads", "width"), [(2, 6), (3, 192)])
@pytest.mark.parametrize(("dtype", "most"), [(torch.float32, 1e-5), (torch.bfloat16, 4e-3)])
def test_attention_has_pytorchs_values_and_gradients(kind, heads, width, dtype, most):
    target, source = (
        Packed.of([[9] * n for n in ns], 8) for ns in ([70, 1, 16, 5], [3, 33, 1, 32])
    )
    pattern = Pattern(target, source if kind == "cross" else target, heads, kind == "decoder")
    shapes = [(len(target.ids), 3 * width)]
    if kind == "cross":
        shapes = [(len(target.ids), width), (len(source.ids), 2 * width)]
    projected = [(2 * torch.randn(shape)).to(dtype).requires_grad_() for shape in shapes]
    doubles = [each.detach().double().requires_grad_() for each in projected]
    ours = attend_packed(pattern, *projected)
    exact = attend_each_sentence(pattern, *(p for each in doubles for p in each.split(width, 1)))
    slopes = torch.randn_like(ours)
    gradients = (
        torch.autograd.grad(ours, projected, slopes),
        torch.autograd.grad(exact, doubles, slopes.double()),
    )
    assert max(error(ours, exact), *map(error, *gradients)) < most


@pytest.mark.parametrize("causal", [False, True])
def test_attention_with_a_bias_by_distance_has_pytorchs_values_and_gradients(causal):
    lengths, heads = [37, 1, 16], 3
    sentences, places = Packed.of([[9] * n for n in lengths], 8), torch.arange(37)
    inputs = [torch.randn(len(sentences.ids), 12) for _ in range(3)] + [torch.randn(heads, 73)]
    *projected, by_distance = (each.requires_grad_() for each in inputs)
    bias = by_distance[:, places - places[:, None] + 36]
    ours = attend_packed(Pattern(sentences, sentences, heads, causal, 1.0), *projected, bias=bias)
    allowed = places <= places[:, None] if causal else sentences.mask[:, None, None]
    padded = (sentences.pad(each).unflatten(2, (heads, -1)).transpose(1, 2) for each in projected)
    mixed = functional.scaled_dot_product_attention(
        *padded, bias.where(allowed, -torch.inf), scale=1.0
    )
    ours, exact = ours[:54], mixed.transpose(1, 2).flatten(2)[sentences.mask]
    slopes = torch.randn_like(ours)
    gradients = (torch.autograd.grad(each, inputs, slopes, True) for each in (ours, exact))
    assert max(error(ours, exact), *map(error, *gradients)) < 1e-5


@pytest.mark.parametrize("classes", [3, 64, 1001])
@pytest.mark.parametrize(("dtype", "most"), [(torch.float32, 1e-6), (torch.bfloat16, 4e-3)])
def test_cross_entropy_has_pytorchs_values_and_gradients(classes, dtype, most):
    logits, labels = (20 * torch.randn(37, classes)).to(dtype), torch.randint(classes, (37,))
    doubles = logits.double().requires_grad_()
    exact = functional.cross_entropy(doubles, labels, reduction="none", label_smoothing=0.1)
    assert error(cross_entropy_(logits, labels, 0.1), exact) < 1e-6
    assert error(logits, torch.autograd.grad(exact.sum(), doubles)[0]) < most


def test_kernels_that_cannot_be_built_are_named_and_done_without(monkeypatch, caplog):
    monkeypatch.setattr(sys, "executable", "/no/such/python")
    assert real_library.__wrapped__() is None
    assert "could not be built: [Errno 2]" in caplog.text
