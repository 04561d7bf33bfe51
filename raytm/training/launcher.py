"""Running the training loop on Ray Train, and running it again when a worker is lost."""

import logging
import math
import time
import traceback
import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from threading import Thread
from typing import Any

from raytm.cluster.cluster import RETRIES, Cluster, Resources
from raytm.core.errors import InputError
from raytm.core.progress import progress_bar
from raytm.core.storage import as_input_error, filesystem, is_remote
from raytm.training.job import Job
from raytm.training.rendezvous import as_torch_store, start_store
from raytm.training.settings import TrainingSettings

# glibc would return every large tensor to the kernel, and fault it in again at the next step.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}
_CORES_PER_WORKER = 4
_STATUS, _WARNING, _ERROR = "raytm status", "raytm warning", "raytm error"


@dataclass(frozen=True)
class Placement:
    workers: int
    gpu: bool
    cpus: int
    """The cores of each worker."""
    waits: int = 1
    """How many minutes Ray may wait for the workers."""


def place(settings: TrainingSettings, available: Resources) -> Placement:
    """Fit the workers to the cluster. Ray itself would wait for ever for what is not there."""
    gpu = available.gpus > 0 if settings.gpu is None else settings.gpu
    if gpu and not available.gpus:
        raise InputError("training.gpu is true, but Ray sees no GPU.\nSet training.gpu to false.")
    most, kind = (available.gpus, "GPUs") if gpu else (sum(available.node_cpus), "CPUs")
    # A few threads share a batch for less than processes pay to exchange gradients.
    teams = sum(math.ceil(node / _CORES_PER_WORKER) for node in available.node_cpus)
    workers = settings.workers or (most if gpu else min(teams, 8))
    if workers > most:
        raise InputError(
            f"training.workers is {workers}, but Ray has {most} {kind}.\n"
            f"Set training.workers to at most {most}, or join a larger cluster with --address."
        )
    waits = 15 if available.autoscales else 1
    if gpu:
        return Placement(workers, True, 0, waits)
    fitting = range(1, max(available.node_cpus) + 1)
    cpus = max(n for n in fitting if sum(node // n for node in available.node_cpus) >= workers)
    return Placement(workers, False, cpus, waits)


class _Crash:
    """An exception of the training loop, as text, since the exception itself may not pickle."""

    def __init__(self, error: BaseException) -> None:
        self.summary = f"{type(error).__name__}: {str(error).strip()}"
        self.traceback = "".join(traceback.format_exception(error))


def _may_pass(error: BaseException) -> bool:
    """Whether a process or a device was lost. Any other error would come again at the next try."""
    import torch
    from ray.exceptions import RayError

    from raytm.training.ranks import PeerLost

    lost = PeerLost, RayError, torch.AcceleratorError, torch.distributed.DistError
    return isinstance(error, lost) or str(error).startswith("DataLoader worker (pid")


def _work(job: Job, placement: Placement, store: Any) -> None:
    import ray.train
    import torch
    from torch import distributed

    from raytm.training.loop import train
    from raytm.training.ranks import Ranks

    rank, count = ray.train.get_context().get_world_rank(), placement.workers
    device = torch.device("cpu")
    if placement.gpu:
        from ray.train.torch import get_device

        torch.cuda.set_device(device := get_device())
    torch.set_num_threads(max(1, placement.cpus))
    torch.set_flush_denormal(True)
    meeting = as_torch_store(store)
    if count > 1:
        backend = "cpu:gloo,cuda:nccl" if placement.gpu else "gloo"
        distributed.init_process_group(backend, store=meeting, rank=rank, world_size=count)
    try:
        report, warn = (partial(store.set.remote, key) for key in (_STATUS, _WARNING))
        train(job, Ranks(rank, count, device), report, warn)
    except Exception as error:
        # Ray would wrap the error in its own, so the driver is told here.
        if not _may_pass(error):
            problem = as_input_error(error) or _Crash(error)
            ray.get(store.set_first.remote(_ERROR, problem))
        raise
    if count > 1:
        distributed.destroy_process_group()


def _fit(job: Job, placement: Placement, store: Any) -> None:
    from pyarrow.fs import FSSpecHandler, PyFileSystem
    from ray.train.backend import Backend, BackendConfig
    from ray.train.v2.api.config import FailureConfig, RunConfig, ScalingConfig
    from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

    class SharedDevices(Backend):
        share_cuda_visible_devices = True  # NCCL needs to see a node's other GPUs.

    class Config(BackendConfig):
        backend_cls = SharedDevices

    folder = job.checkpoints / "ray"
    system, path = filesystem(folder) if is_remote(folder) else (None, str(folder))
    DataParallelTrainer(
        partial(_work, job, placement, store),
        backend_config=Config(),
        scaling_config=ScalingConfig(
            num_workers=placement.workers,
            use_gpu=placement.gpu,
            resources_per_worker={"CPU": placement.cpus},
        ),
        run_config=RunConfig(  # type: ignore[arg-type]
            # The loop resumes from its own checkpoints, so Ray must not restore an earlier run.
            name=uuid.uuid4().hex,
            storage_path=path,
            storage_filesystem=system and PyFileSystem(FSSpecHandler(system)),
            # Each of these waits a minute for workers, which an autoscaler may have to start.
            failure_config=FailureConfig(controller_failure_limit=placement.waits),
            worker_runtime_env={"env_vars": KEEP_MEMORY},
        ),
    ).fit()


def _attempt(job: Job, placement: Placement, cluster: Cluster) -> BaseException | None:
    """Train until the end, or until something fails that another try may get past."""
    import ray

    store, outcome = start_store(), Future[None]()

    def fit() -> None:
        try:
            outcome.set_result(_fit(job, placement, store))  # type: ignore[func-returns-value]
        except BaseException as error:
            outcome.set_exception(error)

    # On the main thread, Ray Train would take over Ctrl-C and exit with 0.
    Thread(target=fit, daemon=True).start()
    with progress_bar("train", 1) as update:
        finished, warned = False, None
        while not finished:
            finished = bool(wait([outcome], timeout=0.5).done)
            status, warning = ray.get([store.get.remote(key) for key in (_STATUS, _WARNING)])
            update(**status or {})
            if warning != warned:
                logging.getLogger(__name__).warning("%s", warned := warning)
    error = ray.get(store.get.remote(_ERROR))
    ray.kill(store)
    if isinstance(error, _Crash):
        where = cluster.log_failure("training", error.traceback)
        raise InputError(f"training stopped with {error.summary}\n{where}")
    if error:
        raise error
    return outcome.exception()


def launch(job: Job, cluster: Cluster) -> None:
    placement = place(job.settings, cluster.resources())
    for left in reversed(range(RETRIES + 1)):
        if (failure := _attempt(job, placement, cluster)) is None:
            return
        where = cluster.log_failure("training", "".join(traceback.format_exception(failure)))
        cause = (str(failure).strip() or repr(failure)).splitlines()[-1].strip()
        if not left:
            raise InputError(
                f"training failed {RETRIES + 1} times. The last cause: {cause}\n{where} Check the "
                "nodes and their memory, and run again: it goes on from the last checkpoint."
            )
        logging.getLogger(__name__).warning("training goes on from its checkpoint after: %s", cause)
        # Ray takes a moment to miss a node. What remains may then hold fewer workers.
        time.sleep(2)
        available = cluster.resources()
        room = available.gpus if placement.gpu else sum(available.node_cpus)
        if room:
            fewer = {"workers": min(placement.workers, room), "gpu": placement.gpu}
            placement = place(job.settings.model_copy(update=fewer), available)
