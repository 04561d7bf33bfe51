"""Running the training loop on Ray Train, which restarts it when a worker is lost."""

import logging
import traceback
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Any

from raytm.cluster.cluster import RETRIES, Cluster
from raytm.cluster.log import last_line
from raytm.cluster.nodes import on_node
from raytm.core.errors import InputError
from raytm.core.progress import progress_bar
from raytm.core.storage import arrow_location
from raytm.training.job import Job
from raytm.training.placement import Placement, place, place_on_the_rest

if TYPE_CHECKING:
    from ray.train import ScalingConfig
    from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer
    from ray.util.queue import Queue

# glibc would return every large tensor to the kernel, and fault it in again at the next step.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}
# Beside other work, a thread that spins while it waits keeps its partner off the core.
_SPIN_BRIEFLY = {"GOMP_SPINCOUNT": "30000"}
_LOG = logging.getLogger(__name__)


def make_trainer(
    work: Callable[[], Any], scaling: "ScalingConfig", folder: Path, **run_config: Any
) -> "DataParallelTrainer":
    """A trainer that runs `work` on each worker. Its checkpoints lie in `folder`."""
    from ray.train import RunConfig
    from ray.train.v2.api.data_parallel_trainer import DataParallelTrainer

    from raytm.training.process_group import ProcessGroupConfig

    system, path = arrow_location(folder.parent)
    return DataParallelTrainer(
        work,
        # Ranks agree on the time through a tensor on the CPU, so that no step waits for its GPU.
        backend_config=ProcessGroupConfig("cpu:gloo,cuda:nccl" if scaling.use_gpu else "gloo"),
        scaling_config=scaling,
        run_config=RunConfig(  # type: ignore[call-arg]
            name=folder.name,
            storage_path=path,
            storage_filesystem=system,
            worker_runtime_env={"env_vars": KEEP_MEMORY | _SPIN_BRIEFLY},
            **run_config,
        ),
    )


def fit_in_background(trainer: "DataParallelTrainer") -> Future[Any]:
    """On the main thread, Ray Train would take over Ctrl-C and exit with 0."""
    outcome = Future[Any]()

    def fit() -> None:
        try:
            outcome.set_result(trainer.fit())
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=fit, daemon=True).start()
    return outcome


def launch(job: Job, cluster: Cluster) -> None:
    """Train until the model folder is written."""
    from ray.train import ControllerError

    from raytm.training.failures import Crash

    placement = place(job.settings, cluster.resources())
    while error := _fit(job, placement, cluster):
        cause = error.controller_failure if isinstance(error, ControllerError) else error
        if isinstance(cause, InputError):
            raise cause
        if isinstance(cause, Crash):
            summary, trace = cause.args
            where = cluster.log_failure("training", trace)
            raise InputError(f"training stopped with {summary}\n{where}")
        where = cluster.log_failure("training", "".join(traceback.format_exception(error)))
        # Ray's elastic mode would wait for ever on an empty cluster, and resize without saving.
        smaller = place_on_the_rest(placement, cluster.resources())
        if (smaller.workers, smaller.cpus) >= (placement.workers, placement.cpus):
            raise InputError(
                f"training could not go on. The last cause: {last_line(cause)}\n{where} Check the "
                "nodes and their memory, and run again: it goes on from the last checkpoint."
            )
        _LOG.warning("training goes on with what the cluster has: %d workers", smaller.workers)
        placement = smaller


def _train(job: Job, threads: int, messages: "Queue") -> None:
    """Only a worker imports the loop, and with it PyTorch."""
    from raytm.training.worker import train_on_worker

    train_on_worker(job, threads, messages)


def _fit(job: Job, placement: Placement, cluster: Cluster) -> BaseException | None:
    import ray
    from ray.train import FailureConfig, ScalingConfig
    from ray.util.queue import Queue

    from raytm.training.failures import FailureCallback

    # Ray refuses to start if its list of checkpoints is damaged, or is another version's.
    (job.checkpoints / "checkpoint_manager_snapshot.json").unlink(missing_ok=True)
    messages = Queue(actor_options=on_node(ray.get_runtime_context().get_node_id()))
    trainer = make_trainer(
        partial(_train, job, max(1, placement.cpus), messages),
        ScalingConfig(
            num_workers=placement.workers,
            use_gpu=placement.gpu,
            resources_per_worker={"CPU": placement.cpus},
        ),
        job.checkpoints,
        failure_config=FailureConfig(  # type: ignore[call-arg]
            max_failures=RETRIES, controller_failure_limit=placement.waits
        ),
        callbacks=[FailureCallback(messages)],
    )
    outcome, finished, failures = fit_in_background(trainer), False, 0
    with progress_bar("train", 1) as update:
        while not finished:
            finished = bool(wait([outcome], timeout=0.5).done)
            for message in messages.get_nowait_batch(messages.size()):
                if isinstance(message, dict):
                    update(**message)
                elif isinstance(message, str):
                    _LOG.warning("%s", message)
                else:
                    cluster.log_failure("training", "".join(traceback.format_exception(message)))
                    if (failures := failures + 1) <= RETRIES:
                        cause = last_line(message)
                        _LOG.warning("training goes on from its checkpoint after: %s", cause)
    messages.shutdown(force=True)
    return outcome.exception()
