"""Where training's workers meet and report: an actor beside the driver.

Ray's own set-up listens on every interface, a TCP store asks the system's resolver for a name,
and a file cannot be locked in a bucket.
"""

import time
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

_PATIENCE = timedelta(minutes=10)


class RendezvousStore:
    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def set(self, key: str, value: object) -> None:
        self._values[key] = value

    def set_first(self, key: str, value: object) -> None:
        self._values.setdefault(key, value)

    def get(self, key: str) -> Any:
        return self._values.get(key)

    def add(self, key: str, amount: int) -> int:
        total = int(self._values.get(key, 0)) + amount
        self._values[key] = str(total).encode()
        return total


def start_store() -> Any:
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=False)
    return ray.remote(RendezvousStore).options(num_cpus=0, scheduling_strategy=here).remote()


def as_torch_store(actor: Any) -> Any:
    """The actor, as the store through which torch.distributed finds its peers."""
    import ray
    from torch import distributed

    class Store(distributed.Store):
        def set(self, key: str, value: str | bytes) -> None:
            ray.get(actor.set.remote(key, value.encode() if isinstance(value, str) else value))

        def get(self, key: str) -> bytes:
            self.wait([key])
            return ray.get(actor.get.remote(key))

        def add(self, key: str, value: int) -> int:
            return ray.get(actor.add.remote(key, value))

        def check(self, keys: Sequence[str]) -> bool:
            return None not in ray.get([actor.get.remote(key) for key in keys])

        def wait(self, keys: Sequence[str], timeout: timedelta = _PATIENCE) -> None:
            deadline = time.monotonic() + timeout.total_seconds()
            while not self.check(keys):
                if time.monotonic() > deadline:
                    raise TimeoutError("another training worker did not arrive")
                time.sleep(0.05)

    return Store()
