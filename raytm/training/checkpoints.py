"""Checkpoints: the whole training state for resuming, and the best weights for averaging."""

from collections.abc import Sequence
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import load_file, save_file

from raytm.model.network import Network
from raytm.runtime.storage import replacing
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
        with safe_open(self._latest, "pt") as file:
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
            history = History.model_validate_json(file.metadata()["history"])
        for name, weights in self._network.learnt().items():
            weights.copy_(state.pop(name))
        self._optimiser.load(state)
        return history

    def save(self, history: History, keep: int) -> None:
        """Save the state, and keep the weights of the `keep` best validations."""
        best, weights = history.best_steps(keep), self._network.learnt()
        if history.step in best:
            with replacing(self._weights(history.step)) as scratch:
                save_file(weights, scratch)
        with replacing(self._latest) as scratch:
            state = weights | self._optimiser.state()
            save_file(state, scratch, {"history": history.model_dump_json()})
        # Only now, since the checkpoint before this one may have needed them.
        for validation in history.validations:
            if validation.step not in best:
                self._weights(validation.step).unlink(missing_ok=True)

    def average(self, steps: Sequence[int]) -> None:
        """Give the network the mean of these checkpoints' weights."""
        total = {name: weights.zero_() for name, weights in self._network.learnt().items()}
        for step in steps:
            for name, tensor in load_file(self._weights(step)).items():
                total[name] += tensor.to(total[name].device) / len(steps)
