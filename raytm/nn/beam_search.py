"""Plain beam search, ranked on the network's device."""

import math
from collections.abc import Sequence

import numpy as np
import torch

from raytm.nn.controls import Controls
from raytm.nn.decoded import Decoded, length_limit
from raytm.nn.network import Network
from raytm.nn.packing import Packed


@torch.inference_mode()
def beam_search(
    network: Network,
    controls: Controls,
    sources: Sequence[Sequence[int]],
    beam: int,
    prefixes: Sequence[Sequence[int]] = (),
) -> list[list[Decoded]]:
    """Each source's translations, best first, by CTranslate2's rules for ending and for length.

    Unlike constrained search, it ranks on the device, and fetches only the best few of each step.
    """
    device, given = next(network.parameters()).device, len(controls.start)

    def sent(values: object) -> torch.Tensor:
        return torch.as_tensor(values, device=device)

    limits = np.array([length_limit(source) + given - 1 for source in sources])
    starts = [[*controls.start, *prefix] for prefix in prefixes or [()] * len(sources)]
    decoding, silent = network.encode(Packed.of(sources).to(device)), sent(controls.never_written)
    finished: list[list[tuple[float, Decoded]]] = [[] for _ in sources]
    # Sentences by hypotheses, and for `written` by places.
    written = np.full((len(sources), 1, 1), controls.start[0])
    scores, active = np.zeros((len(sources), 1), np.float32), np.arange(len(sources))
    while True:
        _, rows, length = written.shape
        logits = network.step(sent(written[..., -1].flatten()), decoding).float()
        logits = logits.unflatten(0, (-1, rows)).index_fill_(2, silent, -math.inf)
        if length == given:
            logits[..., controls.end] = -math.inf
        if forced := [at for at, sentence in enumerate(active) if length < len(starts[sentence])]:
            logits[forced] = -math.inf
            logits[forced, :, [starts[active[at]][length] for at in forced]] = 0
        totals = logits.log_softmax(-1).add_(sent(scores)[..., None]).flatten(1)
        # A hypothesis can end in one way only, so half of these always go on.
        scores, chosen = (each.cpu().numpy() for each in totals.topk(2 * beam))
        origins, pieces = np.divmod(chosen, logits.size(2))

        ended, last = pieces == controls.end, limits[active] == length
        for at, rank in np.argwhere(((ended | last[:, None]) & np.isfinite(scores))[:, :beam]):
            ids, cut = written[at, origins[at, rank], given:].tolist(), not ended[at, rank]
            result = Decoded(ids + [int(pieces[at, rank])] * cut, cut, float(scores[at, rank]))
            finished[active[at]].append((result.score / length, result))
        going = np.flatnonzero([len(finished[sentence]) < beam for sentence in active] & ~last)
        if not len(going):
            return [[each for _, each in sorted(f, key=lambda f: -f[0])] for f in finished]

        kept = going[:, None], ended[going].argsort(axis=1, kind="stable")[:, :beam]
        scores, origins = scores[kept], origins[kept]
        written = np.dstack([written[going[:, None], origins], pieces[kept]])
        fewer = sent(going) if len(going) < len(active) else None
        decoding.keep(sent((going[:, None] * rows + origins).flatten()), fewer)
        active = active[going]
