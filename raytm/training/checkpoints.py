"""Checkpoints: the whole training state for resuming, and the best weights for averaging."""

from collections.abc import Sequence
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load, save

from raytm.core.storage import children, on_disk, write_bytes
from raytm.model.network import Network
from raytm.training.history import History
from raytm.training.optimiser import Optimiser


class Checkpoints:
    def __init__(self, folder: Path, network: Network, optimiser: Optimiser) -> None:
        self._folder, self._network, self._optimiser = folder, network, optimiser
        self._latest = folder / "latest.safetensors"

    def _weights(self, step: int) -> Path:
        return self._folder / f"step-{step}.safetensors"

    def resume(self) -> History:
        if not self._latest.exists():
            return History()
        with on_disk(self._latest) as local, safe_open(local, "pt") as file:
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            history = History.model_validate_json(file.metadata()["history"])
        for name, weights in self._network.trainable_weights().items():
            weights.copy_(state.pop(name))
        self._optimiser.load(state)
        return history

    def save(self, history: History, keep: int) -> None:
        """Save the state, and keep the weights of the `keep` best validations."""
        best, weights = history.best_steps(keep), self._network.trainable_weights()
        if history.step in best:
            write_bytes(self._weights(history.step), save(weights))
        state = weights | self._optimiser.state()
        write_bytes(self._latest, save(state, {"history": history.model_dump_json()}))
        # Only now, since the checkpoint before this one may have needed them.
        for path in set(children(self._folder)) - set(map(self._weights, best)):
            if path.name.startswith("step-"):
                path.unlink()

    def average(self, steps: Sequence[int]) -> None:
        """Give the network the mean of these checkpoints' weights."""
        total = {
            name: weights.zero_() for name, weights in self._network.trainable_weights().items()
        }
        for step in steps:
            for name, tensor in load(self._weights(step).read_bytes()).items():
                total[name] += tensor.to(total[name].device) / len(steps)
