"""Ray Train's process group, on the network that Ray itself uses.

The driver and Ray Train's controller load this module, so only what runs on a worker imports
PyTorch. With Ray's `TorchConfig` the three would import it one after the other.
"""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import psutil
import ray
import ray.train
from ray.train.backend import Backend, BackendConfig


def use_rays_interface() -> None:
    """Gloo would listen where the host's name resolves to, and NCCL on the first that it finds."""
    address = ray.util.get_node_ip_address()
    for name, addresses in psutil.net_if_addrs().items():
        if any(each.address == address for each in addresses):
            os.environ.setdefault("GLOO_SOCKET_IFNAME", name)
            os.environ.setdefault("NCCL_SOCKET_IFNAME", f"={name}")


def _meet_through_file(backend: str, url: str) -> None:
    from torch import distributed

    context = ray.train.get_context()
    rank, count = context.get_world_rank(), context.get_world_size()
    distributed.init_process_group(backend, url, rank=rank, world_size=count)


@contextmanager
def _on_own_device() -> Iterator[None]:
    from ray.train.torch import TorchConfig

    with TorchConfig().train_func_context():
        yield


class _Backend(Backend):
    share_cuda_visible_devices = True
    _rays: Backend = Backend()
    """Ray's own for PyTorch, where that has made the group."""

    def on_start(self, worker_group: Any, backend_config: Any) -> None:
        worker_group.execute(use_rays_interface)
        if ip_address(ray.util.get_node_ip_address()).is_loopback:
            # Ray's rendezvous listens on every interface. Workers on loopback share a disk instead.
            self._folder = tempfile.TemporaryDirectory(prefix="raytm-")
            url = Path(self._folder.name, "rendezvous").as_uri()
            worker_group.execute(_meet_through_file, backend_config.backend, url)
        else:
            from ray.train.torch import TorchConfig

            config = TorchConfig(backend_config.backend)
            self._rays = config.backend_cls()
            self._rays.on_start(worker_group, config)

    def on_shutdown(self, worker_group: Any, backend_config: Any) -> None:
        self._rays.on_shutdown(worker_group, backend_config)


@dataclass
class ProcessGroupConfig(BackendConfig):
    backend: str
    """As PyTorch names it."""

    @property
    def backend_cls(self) -> type[_Backend]:
        return _Backend

    @property
    def train_func_context(self) -> Callable[[], AbstractContextManager[None]]:
        return _on_own_device
