"""Ray Train's process group, on the network that Ray itself uses."""

import os
import tempfile
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import psutil
import ray
import ray.train
from ray.train.torch import TorchConfig
from torch import distributed


def use_rays_interface() -> None:
    """Gloo would listen where the host's name resolves to, and NCCL on the first that it finds."""
    address = ray.util.get_node_ip_address()
    for name, addresses in psutil.net_if_addrs().items():
        if any(each.address == address for each in addresses):
            os.environ.setdefault("GLOO_SOCKET_IFNAME", name)
            os.environ.setdefault("NCCL_SOCKET_IFNAME", f"={name}")


def _meet_through_file(backend: str, url: str) -> None:
    context = ray.train.get_context()
    rank, count = context.get_world_rank(), context.get_world_size()
    distributed.init_process_group(backend, url, rank=rank, world_size=count)


class _Backend(TorchConfig().backend_cls):  # type: ignore[misc]
    def on_start(self, worker_group: Any, backend_config: TorchConfig) -> None:
        worker_group.execute(use_rays_interface)
        if not ip_address(ray.util.get_node_ip_address()).is_loopback:
            super().on_start(worker_group, backend_config)
            return
        # Ray's rendezvous listens on every interface. Workers on loopback share a disk instead.
        self._folder = tempfile.TemporaryDirectory(prefix="raytm-")
        url = Path(self._folder.name, "rendezvous").as_uri()
        worker_group.execute(_meet_through_file, backend_config.backend, url)


class ProcessGroupConfig(TorchConfig):
    @property
    def backend_cls(self) -> type[_Backend]:
        return _Backend
