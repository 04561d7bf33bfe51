"""The one place that starts or joins Ray."""

import gc
import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Self

import psutil

from raytm.cluster.checks import check_gpus, check_other_nodes
from raytm.cluster.log import FAILURES, logging_to
from raytm.cluster.nodes import Node, running_nodes
from raytm.cluster.privacy import private_settings
from raytm.cluster.resources import Resources, count_resources
from raytm.core.cores import usable_cores
from raytm.core.errors import InputError
from raytm.glossary.glossary import collector_paused

_WORKER_ENVIRONMENT = {
    # One task is one core, and Polars would otherwise start a thread for every core in each.
    "POLARS_MAX_THREADS": "1",
    # Ray Train takes one report for each poll, by default every 2 seconds, and workers wait for it.
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.25",
}
RETRIES = 3
"""How often work is tried again after its worker or node is lost."""


class Cluster:
    """Ray for the length of a `with` block, started only if some work needs it.

    Without an address this is a private Ray that contacts nothing beyond loopback. If the
    calling program has started Ray itself, that one is used and left running.
    """

    def __init__(
        self,
        address: str | None = None,
        output: Path | None = None,
        inputs: Sequence[Path] = (),
        until: ExitStack | None = None,
    ) -> None:
        """Every node must reach `output`, where Ray's log goes, and `inputs`.

        With `until`, Ray stays for later blocks until that stack is closed.
        """
        self._address, self._output, self._inputs = address, output, inputs
        self._log = output and output / "ray.log"
        self._exits = ExitStack()
        self._until = until or self._exits
        self._started = False
        self._cuda_problems: dict[Node, str | None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def start(self) -> None:
        if self._started:
            return _reenter_folder()
        with collector_paused():
            import ray

            handler = self._exits.enter_context(logging_to(self._log))
        if not ray.is_initialized():
            on_sigterm = signal.getsignal(signal.SIGTERM)
            self._until.enter_context(_joined(self._address) if self._address else _private())
            if callable(on_sigterm) and threading.current_thread() is threading.main_thread():
                # Ray's own handler would end the process within seconds, and leave Ray's behind.
                signal.signal(signal.SIGTERM, on_sigterm)
            # ray.init removes the handlers of this logger.
            logging.getLogger("ray").addHandler(handler)
        self._started = True
        if self._output:
            check_other_nodes(self._output, self._inputs)
        _reenter_folder()

    def log_failure(self, work: str, traceback: str) -> str:
        """Write a failure to the log, and return a sentence that says where it is."""
        FAILURES.error("%s failed:\n%s", work, traceback)
        return f"The traceback is in {self._log}." if self._log else traceback

    def resources(self) -> Resources:
        self.start()
        nodes = running_nodes()
        # Ray also counts a GPU beside a PyTorch that is built for the CPU.
        unasked = [node for node in nodes if node.gpus and node not in self._cuda_problems]
        self._cuda_problems |= check_gpus(unasked)
        return count_resources(nodes, {n: p for n in nodes if (p := self._cuda_problems.get(n))})


def _reenter_folder() -> None:
    """Nodes that share a disk each unpack a job's folder anew, which deletes the driver's own.

    PyTorch's MKL ends a process that loads it in a deleted folder.
    """
    try:
        Path.cwd()
    except FileNotFoundError:
        os.chdir(folder if Path(folder := os.environ.get("PWD", "/")).is_dir() else "/")


@contextmanager
def _private() -> Iterator[None]:
    import ray

    def collect_seldom() -> None:
        # Full collections take a fifth of the time in which a worker imports its libraries.
        gc.set_threshold(*gc.get_threshold()[:2], 200)

    with private_settings() as starting, ExitStack() as exits:
        exits.callback(_shut_down, set(psutil.Process().children(recursive=True)))
        workers = {**_WORKER_ENVIRONMENT, "HOME": str(Path.home())}
        try:
            with starting:
                ray.init(
                    address="local",
                    # Ray heeds a container's quota, and not the cores that Slurm or taskset allows.
                    num_cpus=cores if (cores := usable_cores()) != os.cpu_count() else None,
                    # Ray would count a Mac's GPU, which raytm cannot use.
                    num_gpus=0 if psutil.MACOS else None,
                    include_dashboard=False,
                    log_to_driver=False,
                    configure_logging=False,
                    runtime_env={"env_vars": workers, "worker_process_setup_hook": collect_seldom},
                )
        except Exception as error:
            # A start that times out raises a bare Exception.
            FAILURES.exception("Ray did not start")
            raise InputError(
                f"Ray did not start: {_first_line(error)}\nIf the machine is busy or short of "
                "memory, run again when it is not. Finished stages are kept."
            ) from None
        yield


def _first_line(error: BaseException) -> str:
    return str(error).strip().partition("\n")[0] or type(error).__name__


def _shut_down(spared: set[psutil.Process]) -> None:
    """Stop the private Ray. Its shutdown leaves busy workers, and a half-started head, running."""
    import ray

    started = set()
    for child in set(psutil.Process().children()) - spared:
        with suppress(psutil.Error):
            if any(word.startswith(str(Path(ray.__file__).parent)) for word in child.cmdline()):
                started |= {child, *child.children(recursive=True)}
    try:
        ray.shutdown()
    finally:
        for process in started:
            with suppress(psutil.Error):
                process.kill()


@contextmanager
def _joined(address: str) -> Iterator[None]:
    import ray

    remedy = "Give the HOST:PORT of a running head, or auto, and set RAY_AUTH_TOKEN to its token."
    try:
        if address != "auto":
            # Ray itself would try a dead address for many minutes.
            host, _, port = address.rpartition(":")
            socket.create_connection((host.strip("[]"), int(port)), timeout=10).close()
        ray.init(
            address=address,
            log_to_driver=False,
            configure_logging=False,
            runtime_env={"env_vars": _WORKER_ENVIRONMENT},
        )
    except Exception as error:
        FAILURES.exception("cannot join Ray")
        raise InputError(f"cannot join Ray at {address}: {_first_line(error)}\n{remedy}") from None
    try:
        yield
    finally:
        ray.shutdown()
