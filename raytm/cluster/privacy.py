"""The settings under which a Ray that raytm starts contacts nothing beyond loopback.

Ray has no public switch for two of them, so this is the one module that knows its internals.
"""

import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

# Ray keeps the first token that a process sees, so every start in it uses the same one.
_TOKEN = secrets.token_hex(32)


@contextmanager
def private_settings() -> Iterator[AbstractContextManager[None]]:
    """Use Ray inside this block, and start its head inside the block that this gives."""
    from ray._private import ray_constants

    settings = {
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_USAGE_STATS_REPORT_URL": "",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_AUTH_TOKEN": os.environ.get("RAY_AUTH_TOKEN", _TOKEN),
        # At Ray's default of 15, any other busy program starves the workers.
        "RAY_worker_niceness": "0",
        # Ray would wait for a worker on each core that, without our environment, is never used.
        "RAY_prestart_worker_first_driver": "0",
        "RAY_enable_worker_prestart": "0",
        # Nothing drains this node, and the watcher is one more process to start.
        "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
    }
    with _environment(settings), tempfile.TemporaryDirectory(prefix="raytm-") as home:
        # Without this file in HOME, the head asks cloud metadata addresses where it runs.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        # Ray reads its loopback variable on import, which may have been long ago.
        before, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
        try:
            yield _environment({"HOME": home})
        finally:
            ray_constants.ENABLE_RAY_CLUSTER = before


@contextmanager
def _environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ[name] for name in values if name in os.environ}
    os.environ.update(values)
    try:
        yield
    finally:
        for name in values:
            os.environ.pop(name, None)
        os.environ.update(before)
