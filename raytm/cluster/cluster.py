"""The one place that starts or joins Ray."""

import io
import logging
import os
import secrets
import socket
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self, TextIO
from unittest.mock import patch

import psutil

from raytm.cluster.reach import check_reach
from raytm.core.errors import InputError
from raytm.core.storage import is_remote, write_bytes

# One task is one core, and Polars would otherwise start a thread for every core in each.
_WORKER_ENVIRONMENT = {"POLARS_MAX_THREADS": "1"}
# Ray keeps the first token that a process sees, so every start in it uses the same one.
_TOKEN = secrets.token_hex(32)
_MOST_NODES = 1000
_FAILURES = logging.getLogger("ray.failures")
RETRIES = 3
"""How often work is tried again after its worker or node is lost."""


class Resources(NamedTuple):
    node_cpus: list[int]
    gpus: int
    autoscales: bool = False
    """If so, these count the nodes that the cluster may start."""


class Cluster:
    """Ray for the length of a `with` block, started only if some work needs it.

    Without an address this is a private Ray that contacts nothing beyond loopback. If the
    calling program has started Ray itself, that one is used and left running.
    """

    def __init__(
        self, address: str | None = None, output: Path | None = None, inputs: Sequence[Path] = ()
    ) -> None:
        """Every node must reach `output`, where Ray's log goes, and `inputs`."""
        self._address, self._output, self._inputs = address, output, inputs
        self._log = output and output / "ray.log"
        self._exits = ExitStack()
        self._started = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()

    def start(self) -> None:
        if self._started:
            return
        import ray

        handler = self._exits.enter_context(_logging_to(self._log))
        if not ray.is_initialized():
            self._exits.enter_context(_joined(self._address) if self._address else _private())
            # ray.init removes the handlers of this logger.
            logging.getLogger("ray").addHandler(handler)
        self._started = True
        if self._output:
            check_reach(self._output, self._inputs)

    def log_failure(self, work: str, traceback: str) -> str:
        """Write a failure to the log, and return a sentence that says where it is."""
        _FAILURES.error("%s failed:\n%s", work, traceback)
        return f"The traceback is in {self._log}." if self._log else traceback

    def resources(self) -> Resources:
        self.start()
        import ray

        nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
        if scaling := ray._private.state.state.get_cluster_config():
            groups = [g for g in scaling.node_group_configs if g.max_count]
            counts = [
                _MOST_NODES if g.max_count < 0 else min(g.max_count, _MOST_NODES) for g in groups
            ]
            possible = [
                dict(g.resources) for g, n in zip(groups, counts, strict=True) for _ in range(n)
            ]
            nodes = max(nodes, possible, key=len)
        cpus = [int(node.get("CPU", 0)) for node in nodes]
        if not any(cpus):
            raise InputError("the Ray cluster has no CPU for work.\nStart a worker node.")
        return Resources(cpus, int(sum(node.get("GPU", 0) for node in nodes)), bool(scaling))


@contextmanager
def private_settings() -> Iterator[AbstractContextManager[object]]:
    """Settings under which Ray stays on loopback. Start the head inside what this gives."""
    from ray._private import ray_constants

    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN", _TOKEN),
        # At Ray's default of 15, any other busy program starves the workers.
        "RAY_worker_niceness": "0",
        # Nothing drains this node, and the watcher is one more process to start.
        "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
        # Gloo would otherwise listen on the address that the host's name resolves to.
        "GLOO_SOCKET_IFNAME": "lo" if psutil.LINUX else "lo0",
    }
    with ExitStack() as exits:
        exits.enter_context(patch.dict(os.environ, settings))
        # Ray reads its loopback variable on import, which may have been long ago.
        exits.enter_context(patch.object(ray_constants, "ENABLE_RAY_CLUSTER", False))
        # Without this file in HOME, the head asks cloud metadata addresses where it runs.
        home = exits.enter_context(tempfile.TemporaryDirectory(prefix="raytm-"))
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        yield patch.dict(os.environ, HOME=home)


@contextmanager
def _private() -> Iterator[None]:
    import ray

    with private_settings() as starting, ExitStack() as exits:
        exits.callback(_shut_down, set(psutil.Process().children(recursive=True)))
        workers = {**_WORKER_ENVIRONMENT, "HOME": str(Path.home())}
        try:
            with starting:
                ray.init(
                    address="local",
                    include_dashboard=False,
                    log_to_driver=False,
                    configure_logging=False,
                    runtime_env={"env_vars": workers},
                )
        except Exception as error:
            # A start that times out raises a bare Exception.
            _FAILURES.exception("Ray did not start")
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
        _FAILURES.exception("cannot join Ray")
        raise InputError(f"cannot join Ray at {address}: {_first_line(error)}\n{remedy}") from None
    try:
        yield
    finally:
        ray.shutdown()


class _Log(logging.StreamHandler[TextIO]):
    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk is reported by the stage that meets it, and not once for each log line."""


def _try(finish: Callable[[], None]) -> None:
    # A log that cannot be saved must not hide the error that ended the run.
    with suppress(Exception):
        finish()


@contextmanager
def _logging_to(path: Path | None) -> Iterator[logging.Handler]:
    # These configure their loggers on import, so they must come first.
    import ray.data
    import ray.train  # noqa: F401

    with ExitStack() as exits:
        stream: TextIO
        if path and is_remote(path):
            # An object cannot grow, so it is written at the end.
            stream = text = io.StringIO()
            exits.callback(_try, lambda: write_bytes(path, text.getvalue().encode()))
        else:
            stream = (path or Path(os.devnull)).open("a", encoding="utf-8")
            exits.callback(_try, stream.close)
        handler = _Log(stream)
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
        for name in ("ray", "ray.data", "ray.train", _FAILURES.name):
            logger = logging.getLogger(name)
            exits.enter_context(patch.multiple(logger, handlers=[handler], propagate=False))
        yield handler
