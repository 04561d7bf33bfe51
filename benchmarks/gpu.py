"""Training steps of `base` on a GPU: raytm's, beside torch.nn.Transformer trained plainly.

Both get the same random batches. `--size tiny --device cpu` checks the script without a GPU.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from raytm.model.settings import ModelSettings
from raytm.nn.batches import batch_by_tokens
from raytm.nn.devices import has_bfloat16
from raytm.nn.network import Batch
from raytm.nn.optimiser import Optimiser
from raytm.nn.ranks import Ranks
from raytm.nn.shape import Shape
from raytm.nn.transformer import Transformer

VOCABULARY, DROPOUT, SMOOTHING = 32_000, 0.1, 0.1
# Dense bfloat16 TFLOP/s, from NVIDIA's data sheets for the SXM boards.
PEAKS = {"H100": 989, "H200": 989, "A100": 312}
Step = Callable[[Batch], None]


def make_batches(count: int, tokens: int, seed: int) -> list[Batch]:
    """Sentences of ragged lengths, batched as training batches them."""
    chance = np.random.default_rng(seed)
    lengths = chance.lognormal(3.2, 0.6, count * tokens // 20).clip(2, 250).astype(int)

    def sentences(sizes: np.ndarray) -> list[list[int]]:
        return [chance.integers(8, VOCABULARY, size).tolist() for size in sizes]

    batches = []
    for rows in batch_by_tokens(lengths, tokens, [seed])[:count]:
        sources = (lengths[rows] * chance.uniform(0.75, 1.25, len(rows))).astype(int)
        batches.append(Batch.of(sentences(sources), sentences(lengths[rows] + 1)))
    return [batch.pin_memory() for batch in batches] if torch.cuda.is_available() else batches


def ours(shape: Shape, device: torch.device, compiled: bool) -> Step:
    network, half = Transformer(shape, VOCABULARY, VOCABULARY).place(device), has_bfloat16(device)
    if compiled:
        network.compile_blocks()
    optimiser = Optimiser(network, True, Ranks(device=device), half)

    def step(batch: Batch) -> None:
        with torch.autocast(device.type, torch.bfloat16, half):
            loss = network.loss(batch.to(device), SMOOTHING, DROPOUT) / len(batch.labels)
        loss.backward()
        optimiser.step(1e-4)

    return step


def plain(shape: Shape, device: torch.device) -> Step:
    layers = shape.encoder_layers, shape.decoder_layers
    core = nn.Transformer(
        shape.width, shape.heads, *layers, shape.feed_forward, DROPOUT, batch_first=True
    )
    embedding = nn.Embedding(VOCABULARY, shape.width)
    optimiser = torch.optim.AdamW(nn.ModuleList([core, embedding]).to(device).parameters(), 1e-4)

    def step(batch: Batch) -> None:
        batch = batch.to(device)
        source, target = (
            side.pad(side.ids[:, None])[..., 0] for side in (batch.source, batch.target)
        )
        padding = ~batch.source.mask
        with torch.autocast(device.type, torch.bfloat16, has_bfloat16(device)):
            states = core(
                embedding(source),
                embedding(target),
                tgt_mask=core.generate_square_subsequent_mask(target.size(1), device),
                src_key_padding_mask=padding,
                memory_key_padding_mask=padding,
            )
            logits = (states @ embedding.weight.T).flatten(0, 1)
            loss = functional.cross_entropy(
                logits, target.flatten(), ignore_index=0, label_smoothing=SMOOTHING
            )
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()

    return step


def flops_per_token(shape: Shape) -> int:
    """The weights' matrix products, forward and back, for a source and a target token."""
    attention, feed_forward = 4 * shape.width**2, 2 * shape.width * shape.feed_forward
    encoder = shape.encoder_layers * (attention + feed_forward)
    decoder = shape.decoder_layers * (2 * attention + feed_forward)
    return 6 * (encoder + decoder + shape.width * VOCABULARY)


def rate(step: Step, batches: list[Batch]) -> float:
    started = time.perf_counter()
    for batch in batches:
        step(batch)
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return sum(batch.weights.sum().item() for batch in batches) / (time.perf_counter() - started)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--size", default="base")
    options.add_argument("--device", type=torch.device, default="cuda")
    options.add_argument("--tokens", type=int, default=16_000, help="in each batch")
    options.add_argument("--steps", type=int, default=200, help="for each contender and round")
    options.add_argument("--peak", type=float, help="the device's bfloat16 TFLOP/s")
    given = options.parse_args()
    shape, device = ModelSettings(size=given.size).shape(0, True), given.device
    name = torch.cuda.get_device_name() if device.type == "cuda" else "CPU"
    peak = given.peak or next((peak for kind, peak in PEAKS.items() if kind in name), None)
    steps = {
        "torch.nn.Transformer": plain(shape, device),
        "raytm": ours(shape, device, False),
        "raytm, compile: true": ours(shape, device, True),
    }
    # Each round has new batches, or a kernel that is built for each shape would seem free.
    fresh = (make_batches(given.steps, given.tokens, seed) for seed in range(4))
    _warm_up, *rounds = [[rate(step, batches) for step in steps.values()] for batches in fresh]
    print(f"{given.size} on {name}, in batches of {given.tokens:,} target tokens")
    for index, title in enumerate(steps):
        middle = sorted(each[index] for each in rounds)[1]
        ratios = sorted(each[index] / each[0] for each in rounds)
        share = f", {middle * flops_per_token(shape) / peak / 1e12:.1%} of peak" if peak else ""
        spread = f"{ratios[1]:.2f} times the first ({ratios[0]:.2f} to {ratios[2]:.2f})"
        print(f"{title}: {middle:,.0f} tokens a second{share}; {spread}")


if __name__ == "__main__":
    main()
