"""Plain beam search and word alignment on CTranslate2, which needs no PyTorch once exported."""

import os
from array import array
from collections import ChainMap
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
_Pair = tuple[tuple[int, ...], tuple[int, ...]]
_Table = Sequence[Sequence[float]]
_SEARCHES_KEPT = 4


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
        self._searched: ChainMap[_Pair, _Table] = ChainMap()
        """The attention of the latest searches' best translations, from their second id on."""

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
        looked: dict[_Pair, _Table] = {}

        def read(hypothesis: list[str], mean: float, attention: list[list[float]]) -> Decoded:
            ids = [self._ids[piece] for piece in hypothesis[len(given) :]]
            written = [each for each in ids if each != controls.end]
            # CTranslate2's beam search gives the first step another sentence's attention.
            peaks = peaks_of(attention[1:])
            return Decoded(written, controls.end not in ids, mean * len(hypothesis), peaks)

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
            found = {}
            for at, result in ((at, each.result()) for at, each in pending.items()):
                attention = result.attention
                found[at] = best, *_ = [*map(read, result.hypotheses, result.scores, attention)]
                table = self._cropped(attention[0], sources[at], best.ids)
                looked[tuple(sources[at]), tuple(best.ids)] = table[1:]
            return found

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
        if looked:
            self._searched = ChainMap(looked, *self._searched.maps[: _SEARCHES_KEPT - 1])
        return [found[at] for at in range(len(sources))]

    def score(
        self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
    ) -> list[list[float]]:
        """The log-probability of each target id, and last that of the end."""
        ours, theirs = self._vocabulary.input_pieces, self._vocabulary.target.pieces
        results = self._translator.score_batch(
            [[ours[piece] for piece in source[:-1]] for source in sources],
            [self._given + [theirs[piece] for piece in target] for target in targets],
            max_batch_size=self._batch_tokens // 4,
            batch_type="tokens",
            max_input_length=0,
        )
        return [result.log_probs[len(self._given) :] for result in results]

    def attend(
        self, sources: Sequence[Sequence[int]], targets: Sequence[Sequence[int]]
    ) -> list[_Table]:
        """Where the model looks in each source, but for its end, while it writes each target id."""
        pairs = [*zip(map(tuple, sources), map(tuple, targets), strict=True)]
        searched = self._searched
        known = [each for each in pairs if each in searched]
        firsts = self._attend([(source, target[:1]) for source, target in known])
        tables: dict[_Pair, _Table] = {
            pair: [*first, *searched[pair]] for pair, first in zip(known, firsts, strict=True)
        }
        new = [each for each in pairs if each not in tables]
        tables.update(zip(new, self._attend(new), strict=True))
        return [tables[each] for each in pairs]

    def _attend(self, pairs: Sequence[_Pair]) -> list[_Table]:
        pieces, longest = self._vocabulary.target.pieces, max((len(t) for _, t in pairs), default=0)
        results = self._start(
            [source for source, _ in pairs],
            [self._given + [pieces[piece] for piece in target] for _, target in pairs],
            max_batch_size=self._batch_tokens,
            batch_type="tokens",
            beam_size=1,
            max_decoding_length=len(self._given) + 1 + longest,
            return_attention=True,
        )
        return [
            self._cropped(result.result().attention[0], *pair)
            for pair, result in zip(pairs, results, strict=True)
        ]

    def _cropped(self, attention: _Table, source: Sequence[int], target: Sequence[int]) -> _Table:
        rows = attention[len(self._given) :][: len(target)]
        return [array("f", row[: len(source) - 1]) for row in rows]
