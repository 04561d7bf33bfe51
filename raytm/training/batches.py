"""Batches by tokens. Every rank computes the same ones, and takes its own share of each."""

from collections.abc import Sequence

import numpy as np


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
    # Where only attention is padded, mixing lengths a little costs little, and varies the batches.
    spread = 0.02 if pads else 0.25
    rows = np.argsort(lengths * chance.uniform(1 - spread, 1 + spread, len(lengths)), kind="stable")
    batches = cut_by_tokens(rows, lengths, max_tokens)
    return [batches[index] for index in chance.permutation(len(batches))]
