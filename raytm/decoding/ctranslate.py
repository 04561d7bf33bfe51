"""Plain beam search and word alignment on CTranslate2, which needs no PyTorch once exported."""

import os
from collections.abc import Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import ctranslate2

from raytm.core.cores import usable_cores
from raytm.decoding.batches import even_batches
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

        self._threads = count_threads() if device == "cpu" else 1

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
                inter_threads=self._threads,
                intra_threads=1,
            ).result()

    def _start(self, sources: Sequence[Sequence[int]], prefixes: Any, **options: Any) -> Any:
        pieces = self._vocabulary.input_pieces
        return self._translator.translate_batch(
            [[pieces[piece] for piece in source[:-1]] for source in sources],
            prefixes,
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
        bans, limits = banned or [()] * len(sources), [*map(length_limit, sources)]

        def read(hypothesis: list[str], mean: float, attention: list[list[float]]) -> Decoded:
            ids = [self._ids[piece] for piece in hypothesis[len(given) :]]
            written = [each for each in ids if each != controls.end]
            return Decoded(
                written, controls.end not in ids, mean * len(hypothesis), peaks_of(attention)
            )

        def search(kinds: Mapping[int, Hashable]) -> dict[int, list[Decoded]]:
            pending: dict[int, ctranslate2.AsyncTranslationResult] = {}
            for batch in even_batches(sources, kinds, self._batch_tokens, self._threads):
                results = self._start(
                    [sources[at] for at in batch],
                    [starts[at] for at in batch] if any(starts) else None,
                    beam_size=beam,
                    num_hypotheses=min(count, beam),
                    min_decoding_length=1 + len(given),
                    max_decoding_length=limits[batch[0]] + len(given),
                    suppress_sequences=silent
                    + [[pieces[each] for each in ids] for ids in bans[batch[0]]],
                    disable_unk=not unknown,
                    return_end_token=True,
                    return_scores=True,
                    return_attention=True,
                )
                pending |= dict(zip(batch, results, strict=True))
            done = ((at, each.result()) for at, each in pending.items())
            return {at: [*map(read, it.hypotheses, it.scores, it.attention)] for at, it in done}

        # CTranslate2 takes one list of bans and one limit for a batch. The few sentences that run
        # past their own limit are searched again, so that their batch makes no difference.
        found = search(dict(enumerate(bans)))
        found |= search(
            {
                at: (bans[at], limits[at])
                for at, hypotheses in found.items()
                if any(len(each.ids) + (not each.cut) > limits[at] for each in hypotheses)
            }
        )
        return [found[at] for at in range(len(sources))]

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
            max_batch_size=self._batch_tokens,
            batch_type="tokens",
            beam_size=1,
            max_decoding_length=skipped + 1 + max(map(len, targets), default=0),
            return_attention=True,
        )
        tables = []
        for source, target, result in zip(sources, targets, results, strict=True):
            rows = result.result().attention[0][skipped : skipped + len(target)]
            tables.append([row[: len(source) - 1] for row in rows])
        return tables
