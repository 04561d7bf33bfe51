import pytest
import torch
from torch.nn import functional

from raytm.model.settings import ModelSettings
from raytm.nn.controls import EOS
from raytm.nn.layers import drop
from raytm.nn.loss import output_loss
from raytm.nn.network import Batch
from raytm.nn.packing import Packed
from raytm.nn.transformer import Transformer

SOURCES, TARGETS = [[9, 10, 11, EOS], [12, EOS]], [[13, 14], [15, 16, 17, 18]]


def batch_of(sources, targets):
    return Batch.of(sources, [[EOS, *target, EOS] for target in targets])


@pytest.fixture(params=[True, False], ids=["tied", "separate"])
def network(request):
    torch.manual_seed(0)
    return Transformer(ModelSettings(size="tiny", width=16).shape(0, request.param), 30, 30)


def test_the_sizes_are_the_stated_ones():
    shapes = {size: ModelSettings(size=size).shape(0, True) for size in ("small", "base")}
    numbers = {size: list(vars(shape).values())[:5] for size, shape in shapes.items()}
    assert numbers == {"small": [3, 3, 256, 1024, 4], "base": [6, 6, 512, 2048, 8]}


def test_padding_changes_no_loss(network):
    alone = sum(network.loss(batch_of([s], [t])) for s, t in zip(SOURCES, TARGETS, strict=True))
    torch.testing.assert_close(network.loss(batch_of(SOURCES, TARGETS)), alone)


def test_padding_and_fillers_change_no_gradient(network):
    batch, weights = batch_of(SOURCES, TARGETS), list(network.parameters())
    slopes = torch.autograd.grad(network.loss(batch), weights)
    direction, losses = [torch.randn_like(each) * 1e-4 for each in weights], []
    for sign in 1, -2:
        for each, step in zip(weights, direction, strict=True):
            each.data += sign * step
        losses.append(network.loss(batch).item())
    expected = sum((slope * step).sum() for slope, step in zip(slopes, direction, strict=True))
    assert (losses[0] - losses[1]) / 2 == pytest.approx(expected.item(), rel=0.05)


def test_cached_steps_give_the_training_loss(network):
    decoding, total = network.encode(Packed.of(SOURCES[1:])), 0
    for given, wanted in zip([EOS, *TARGETS[1]], [*TARGETS[1], EOS], strict=True):
        total -= network.step(torch.tensor([given]), decoding).log_softmax(-1)[0, wanted]
    torch.testing.assert_close(total, network.loss(batch_of(SOURCES[1:], TARGETS[1:])))


@pytest.mark.parametrize("dtype", [torch.float32, torch.float64], ids=["kernel", "operators"])
def test_the_chunked_loss_has_pytorchs_value_and_gradients(dtype):
    torch.manual_seed(0)
    inputs = [torch.randn(rows, 8, dtype=dtype, requires_grad=True) for rows in (700, 5000)]
    labels, weights = torch.randint(5000, (700,)), torch.rand(700, dtype=dtype)
    each = functional.cross_entropy(
        inputs[0] @ inputs[1].T, labels, reduction="none", label_smoothing=0.1
    )
    ours, theirs = output_loss(*inputs, labels, weights, 0.1), (each @ weights).float()
    torch.testing.assert_close(ours, theirs)
    gradients = [torch.autograd.grad(loss, inputs) for loss in (ours, theirs)]
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-4)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropped = drop(torch.ones(100_001), 0.3)
    assert (dropped == 0).float().mean().item() == pytest.approx(0.3, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.02)
