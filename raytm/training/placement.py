"""How many training workers to ask Ray for, and of what size."""

import math
from dataclasses import dataclass

from raytm.cluster.resources import Resources
from raytm.core.errors import InputError
from raytm.training.settings import TrainingSettings

_CORES_PER_WORKER, _MOST_CPU_WORKERS = 4, 8


@dataclass(frozen=True)
class Placement:
    workers: int
    gpu: bool
    cpus: int
    """The cores of each worker."""
    waits: int = 1
    """How often Ray waits a further minute for the workers."""


def place(settings: TrainingSettings, available: Resources) -> Placement:
    """Fit the workers to the cluster. Ray itself would wait for ever for what is not there."""
    gpu = available.gpus > 0 if settings.gpu is None else settings.gpu
    most, kind = (available.gpus, "GPUs") if gpu else (sum(available.node_cpus), "CPUs")
    # A few threads share a batch for less than processes pay to exchange gradients.
    teams = sum(math.ceil(node / _CORES_PER_WORKER) for node in available.node_cpus)
    workers = settings.workers or (max(1, most) if gpu else min(teams, _MOST_CPU_WORKERS))
    if not available.autoscales and not most:
        raise InputError(
            "training.gpu is true, but Ray has no GPU that PyTorch can use.\n"
            "Set training.gpu to false, or find the cause with: raytm doctor"
        )
    if not available.autoscales and workers > most:
        raise InputError(
            f"training.workers is {workers}, but Ray has {most} {kind}.\n"
            f"Set training.workers to at most {most}, or join a larger cluster with --address."
        )
    sizes = range(1, max(available.node_cpus) + 1)
    fitting = [n for n in sizes if sum(node // n for node in available.node_cpus) >= workers]
    cpus = 0 if gpu else max(fitting, default=1)
    return Placement(workers, gpu, cpus, 15 if available.autoscales else 1)


def place_on_the_rest(placement: Placement, available: Resources) -> Placement:
    """As many of these workers as the nodes that are running can hold, if they can hold one."""
    room = available.gpus if placement.gpu else sum(available.node_cpus)
    if not room:
        return placement
    fewer = TrainingSettings(workers=min(placement.workers, room), gpu=placement.gpu)
    return place(fewer, available)
