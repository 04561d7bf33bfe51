"""Training steps of `base` on a GPU: raytm's, beside torch.nn.Transformer trained plainly.

Both get the same random batches. `--size tiny --device cpu` checks the script without a GPU.
"""

import argparse
import random
import time
from collections.abc import Callable

import torch
from torch import nn
from torch.nn import functional

from raytm.model.devices import has_bfloat16
from raytm.model.network import Batch
from raytm.model.settings import ModelSettings, Shape
from raytm.model.transformer import Transformer
from raytm.training.optimiser import Optimiser
from raytm.training.ranks import Ranks

VOCABULARY, DROPOUT, SMOOTHING, BATCHES = 32_000, 0.1, 0.1, 8
# Dense bfloat16 TFLOP/s, from NVIDIA's data sheets for the SXM boards.
PEAKS = {"H100": 989, "H200": 989, "A100": 312}
Step = Callable[[Batch], None]


def make_batch(tokens: int, chance: random.Random) -> Batch:
    usual, sources, targets = chance.randint(15, 45), [], []
    while sum(map(len, targets)) < tokens:
        for side in sources, targets:
            length = round(usual * chance.uniform(0.75, 1.25))
            side.append([chance.randrange(8, VOCABULARY) for _ in range(length)])
    return Batch.of(sources, targets)


def ours(shape: Shape, device: torch.device, compiled: bool) -> Step:
    network, half = Transformer(shape, VOCABULARY, VOCABULARY).to(device), has_bfloat16(device)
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


def rate(step: Step, batches: list[Batch], seconds: float) -> float:
    for budget in 0, seconds:  # The first pass warms up.
        tokens, started = 0, time.perf_counter()
        while not tokens or time.perf_counter() - started < budget:
            for batch in batches:
                step(batch)
                tokens += len(batch.labels)
            if torch.cuda.is_available():
                torch.cuda.synchronize()
    return tokens / (time.perf_counter() - started)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--size", default="base")
    options.add_argument("--device", type=torch.device, default="cuda")
    options.add_argument("--tokens", type=int, default=16_000, help="in each batch")
    options.add_argument("--seconds", type=float, default=10, help="for each contender and round")
    options.add_argument("--peak", type=float, help="the device's bfloat16 TFLOP/s")
    given, chance = options.parse_args(), random.Random(1)
    shape, device = ModelSettings(size=given.size).shape(0, True), given.device
    batches = [make_batch(given.tokens, chance) for _ in range(BATCHES)]
    name = "CPU"
    if device.type == "cuda":
        name, batches = torch.cuda.get_device_name(), [batch.pin_memory() for batch in batches]
    peak = given.peak or next((peak for kind, peak in PEAKS.items() if kind in name), None)
    steps = {
        "torch.nn.Transformer": plain(shape, device),
        "raytm": ours(shape, device, False),
        "raytm, compile: true": ours(shape, device, True),
    }
    rounds = [[rate(step, batches, given.seconds) for step in steps.values()] for _ in range(3)]
    print(f"{given.size} on {name}, in batches of {given.tokens:,} target tokens")
    for index, title in enumerate(steps):
        middle = sorted(each[index] for each in rounds)[1]
        ratios = sorted(each[index] / each[0] for each in rounds)
        share = f", {middle * flops_per_token(shape) / peak / 1e12:.1%} of peak" if peak else ""
        spread = f"{ratios[1]:.2f} times the first ({ratios[0]:.2f} to {ratios[2]:.2f})"
        print(f"{title}: {middle:,.0f} tokens a second{share}; {spread}")


if __name__ == "__main__":
    main()
