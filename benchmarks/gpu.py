"""Training `base` and `big` on a GPU: raytm's step, beside torch.nn.Transformer trained plainly.

It then holds the loss to the CPU's, resumes from a checkpoint, and decodes. It needs only PyTorch,
NumPy and safetensors, and runs from a checkout that is not installed. `--device cpu --quick` runs
the same code small.
"""

import argparse
import gc
import sys
import time
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn import functional

sys.path.insert(0, str(Path(__file__).parents[1]))

from raytm.nn.batches import batch_by_tokens
from raytm.nn.beam_search import beam_search
from raytm.nn.controls import EOS, Controls
from raytm.nn.devices import cuda_problem, has_bfloat16
from raytm.nn.learner import Learner
from raytm.nn.network import Batch
from raytm.nn.ranks import Ranks
from raytm.nn.schedule import linear_rate
from raytm.nn.shape import SIZES, Shape
from raytm.nn.transformer import Transformer

DROPOUT, SMOOTHING, ROUNDS = 0.1, 0.1, 3
# Dense bfloat16 TFLOP/s, from NVIDIA's data sheets for the SXM boards.
PEAKS = {"H100": 989, "H200": 989, "A100": 312}
Step = Callable[[list[Batch]], object]


def make_updates(count: int, passes: int, tokens: int, words: int) -> list[list[Batch]]:
    """Random sentences of ragged lengths, batched as training batches them."""
    chance = np.random.default_rng(0)
    lengths = chance.lognormal(3.2, 0.6, count * passes * tokens // 20).clip(2, 250).astype(int)

    def sentences(sizes: np.ndarray) -> list[list[int]]:
        return [chance.integers(8, words, size).tolist() for size in sizes]

    batches = []
    for rows in batch_by_tokens(lengths, tokens, [0])[: count * passes]:
        sources = (lengths[rows] * chance.uniform(0.75, 1.25, len(rows))).astype(int)
        batch = Batch.of(sentences(sources), sentences(lengths[rows] + 1))
        batches.append(batch.pin_memory() if torch.cuda.is_available() else batch)
    return [batches[first::count] for first in range(count)]


def tokens_in(passes: list[Batch]) -> int:
    return sum(int(batch.target.starts[-1]) for batch in passes)


def ours(shape: Shape, words: int, device: torch.device, compiled: bool = False) -> Step:
    learner = Learner(Transformer(shape, words, words), Ranks(device=device), smoothing=SMOOTHING)
    if compiled:
        learner.network.compile_blocks()
    return lambda passes: learner.step(passes, tokens_in(passes), 1e-4, DROPOUT, seed=0)


def plain(shape: Shape, words: int, device: torch.device) -> Step:
    layers = shape.encoder_layers, shape.decoder_layers
    core = nn.Transformer(
        shape.width, shape.heads, *layers, shape.feed_forward, DROPOUT, batch_first=True
    )
    embedding = nn.Embedding(words, shape.width)
    optimiser = torch.optim.AdamW(nn.ModuleList([core, embedding]).to(device).parameters(), 1e-4)

    def loss(batch: Batch) -> torch.Tensor:
        source, target = (s.pad(s.ids[:, None])[..., 0] for s in (batch.source, batch.target))
        states = core(
            embedding(source),
            embedding(target),
            tgt_mask=core.generate_square_subsequent_mask(target.size(1), device),
            tgt_is_causal=True,
            src_key_padding_mask=~batch.source.mask,
            memory_key_padding_mask=~batch.source.mask,
        )
        logits = (states @ embedding.weight.T).flatten(0, 1)
        labels = batch.target.pad(batch.labels[:, None]).flatten()
        return functional.cross_entropy(logits, labels, ignore_index=0, label_smoothing=SMOOTHING)

    def step(passes: list[Batch]) -> None:
        for batch in passes:
            with torch.autocast(device.type, torch.bfloat16, has_bfloat16(device)):
                value = loss(batch.to(device))
            value.backward()
        optimiser.step()
        optimiser.zero_grad()

    return step


def flops(shape: Shape, words: int, passes: list[Batch]) -> int:
    """The weights' matrix products, forward and back. Attention's and Muon's do not count."""
    square, feed_forward = shape.width**2, 2 * shape.width * shape.feed_forward
    source = shape.encoder_layers * (4 * square + feed_forward) + shape.decoder_layers * 2 * square
    target = shape.decoder_layers * (6 * square + feed_forward) + shape.width * words
    return 6 * (source * sum(int(b.source.starts[-1]) for b in passes) + target * tokens_in(passes))


def seconds_for(step: Step, updates: list[list[Batch]], device: torch.device) -> float:
    started = time.perf_counter()
    for passes in updates:
        step(passes)
    torch.get_device_module(device).synchronize()
    return time.perf_counter() - started


def compare_speed(size: str, given: argparse.Namespace) -> None:
    device, shape = given.device, Shape(**SIZES[size], tie_embeddings=True)
    words, tokens, steps = (200, 200, 1) if given.quick else (32_000, 16_000, 20)
    # As in a run, `big` takes two passes for each update.
    updates = make_updates((ROUNDS + 1) * steps, 2 if size == "big" else 1, tokens, words)
    contenders = {"torch.nn.Transformer": plain, "raytm": ours}
    if not given.quick:
        contenders["raytm, compile: true"] = partial(ours, compiled=True)
    # Each round has new batches, or a kernel that is built for each shape would seem free.
    warm_up, *rounds = (updates[first :: ROUNDS + 1] for first in range(ROUNDS + 1))
    first = None
    for title, make in contenders.items():
        gc.collect()
        if device.type == "cuda":
            torch.cuda.reset_peak_memory_stats()
        step = make(shape, words, device)
        seconds_for(step, warm_up, device)
        timed = [(each, seconds_for(step, each, device)) for each in rounds]
        rate = median(sum(map(tokens_in, each)) / seconds for each, seconds in timed)
        work = median(
            sum(flops(shape, words, p) for p in each) / seconds for each, seconds in timed
        )
        share = f"{work / given.peak / 1e12:.1%}" if given.peak else ""
        memory = f"{torch.cuda.max_memory_allocated() / 1e9:.1f}" if device.type == "cuda" else ""
        first, step = first or rate, None
        print(
            f"| {size} | {title} | {rate:,.0f} | {rate / first:.2f} | {share} | {memory} |",
            flush=True,
        )


def reversing(chance: np.random.Generator, count: int) -> tuple[list[list[int]], list[list[int]]]:
    """A task that a small network learns in seconds: to write four words backward."""
    sources = chance.integers(8, 16, (count, 4)).tolist()
    return [[*each, EOS] for each in sources], [[EOS, *each[::-1], EOS] for each in sources]


def check(title: str, passed: bool) -> bool:
    print(f"{title}: {'ok' if passed else 'FAILED'}", flush=True)
    return passed


def check_a_small_run(device: torch.device, steps: int = 120) -> bool:
    shape = Shape(1, 1, width=64, feed_forward=128, heads=4, tie_embeddings=True)

    def train(learner: Learner, first: int, last: int) -> None:
        for step in range(first + 1, last + 1):
            passes = [Batch.of(*reversing(np.random.default_rng(step), 50))]
            rate = linear_rate(1e-2, step, step / steps)
            learner.step(passes, tokens_in(passes), rate, DROPOUT, seed=step)

    def loss(learner: Learner) -> float:
        return torch.div(*learner.measure([Batch.of(sources, targets)])).item()

    torch.manual_seed(0)
    sources, targets = reversing(np.random.default_rng(0), 100)
    learner, resumed = (Learner(Transformer(shape, 16, 16), Ranks(device=device)) for _ in range(2))
    train(learner, 0, 20)
    ours, exact = loss(learner), loss(Learner(deepcopy(learner.network), Ranks(), "float32"))
    with TemporaryDirectory() as folder:
        save_file(learner.state(), path := Path(folder, "state.safetensors"))
        resumed.load(load_file(path))
    for each in learner, resumed:
        train(each, 20, 25)
    whole, again = loss(learner), loss(resumed)
    train(learner, 25, steps)
    found = beam_search(learner.network, Controls(), sources, beam=4)
    right = sum(best.ids == target[1:-1] for (best, *_), target in zip(found, targets, strict=True))
    verdicts = (
        check(
            f"the loss is {ours:.4f}, and {exact:.4f} on the CPU in float32",
            abs(ours / exact - 1) < 0.02,
        ),
        check(
            f"a resumed run has the loss {again:.4f}, of {whole:.4f}",
            abs(again / whole - 1) < 0.005,
        ),
        check(f"beam search gets {right} of {len(sources)} sentences right", right >= 95),
    )
    return all(verdicts)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--device", type=torch.device, default="cuda")
    options.add_argument("--quick", action="store_true", help="a tiny model, and a few steps")
    options.add_argument("--peak", type=float, help="the device's bfloat16 TFLOP/s")
    given = options.parse_args()
    if given.device.type == "cuda" and (problem := cuda_problem()):
        sys.exit(f"{problem}\nWithout a GPU, give --device cpu --quick.")
    if given.quick:
        torch.set_num_threads(1)
    name = torch.cuda.get_device_name() if given.device.type == "cuda" else "the CPU"
    given.peak = given.peak or next((peak for kind, peak in PEAKS.items() if kind in name), None)
    print(f"PyTorch {torch.__version__} on {name}")
    passed = check_a_small_run(given.device)
    print("| size | trainer | target tokens a second | ratio | share of peak | memory, GB |")
    print("|---|---|--:|--:|--:|--:|")
    for size in ["tiny"] if given.quick else ["base", "big"]:
        compare_speed(size, given)
    sys.exit(not passed)


if __name__ == "__main__":
    main()
