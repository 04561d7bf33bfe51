"""Constrained search over many sentences. Importing this module imports PyTorch."""

from collections.abc import Sequence

from raytm.checks.source import Source
from raytm.decoding.automaton import Alphabet, Automaton
from raytm.decoding.beams import ConstrainedBeam, Decoded
from raytm.decoding.search import search
from raytm.model.model import Model
from raytm.nn.devices import cuda_problem

_BATCH_ROWS = {"cpu": 128, "cuda": 256}


class ConstrainedDecoder:
    def __init__(self, model: Model, device: str = "cpu") -> None:
        # CTranslate2 can use a GPU beside a PyTorch that is built without CUDA.
        device = device if device == "cpu" or not cuda_problem() else "cpu"
        self._network, self._rows = model.network_on(device), _BATCH_ROWS[device]
        self._controls, self._alphabet = (
            model.vocabulary.controls,
            Alphabet(model.vocabulary.target),
        )

    def decode(
        self,
        sources: Sequence[Sequence[int]],
        segments: Sequence[Source],
        bans: Sequence[Sequence[str]],
        beam: int,
    ) -> list[Decoded]:
        """For each source, the best translation that meets its segment's constraints."""
        beams = []
        for source, segment, ban in zip(sources, segments, bans, strict=True):
            forbidden = (form for each in segment.constraints for form in each.entry.forbidden)
            banned = sorted({*ban, *forbidden})
            automaton = Automaton(segment.constraints, banned, self._alphabet)
            beams.append(ConstrainedBeam(beam, source, automaton, self._alphabet))
        order = sorted(range(len(sources)), key=lambda i: (-beams[i].width, len(sources[i])))
        decoded: dict[int, Decoded] = {}
        while order:
            count = max(1, self._rows // beams[order[0]].width)
            batch, order = order[:count], order[count:]
            results = search(
                self._network,
                self._controls,
                [sources[i] for i in batch],
                [beams[i] for i in batch],
            )
            decoded.update(zip(batch, results, strict=True))
        return [decoded[index] for index in range(len(sources))]
