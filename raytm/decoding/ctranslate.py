"""Plain beam search and word alignment on CTranslate2, which needs no PyTorch once exported."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any

import ctranslate2

from raytm.core.cores import usable_cores
from raytm.model.cache import cached_folder
from raytm.model.model import Model
from raytm.nn.decoded import Decoded, length_limit, peaks_of
from raytm.nn.devices import half_precision
from raytm.nn.shape import Shape

_BATCH_TOKENS, _MOST_THREADS = 1024, 8
Banned = tuple[tuple[int, ...], ...]
"""The runs of ids that one translation must not write."""


def gpu_batch_tokens(shape: Shape) -> int:
    """The source ids of a batch whose cached keys and values take about 2 GB, with a beam of 5."""
    return min(16_384, 2**25 // (shape.decoder_layers * shape.width))


def count_threads() -> int:
    """Ray gives each worker its share through OMP_NUM_THREADS."""
    given = os.environ.get("OMP_NUM_THREADS", "")
    return min(int(given) if given.isdecimal() and int(given) else usable_cores(), _MOST_THREADS)


class CTranslateDecoder:
    def __init__(self, model: Model, device: str = "cpu", quantise: bool = True) -> None:
        self._vocabulary = vocabulary = model.vocabulary
        self._ids = {piece: index for index, piece in enumerate(vocabulary.target.pieces)}
        self._given = [vocabulary.target.pieces[piece] for piece in vocabulary.controls.start[1:]]
        precision = "int8" if quantise and device == "cpu" else "float32"
        self.device, self._batch_tokens, compute_type = device, _BATCH_TOKENS, precision
        if device == "cuda":
            self._batch_tokens = gpu_batch_tokens(model.description.shape)
            supported = ctranslate2.get_supported_compute_types(device) if quantise else ()
            compute_type = half_precision(model.description.network, supported)

        def export(folder: Path) -> None:
            from raytm.model.ctranslate import export_ctranslate2

            export_ctranslate2(model, folder, precision)

        key = model.identity, precision, ctranslate2.__version__.partition(".")[0]
        with (
            cached_folder("ctranslate2", key, export, model.home) as folder,
            # Loading sets its thread's OpenMP count, which PyTorch shares, so it gets a thread.
            ThreadPoolExecutor(1) as loader,
        ):
            self._translator = loader.submit(
                ctranslate2.Translator,
                str(folder),
                device,
                compute_type=compute_type,
                # A batch for each core is faster than all the cores on one batch.
                inter_threads=count_threads() if device == "cpu" else 1,
                intra_threads=1,
            ).result()

    def _start(self, sources: Sequence[Sequence[int]], prefixes: Any, **options: Any) -> Any:
        pieces = self._vocabulary.input_pieces
        return self._translator.translate_batch(
            [[pieces[piece] for piece in source[:-1]] for source in sources],
            prefixes,
            max_batch_size=self._batch_tokens,
            batch_type="tokens",
            max_input_length=0,
            asynchronous=True,
            **options,
        )

    def decode(
        self,
        sources: Sequence[Sequence[int]],
        beam: int,
        count: int = 1,
        prefixes: Sequence[Sequence[int]] = (),
        unknown: bool = False,
        banned: Sequence[Banned] = (),
    ) -> list[list[Decoded]]:
        """The `count` best translations of each source, best first.

        Each starts with its prefix, if there are any, and goes on without its `banned` ids.
        With `unknown`, they may hold that id.
        """
        pieces, controls = self._vocabulary.target.pieces, self._vocabulary.controls
        given = self._given
        starts = [given + [pieces[each] for each in ids] for ids in prefixes or [()] * len(sources)]
        silent = [[pieces[piece]] for piece in controls.never_written if piece != controls.unknown]
        # CTranslate2 takes one limit and one list of bans for a batch.
        bans = banned or [()] * len(sources)
        order = sorted(range(len(sources)), key=lambda at: (bans[at], -len(sources[at])))
        pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
        for (limit, ban), group in groupby(order, lambda at: (length_limit(sources[at]), bans[at])):
            indices = list(group)
            results = self._start(
                [sources[index] for index in indices],
                [starts[index] for index in indices] if any(starts) else None,
                beam_size=beam,
                num_hypotheses=min(count, beam),
                min_decoding_length=1 + len(given),
                max_decoding_length=limit + len(given),
                suppress_sequences=silent + [[pieces[each] for each in ids] for ids in ban],
                disable_unk=not unknown,
                return_end_token=True,
                return_scores=True,
                return_attention=True,
            )
            pending |= dict(zip(indices, results, strict=True))

        def read(hypothesis: list[str], mean: float, attention: list[list[float]]) -> Decoded:
            ids = [self._ids[piece] for piece in hypothesis[len(given) :]]
            written = [each for each in ids if each != controls.end]
            return Decoded(
                written, controls.end not in ids, mean * len(hypothesis), peaks_of(attention)
            )

        results = (pending[at].result() for at in range(len(sources)))
        return [[*map(read, each.hypotheses, each.scores, each.attention)] for each in results]

    def score(
        self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
    ) -> list[list[float]]:
        """The log-probability of each target id, and last that of the end."""
        ours, theirs = self._vocabulary.input_pieces, self._vocabulary.target.pieces
        results = self._translator.score_batch(
            [[ours[piece] for piece in source[:-1]] for source in sources],
            [self._given + [theirs[piece] for piece in target] for target in targets],
            max_batch_size=self._batch_tokens // 2,
            batch_type="tokens",
            max_input_length=0,
        )
        return [result.log_probs[len(self._given) :] for result in results]

    def attend(
        self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
    ) -> list[list[list[float]]]:
        """Where the model looks in each source, but for its end, while it writes each target id."""
        pieces, skipped = self._vocabulary.target.pieces, len(self._given)
        results = self._start(
            sources,
            [self._given + [pieces[piece] for piece in target] for target in targets],
            beam_size=1,
            max_decoding_length=skipped + 1 + max(map(len, targets), default=0),
            return_attention=True,
        )
        tables = []
        for source, target, result in zip(sources, targets, results, strict=True):
            rows = result.result().attention[0][skipped : skipped + len(target)]
            tables.append([row[: len(source) - 1] for row in rows])
        return tables
