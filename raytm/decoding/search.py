"""Batched beam search over any network, with cached keys and values."""

import math
from collections.abc import Sequence

import torch

from raytm.decoding.beams import Beam, Decoded, Predictions
from raytm.nn.controls import Controls
from raytm.nn.network import Network
from raytm.nn.packing import Packed


@torch.inference_mode()
def search(
    network: Network, controls: Controls, sources: Sequence[Sequence[int]], beams: Sequence[Beam]
) -> list[Decoded]:
    """Decode each source with its own beam. The beams share only the network's passes."""
    device = next(network.parameters()).device
    decoding = network.encode(Packed.of(sources).to(device))
    for piece in controls.start[:-1]:
        network.step(torch.tensor([piece] * len(beams), device=device), decoding)
    active, rows, pieces = list(beams), 1, [controls.start[-1]] * len(beams)
    silent = list(controls.never_written)
    tried = max(beam.tried for beam in beams)
    while True:
        logits = network.step(torch.tensor(pieces, device=device), decoding)
        logits[:, silent if active[0].length else [*silent, controls.end]] = -math.inf
        scores = logits.float().log_softmax(-1)
        best, table = scores.topk(tried).indices.tolist(), scores.cpu().numpy()
        for index, beam in enumerate(active):
            its_rows = slice(index * rows, (index + 1) * rows)
            beam.advance(Predictions(table[its_rows], best[its_rows]))

        going = [index for index, beam in enumerate(active) if beam.live]
        if not going:
            return [beam.result() for beam in beams]
        widest = max(len(beam.live) for beam in active)
        origins, pieces = [], []
        for index in going:
            live = active[index].live
            # A narrower beam repeats a row, whose predictions it then ignores.
            for hypothesis in live + live[:1] * (widest - len(live)):
                origins.append(index * rows + hypothesis.row)
                pieces.append(hypothesis.piece)
        sentences = torch.tensor(going, device=device) if len(going) < len(active) else None
        decoding.keep(torch.tensor(origins, device=device), sentences)
        active, rows = [active[index] for index in going], widest
