"""Running the training loop on Ray Train."""

import uuid
from concurrent.futures import Future, wait
from dataclasses import dataclass
from functools import partial
from threading import Thread

from raytm.runtime.cluster import Cluster, Resources
from raytm.runtime.errors import InputError
from raytm.runtime.progress import progress_bar
from raytm.runtime.storage import read_json, write_json
from raytm.training.job import Job
from raytm.training.settings import TrainingSettings

# glibc would return every large tensor to the kernel, and fault it in again at the next step.
_KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}


@dataclass(frozen=True)
class Placement:
    workers: int
    gpu: bool
    cpus: int
    """The cores of each worker."""


def place(settings: TrainingSettings, available: Resources) -> Placement:
    """Fit the workers to the cluster. Ray itself would wait for ever for what is not there."""
    gpu = available.gpus > 0 if settings.gpu is None else settings.gpu
    if gpu and not available.gpus:
        raise InputError("training.gpu is true, but Ray sees no GPU.\nSet training.gpu to false.")
    most, kind = (available.gpus, "GPUs") if gpu else (sum(available.node_cpus), "CPUs")
    workers = settings.workers or (most if gpu else min(most, 8))
    if workers > most:
        raise InputError(
            f"training.workers is {workers}, but Ray has {most} {kind}.\n"
            f"Set training.workers to at most {most}, or join a larger cluster with --address."
        )
    if gpu:
        return Placement(workers, True, 0)
    fitting = range(1, max(available.node_cpus) + 1)
    cpus = max(n for n in fitting if sum(node // n for node in available.node_cpus) >= workers)
    return Placement(workers, False, cpus)


def _work(job: Job, placement: Placement) -> None:
    import ray.train.collective
    import ray.train.torch
    import torch
    from torch import distributed

    from raytm.training.loop import train
    from raytm.training.ranks import Ranks

    rank, count = ray.train.get_context().get_world_rank(), placement.workers
    device = ray.train.torch.get_device()
    if placement.gpu:
        torch.cuda.set_device(device)
    torch.set_num_threads(max(1, placement.cpus))
    torch.set_flush_denormal(True)
    if count > 1:
        # The workers meet in a file. Ray's own set-up listens on every interface, and any TCP
        # store asks the system's resolver for a name.
        name = ray.train.collective.broadcast_from_rank_zero(f"rendezvous-{uuid.uuid4().hex}")
        store = distributed.FileStore(str(job.checkpoints / name), count)
        backend = "cpu:gloo,cuda:nccl" if placement.gpu else "gloo"
        distributed.init_process_group(backend, store=store, rank=rank, world_size=count)
    try:
        train(job, Ranks(rank, count, device))
    except InputError as error:
        # Reported, since Ray would retry a raised error and then wrap it in its own traceback.
        write_json(job.status, {"error": str(error)})
    if count > 1:
        distributed.destroy_process_group()


def _fit(job: Job, placement: Placement) -> None:
    from ray.train.backend import Backend, BackendConfig
    from ray.train.v2.api.config import FailureConfig, RunConfig, ScalingConfig
    from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

    class SharedDevices(Backend):
        share_cuda_visible_devices = True  # NCCL needs to see a node's other GPUs.

    class Config(BackendConfig):
        backend_cls = SharedDevices

    DataParallelTrainer(
        partial(_work, job, placement),
        backend_config=Config(),
        scaling_config=ScalingConfig(
            num_workers=placement.workers,
            use_gpu=placement.gpu,
            resources_per_worker={"CPU": placement.cpus},
        ),
        run_config=RunConfig(  # type: ignore[arg-type]
            # The loop resumes from its own checkpoints, so Ray must not restore an earlier run.
            name=uuid.uuid4().hex,
            storage_path=str(job.checkpoints / "ray"),
            failure_config=FailureConfig(max_failures=2, controller_failure_limit=2),
            worker_runtime_env={"env_vars": _KEEP_MEMORY},
        ),
    ).fit()


def launch(job: Job, cluster: Cluster) -> None:
    placement = place(job.settings, cluster.resources())
    job.checkpoints.mkdir(parents=True, exist_ok=True)
    job.status.unlink(missing_ok=True)
    outcome: Future[None] = Future()

    def fit() -> None:
        try:
            _fit(job, placement)
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    # On the main thread, Ray Train would take over Ctrl-C and exit with 0.
    Thread(target=fit, daemon=True).start()
    with progress_bar("train", 1) as update:
        finished = False
        while not finished:
            finished = bool(wait([outcome], timeout=0.5).done)
            status = read_json(job.status) if job.status.exists() else {}
            if "error" in status:
                raise InputError(status["error"])
            update(**status)
    outcome.result()
