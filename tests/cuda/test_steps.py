"""Training and search on CUDA. The tests that take a `device` run on the CPU too."""

from copy import deepcopy

import numpy as np
import pytest
import torch

from raytm.nn.beam_search import beam_search
from raytm.nn.controls import EOS, Controls
from raytm.nn.learner import Learner
from raytm.nn.network import Batch
from raytm.nn.ranks import Ranks
from raytm.nn.shape import Shape
from raytm.nn.t5 import t5_loss
from raytm.nn.transformer import Transformer

a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
CUDA = torch.device("cuda")
WORDS = 50
# A tiny network gains nothing from threads, and crawls when one of them has to wait.
torch.set_num_threads(1)


@pytest.fixture(params=["cpu", pytest.param("cuda", marks=a_gpu)])
def device(request):
    return torch.device(request.param)


@pytest.fixture
def network():
    torch.manual_seed(0)
    return Transformer(Shape(2, 2, 64, 128, 4, tie_embeddings=True), WORDS, WORDS)


def sentences(seed, count=12):
    chance = np.random.default_rng(seed)
    return [
        [*chance.integers(8, WORDS, size).tolist(), EOS] for size in chance.integers(2, 30, count)
    ]


def batch(seed=0):
    targets = [[EOS, *each] for each in sentences(seed + 100)]
    return Batch.of(sentences(seed), targets, guides=[(0, 0, 1), (0, 1, 2)])


def gradient(network, device, precision, passes):
    learner = Learner(deepcopy(network), Ranks(device=device), precision)
    learner.backward(passes, 200)
    return learner.optimiser.gradient.cpu()


@pytest.mark.parametrize(
    ("precision", "error"), [("float32", 1e-3), ("bfloat16", 0.1), (None, 0.1)]
)
def test_two_passes_add_up_to_the_cpus_gradients(network, device, precision, error):
    passes = [batch(0), batch(1)]
    exact = sum(gradient(network, torch.device("cpu"), "float32", [each]) for each in passes)
    assert (gradient(network, device, precision, passes) - exact).norm() < error * exact.norm()


@pytest.mark.parametrize("muon", [True, False])
def test_steps_lower_the_loss(network, device, muon):
    learner, passes = Learner(network, Ranks(device=device), muon=muon), [batch()]
    losses = [learner.step(passes, 200, 3e-3, 0.1, seed).item() for seed in range(15)]
    assert losses[-1] < 0.8 * losses[0]
    assert learner.is_finite()


def test_a_loaded_state_takes_the_same_next_step(network, device):
    first, second = (Learner(deepcopy(network), Ranks(device=device), "float32") for _ in range(2))
    first.step([batch(0)], 200, 1e-3, 0.1, seed=0)
    second.load({name: each.cpu() for name, each in first.state().items()})
    for learner in first, second:
        learner.step([batch(1)], 200, 1e-3, 0.1, seed=1)
    ours, theirs = (each.measure([batch(1)]) for each in (first, second))
    torch.testing.assert_close(ours, theirs, rtol=1e-4, atol=0)


def test_t5_trains_on_fused_attention(device):
    transformers = pytest.importorskip("transformers")
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 64, "num_layers": 1, "num_heads": 4}
    torch.manual_seed(0)
    model = transformers.T5ForConditionalGeneration(
        transformers.T5Config(vocab_size=WORDS, **sizes)
    )
    exact, backends = t5_loss(model, batch(), 0.0, 0.0).item(), torch.nn.attention.SDPBackend
    backend = backends.EFFICIENT_ATTENTION if device == CUDA else backends.MATH
    with torch.nn.attention.sdpa_kernel(backend):
        (loss := t5_loss(model.to(device), batch().to(device), 0.0, 0.0)).backward()
    assert loss.item() == pytest.approx(exact, rel=1e-3)


@a_gpu
def test_search_finds_the_cpus_hypotheses(network):
    exact = beam_search(network, Controls(), sentences(0, 3), beam=3)
    found = beam_search(network.place(CUDA), Controls(), sentences(0, 3), beam=3)
    assert [best.score for best, *_ in found] == pytest.approx([e[0].score for e in exact], 1e-3)


@a_gpu
def test_a_step_never_waits_for_the_gpu(network):
    learner = Learner(network, Ranks(device=CUDA))
    try:
        for seed, mode in enumerate(["default", "error", "error"]):
            passes = [batch(seed).pin_memory()]
            torch.cuda.set_sync_debug_mode(mode)
            loss = learner.step(passes, 200, 1e-3, 0.1, seed)
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert loss.isfinite()


@a_gpu
def test_compiled_blocks_have_the_same_gradient(network):
    plain = gradient(network, CUDA, "float32", [batch()])
    learner = Learner(network, Ranks(device=CUDA), "float32")
    learner.network.compile_blocks()
    learner.backward([batch()], 200)
    assert (learner.optimiser.gradient.cpu() - plain).norm() < 1e-3 * plain.norm()


@a_gpu
def test_a_gradient_of_more_than_two_billion_numbers_is_clipped():
    if torch.cuda.mem_get_info()[0] < 45e9:
        pytest.skip("it takes 45 GB of the GPU's memory")
    with CUDA:
        network = Transformer(Shape(1, 1, 64, 64, 4, tie_embeddings=True), 2**25 + 8, 2**25 + 8)
    learner = Learner(network, Ranks(device=CUDA))
    learner.optimiser.gradient.fill_(1e-3)
    before = network.target_embedding.weight[-1].clone()
    learner.optimiser.step(1e-3)
    assert (network.target_embedding.weight[-1] < before).all()
