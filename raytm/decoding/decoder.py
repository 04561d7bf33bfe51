"""From source ids to target ids: CTranslate2 without constraints, and our own search with them."""

import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from itertools import chain, groupby
from pathlib import Path

import ctranslate2
import torch

from raytm.decoding.automaton import Alphabet, Automaton
from raytm.decoding.beams import ConstrainedBeam, Decoded, length_limit
from raytm.decoding.search import search
from raytm.model.ctranslate import export_ctranslate2
from raytm.model.folder import Model

_FAST_BATCH_TOKENS, _SEARCH_ROWS = 1024, {"cpu": 128, "cuda": 256}


class Decoder:
    def __init__(self, model: Model, beam: int, quantise: bool = True) -> None:
        self._model, self._beam, self._quantise = model, beam, quantise
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        self._network = model.network.to(self._device)
        self.alphabet = Alphabet(model.vocabulary.target)

    @cached_property
    def _fast(self) -> ctranslate2.Translator:
        on_cpu, threads = self._device == "cpu", torch.get_num_threads()
        with tempfile.TemporaryDirectory(prefix="raytm-") as folder:
            export_ctranslate2(self._model, Path(folder))
            fast = ctranslate2.Translator(
                folder,
                self._device,
                compute_type="int8" if self._quantise and on_cpu else "float32",
                # A batch for each core is faster than all the cores on one batch.
                inter_threads=min(threads, 8) if on_cpu else 1,
                intra_threads=1,
            )
        # The two libraries share OpenMP, so that setting was PyTorch's too.
        torch.set_num_threads(threads)
        return fast

    def plain(self, sources: Sequence[Sequence[int]]) -> list[Decoded]:
        vocabulary = self._model.vocabulary
        pieces, inputs = vocabulary.target.pieces, vocabulary.input_pieces
        controls = vocabulary.controls
        given = [pieces[piece] for piece in controls.start[1:]]
        silent = [[pieces[piece]] for piece in controls.never_written if piece != controls.unknown]
        order = sorted(range(len(sources)), key=lambda index: -len(sources[index]))
        pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
        for limit, group in groupby(order, key=lambda index: length_limit(sources[index])):
            indices = list(group)
            results = self._fast.translate_batch(
                [[inputs[piece] for piece in sources[index][:-1]] for index in indices],
                [given] * len(indices) if given else None,
                max_batch_size=_FAST_BATCH_TOKENS,
                batch_type="tokens",
                beam_size=self._beam,
                max_input_length=0,
                min_decoding_length=1 + len(given),
                max_decoding_length=limit + len(given),
                suppress_sequences=silent,
                disable_unk=True,
                return_end_token=True,
                asynchronous=True,
            )
            pending |= dict(zip(indices, results, strict=True))
        decoded = []
        for index in range(len(sources)):
            written = pending[index].result().hypotheses[0][len(given) :]
            ids = [self._ids[piece] for piece in written]
            decoded.append(Decoded([i for i in ids if i != controls.end], controls.end not in ids))
        return decoded

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {piece: index for index, piece in enumerate(self._model.vocabulary.target.pieces)}

    def constrained(
        self, sources: Sequence[Sequence[int]], automata: Sequence[Automaton]
    ) -> list[Decoded]:
        beams = [
            ConstrainedBeam(self._beam, source, automaton, self.alphabet)
            for source, automaton in zip(sources, automata, strict=True)
        ]
        order = sorted(range(len(sources)), key=lambda i: (-beams[i].width, len(sources[i])))
        batches = []
        while order:
            count = max(1, _SEARCH_ROWS[self._device] // beams[order[0]].width)
            batches.append(order[:count])
            order = order[count:]

        def run(batch: list[int]) -> list[Decoded]:
            own = [sources[i] for i in batch], [beams[i] for i in batch]
            return search(self._network, self._model.vocabulary.controls, *own)

        # One batch is ranked in Python while the network runs on another.
        threads = torch.get_num_threads()
        lanes = 2 if min(threads, len(batches)) > 1 else 1
        pool = ThreadPoolExecutor(lanes, "search", torch.set_num_threads, (threads // lanes,))
        try:
            decoded = dict(zip(chain(*batches), chain(*pool.map(run, batches)), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
            torch.set_num_threads(threads)
        return [decoded[index] for index in range(len(sources))]
