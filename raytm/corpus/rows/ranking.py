"""Finding the limit that chooses exactly n draws, though no task holds them all."""

import io
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.records import reading
from raytm.core.stages import Stage
from raytm.core.storage import writing
from raytm.corpus.rows.draws import EVERY, limit_for

Draws = dict[str, np.ndarray]
"""Some rows' draws, by the class of the rows."""
_BINS = 4096
_WIDTH = EVERY // _BINS


def _count(source: Callable[[], Draws], path: Path) -> dict[str, list[int]]:
    draws = source()
    with writing(path) as file:
        np.savez(file, allow_pickle=False, **draws)
    bins = {name: (values // _WIDTH).astype(np.int64) for name, values in draws.items()}
    return {name: np.bincount(values, minlength=_BINS).tolist() for name, values in bins.items()}


def _in_bins(path: Path, bins: Mapping[str, int]) -> dict[str, list[int]]:
    with reading(path, BadZipFile, EOFError, ValueError):
        draws = dict(np.load(io.BytesIO(path.read_bytes())))
    return {n: draws[n][draws[n] // _WIDTH == bins[n]].tolist() for n in bins if n in draws}


def find_limits(
    cluster: Cluster,
    stage: Stage,
    purpose: str,
    sources: Sequence[Callable[[], Draws]],
    wanted: Callable[[dict[str, int]], dict[str, int]],
) -> dict[str, int]:
    """A limit for each class. `wanted` turns the classes' sizes into how many to choose of each.

    A histogram shows the bin in which each limit lies, and only those bins are then sorted.
    """
    names = [f"{purpose}-{index}" for index in range(len(sources))]
    paths = [stage.folder / "draws" / f"{name}.npz" for name in names]
    counting = [Task(stage, n, _count, s, p) for n, s, p in zip(names, sources, paths, strict=True)]
    totals: dict[str, np.ndarray] = {}
    for histograms in run_tasks(cluster, purpose, counting):
        for name, counts in histograms.items():
            totals[name] = totals.get(name, 0) + np.cumsum([0, *counts])
    chosen = wanted({name: int(total[-1]) for name, total in totals.items()})
    limits = {name: 0 if count <= 0 else EVERY for name, count in chosen.items()}
    bins = {
        name: int(np.searchsorted(totals[name], count, "right")) - 1
        for name, count in chosen.items()
        if 0 < count < totals[name][-1]
    }
    sorting = [
        Task(stage, f"{n}-bins", _in_bins, p, bins) for n, p in zip(names, paths, strict=True)
    ]
    found = run_tasks(cluster, "find the limit", sorting if bins else [])
    for name, index in bins.items():
        draws = np.array([value for each in found for value in each.get(name, ())], np.uint64)
        limits[name] = limit_for(draws, chosen[name] - int(totals[name][index]))
    return limits
