"""Batches by tokens. Every rank computes the same ones, and takes its own share of each."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

WINDOW_ROWS = 1_000_000
"""The most rows that are sorted together."""


def cut_by_tokens(rows: np.ndarray, lengths: np.ndarray, max_tokens: int) -> list[np.ndarray]:
    """Cut `rows`, in order, into runs of at most `max_tokens`. A longer row goes alone."""
    totals, batches, start = np.cumsum(lengths[rows]), [], 0
    while start < len(rows):
        room = totals[start] - lengths[rows[start]] + max_tokens
        end = max(start + 1, int(np.searchsorted(totals, room, side="right")))
        batches.append(rows[start:end])
        start = end
    return batches


def batch_by_tokens(
    lengths: np.ndarray, max_tokens: int, seed: Sequence[int], pads: bool = False
) -> list[np.ndarray]:
    """An epoch: every row once, in shuffled batches of roughly like lengths."""
    chance = np.random.default_rng(seed)
    batches = cut_by_tokens(_sort_roughly(lengths, chance, pads), lengths, max_tokens)
    return [batches[index] for index in chance.permutation(len(batches))]


def _sort_roughly(lengths: np.ndarray, chance: np.random.Generator, pads: bool) -> np.ndarray:
    # Where only attention is padded, mixing lengths a little costs little, and varies the batches.
    spread = 0.02 if pads else 0.25
    return np.argsort(lengths * chance.uniform(1 - spread, 1 + spread, len(lengths)), kind="stable")


class WindowedEpochs:
    """The epochs of a large corpus, sorted one window at a time, as training reaches it.

    A window is every nth row, so it holds all the corpora. It is cut at each multiple of `tokens`,
    so the number of its batches is known before it is sorted.
    """

    def __init__(self, lengths: np.ndarray, tokens: int, pads: bool, window_rows: int) -> None:
        self._tokens, self._pads = tokens, pads
        self._count = math.ceil(len(lengths) / window_rows)
        self._windows = [lengths[first :: self._count] for first in range(self._count)]
        self._sizes = [math.ceil(each.clip(max=tokens).sum() / tokens) for each in self._windows]
        self.batches = sum(self._sizes)
        """How many steps an epoch has."""

    def epoch(self, seed: Sequence[int], done: int) -> Iterator[np.ndarray]:
        """Every row once, but for the first `done` batches."""
        for window in np.random.default_rng(seed).permutation(self._count).tolist():
            if done < self._sizes[window]:
                yield from self._cut(window, np.random.default_rng([*seed, window + 1]))[done:]
            done = max(0, done - self._sizes[window])

    def _cut(self, window: int, chance: np.random.Generator) -> list[np.ndarray]:
        lengths = self._windows[window].clip(max=self._tokens)
        order = _sort_roughly(lengths, chance, self._pads)
        multiples = self._tokens * np.arange(1, self._sizes[window])
        cuts = np.searchsorted(np.cumsum(lengths[order]), multiples, side="right")
        batches = np.split(window + order * self._count, cuts)
        return [batches[index] for index in chance.permutation(len(batches))]
