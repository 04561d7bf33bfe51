"""One rank's share of each batch, made ahead by other processes where a GPU would wait for it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import count, tee
from typing import Any, NamedTuple

import numpy as np
import polars as pl
from torch.utils.data import DataLoader, Dataset

from raytm.corpus.cache import map_rows
from raytm.corpus.files.shards import map_frame, read_frame
from raytm.corpus.folder import DataManifest
from raytm.corpus.subwords import read_vocabulary
from raytm.model.vocabulary import Vocabulary
from raytm.nn.batches import WindowedEpochs, batch_by_tokens, cut_by_tokens
from raytm.nn.network import Batch
from raytm.nn.ranks import Ranks
from raytm.training.examples import SWAPPED, Examples
from raytm.training.history import History
from raytm.training.job import Job
from raytm.training.mixture import Mixture

_PASS, _PRETRAINED_PASS = (2000, 16_000), (600, 4000)
"""The most target tokens in a pass, on a CPU and on a GPU. 1,000 fit in two passes of 600."""


class Update(NamedTuple):
    """The rows of one step, over all ranks."""

    rows: np.ndarray
    epoch: int
    batches: int
    """How many steps its epoch has."""


def _as_it_is(passes: list[Batch]) -> list[Batch]:
    return passes


class Feed(Dataset[list[Batch]]):
    def __init__(self, job: Job, ranks: Ranks) -> None:
        self._job, self._ranks, self._manifest = job, ranks, DataManifest.of(job.data)
        self._on_gpu, self._pads = ranks.device.type == "cuda", job.description.network != "raytm"
        self._match_files = job.retrieval.files(self._manifest) if job.retrieval else {}

    def __getstate__(self) -> dict[str, Any]:
        # A loader maps the rows for itself.
        return {name: value for name, value in vars(self).items() if name.startswith("_")}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        model = self._job.description
        return read_vocabulary(self._job.vocabulary, model.source, model.target, model.moses)

    @cached_property
    def train(self) -> Examples:
        job = self._job
        shards = map_rows(job.data, self._manifest)
        # A pretrained model copies well already, and swapped targets would only unsettle it.
        swapped = SWAPPED if job.description.network == "raytm" else 0
        if job.tagging.style == "lemma":
            # A model that sees the source's own word needs cases where only the tag is right.
            swapped = swapped or SWAPPED / 2
        shards = [*map(self._with_matches, self._manifest.train, shards)]
        variation, matches = job.settings.vary, bool(job.retrieval)
        return Examples(shards, self.vocabulary, job.tagging, job.seed, swapped, variation, matches)

    def _with_matches(self, path: str, rows: pl.DataFrame) -> pl.DataFrame:
        file = self._match_files.get(path)
        return rows.hstack(map_frame(file)) if file else rows

    @cached_property
    def mixture(self) -> Mixture:
        rows = {name: counts.rows for name, counts in self._manifest.corpora.items()}
        return Mixture(rows, self._job.uses, self._job.seed)

    @cached_property
    def valid(self) -> dict[str, list[Batch]]:
        job, passes = self._job, {}
        for name, path in self._manifest.valid.items():
            shard = self._with_matches(path, read_frame(job.data.folder / path))
            rows = Examples(
                [shard], self.vocabulary, job.tagging, job.seed, matches=bool(job.retrieval)
            )
            passes[name] = self._passes(rows, np.argsort(rows.lengths, kind="stable"), None)
        return passes

    def _passes(self, examples: Examples, rows: np.ndarray, epoch: int | None) -> list[Batch]:
        on_cpu, on_gpu = _PRETRAINED_PASS if self._pads else _PASS
        most = self._job.settings.micro_batch_tokens or (on_gpu if self._on_gpu else on_cpu)
        ranks = self._ranks
        parts = cut_by_tokens(rows[ranks.rank :: ranks.count], examples.lengths, most)
        return [examples.batch(part, epoch) for part in parts]

    def __getitem__(self, update: Update) -> list[Batch]:
        return self._passes(self.train, update.rows, update.epoch)

    def _epoch(
        self, history: History, epoch: int
    ) -> tuple[int, Callable[[int], Iterator[np.ndarray]]]:
        """How many batches an epoch has in the present phase, and those from a given one on."""
        job, rows, window = self._job, self.mixture.rows(history.phase, epoch), history.window_rows
        lengths, seed = self.train.lengths[rows], (job.seed, epoch)
        tokens = job.settings.tokens_per_update(job.description.shape.width)
        if window and len(lengths) > window:
            windowed = WindowedEpochs(lengths, tokens, self._pads, window)
            return windowed.batches, lambda done: map(rows.take, windowed.epoch(seed, done))
        batches = batch_by_tokens(lengths, tokens, seed, self._pads)
        return len(batches), lambda done: map(rows.take, batches[done:])

    def _updates(self, start: History) -> Iterator[Update]:
        for epoch in count(start.epoch):
            batches, after = self._epoch(start, epoch)
            for rows in after(start.batch if epoch == start.epoch else 0):
                yield Update(rows, epoch, batches)

    def change_phase(self, history: History, progress: float, epochs: float, stalled: bool) -> bool:
        """Move `history` on to a later phase, if one is due or this one has stalled.

        The epoch goes on with the new corpora from the same fraction, so no bound of the run moves.
        """
        last = len(self.mixture.starts) - 1
        phase = min(last, max(self.mixture.phase_at(progress), history.phase + stalled))
        if phase == history.phase:
            return False
        history.phase_steps += [history.step] * (phase - history.phase)
        history.batch = int(epochs % 1 * self._epoch(history, history.epoch)[0])
        return True

    def resume(self, history: History) -> Iterator[tuple[Update, list[Batch]]]:
        """Each update of this phase after those of `history`, and this rank's passes of it."""
        loaders = self._job.settings.loader_count(self._on_gpu)
        updates, ahead = tee(self._updates(history.model_copy(deep=True)))
        loader: DataLoader[Any] = DataLoader(
            self,
            batch_size=None,
            sampler=ahead,
            collate_fn=_as_it_is,
            num_workers=loaders,
            pin_memory=self._on_gpu,
            # Polars does not survive a fork.
            multiprocessing_context="spawn" if loaders else None,
        )
        return zip(updates, loader, strict=False)
