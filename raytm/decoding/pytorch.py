"""Plain beam search on PyTorch, for a GPU that CTranslate2 cannot use."""

from collections.abc import Sequence
from threading import Lock

from raytm.decoding.ctranslate import Banned, CTranslateDecoder, gpu_batch_tokens
from raytm.model.model import Model
from raytm.nn.beam_search import beam_search
from raytm.nn.decoded import Decoded

_MOST_LOGITS = 2**28


class PyTorchDecoder(CTranslateDecoder):
    """Only the search moves. Alignment and bans, which few lines need, stay on CTranslate2."""

    def __init__(self, model: Model, device: str) -> None:
        super().__init__(model)
        self.device, self._network, self._searching = device, model.network_on(device), Lock()
        self._gpu_tokens = gpu_batch_tokens(model.description.shape)

    def decode(
        self,
        sources: Sequence[Sequence[int]],
        beam: int,
        count: int = 1,
        prefixes: Sequence[Sequence[int]] = (),
        unknown: bool = False,
        banned: Sequence[Banned] = (),
    ) -> list[list[Decoded]]:
        if any(banned):
            return super().decode(sources, beam, count, prefixes, unknown, banned)
        controls, decoded = self._vocabulary.controls, dict[int, list[Decoded]]()
        silent = {*controls.never_written, controls.unknown} - {controls.unknown if unknown else -1}
        controls = controls._replace(never_written=tuple(silent))
        most = _MOST_LOGITS // (beam * len(self._vocabulary.target.pieces))
        order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
        while order:
            size = max(1, min(most, self._gpu_tokens // len(sources[order[0]])))
            batch, order = order[:size], order[size:]
            ids, starts = [sources[i] for i in batch], [prefixes[i] for i in batch if prefixes]
            # Batches of several threads would not fit in the GPU's memory together.
            with self._searching:
                found = beam_search(self._network, controls, ids, beam, starts)
            decoded.update(zip(batch, found, strict=True))
        return [decoded[index][: min(count, beam)] for index in range(len(sources))]
