"""Finding a COMET model, and running it on Ray actors."""

from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from ruamel.yaml import YAML

from raytm.cluster.cluster import Cluster
from raytm.cluster.pool import fitting_workers, run_on_actors
from raytm.core.errors import InputError
from raytm.core.extras import require_extra
from raytm.core.progress import progress_bar
from raytm.core.stages import Digests
from raytm.model import hub
from raytm.model.spec import ModelSpec

_CHECKPOINT, _BATCH = "checkpoints/model.ckpt", 250
# Each holds over 2 GB of weights.
_MOST_WORKERS = 4
_SUPPORTED = {
    "class_identifier": "regression_metric",
    "encoder_model": "XLM-RoBERTa",
    "layer": "mix",
    "pool": "avg",
}


def _settings(name: str) -> tuple[Path, dict[str, Any]]:
    require_extra("comet", "COMET", "torch", "transformers")
    with hub.loading(name, "./FOLDER"):
        path = hub.fetch(ModelSpec(hf=name), "hparams.yaml")
        settings = dict(YAML().load(path))
    for key, wanted in _SUPPORTED.items():
        if settings.get(key) != wanted:
            raise InputError(
                f"{path} has {key} {settings.get(key)}, and raytm knows only {wanted}.\n"
                "Use a COMET model that takes a reference, such as Unbabel/wmt22-comet-da."
            )
    return path, settings


def fingerprint(name: str, digests: Digests) -> object:
    """Planning calls this, so a model that cannot be had stops the run before any training."""
    folder = _settings(name)[0].parent
    return digests.of(folder / _CHECKPOINT) if hub.local_folder(ModelSpec(hf=name)) else folder.name


def estimate(name: str, texts: Sequence[Sequence[Sequence[str]]], cluster: Cluster) -> list[float]:
    """The mean score of each text, given as its sources, translations and references."""

    def load() -> Callable[..., list[float]]:
        from raytm.evaluation.comet import Comet

        with hub.loading(name, "./FOLDER"):
            return Comet(hub.fetch(ModelSpec(hf=name), _CHECKPOINT), _settings(name)[1]).score

    # Modes and systems agree on many lines, and each is scored once.
    triples = sorted({triple for text in texts for triple in zip(*text, strict=True)})
    batches = [(triples[start : start + _BATCH],) for start in range(0, len(triples), _BATCH)]
    workers, scores = min(fitting_workers(cluster, len(batches), gpu=True), _MOST_WORKERS), []
    with progress_bar("COMET", len(batches)) as update:
        for batch_scores in run_on_actors(cluster, workers, name, load, batches, gpu=True):
            scores += batch_scores
            update(advance=1)
    by_triple = dict(zip(triples, scores, strict=True))
    return [fmean(by_triple[triple] for triple in zip(*text, strict=True)) for text in texts]
