"""Checkpoints: the whole training state for resuming, and the best weights for averaging."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from raytm.core.errors import Damaged, InputError
from raytm.core.records import reading
from raytm.core.storage import children, copy_file, on_disk, remove_tree
from raytm.nn.batches import WINDOW_ROWS
from raytm.nn.network import Network
from raytm.nn.optimiser import Optimiser
from raytm.training.history import History

_STATE_FILE = "state.safetensors"
_RELEASED_STATE = "latest.safetensors"
"""Where version 0.2 kept its one state, beside the best weights."""


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    # Opening compares the file's length with its header.
    with reading(path, SafetensorError), on_disk(path) as local, safe_open(local, "pt") as file:
        yield file


def _write(path: Path, tensors: dict[str, Tensor], metadata: dict[str, str] | None = None) -> None:
    """By way of a file, since saving to memory makes two more copies of the tensors."""
    with TemporaryDirectory(prefix="raytm-") as folder:
        save_file(tensors, scratch := Path(folder, path.name), metadata)
        copy_file(scratch, path)


class Checkpoints:
    """The last two states, and the weights of each one's `keep` best validations.

    Ray Train is told of each state, but neither copies nor deletes one: its copy is not atomic,
    and it keeps either the latest checkpoints or the best.
    """

    def __init__(self, folder: Path, network: Network, optimiser: Optimiser, keep: int) -> None:
        self._folder, self._network, self._optimiser, self._keep = folder, network, optimiser, keep
        self._last_whole: Path | None = None
        self._last_best: list[int] = []

    def _weights(self, step: int) -> Path:
        return self._folder / f"step-{step}.safetensors"

    def _states(self) -> list[Path]:
        """Newest first. A save that was cut off leaves a folder without its file."""
        folders = [path for path in children(self._folder) if path.name.startswith("checkpoint-")]
        return [*(each / _STATE_FILE for each in reversed(folders)), self._folder / _RELEASED_STATE]

    def resume(self, warn: Callable[[str], object]) -> History:
        """Load the newest checkpoint that is whole. Without one, training starts from step 0."""
        history, problems, lost_best = History(window_rows=WINDOW_ROWS), [], None
        for path in (path for path in self._states() if path.exists()):
            try:
                history = self._load(path)
                break
            except Damaged as error:
                problems.append(error.problem)
                lost_best = lost_best if error.path == path else error
        if lost_best and not history.step:
            # Starting again would overwrite a whole checkpoint, which the user may yet save.
            raise InputError(
                f"{lost_best.problem}.\nIt holds the weights of a best validation. Restore it from "
                f"a backup, or delete {self._folder} to train from the start."
            )
        if problems:
            warn(f"{problems[0]}. Training goes on from step {history.step:,}.")
        return history

    def _load(self, path: Path) -> History:
        with _opened(path) as file, reading(path, ValueError, KeyError, TypeError):
            history = History.model_validate_json(file.metadata()["history"])
            state = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        for step in (best := history.best_steps(self._keep)):
            with _opened(self._weights(step)):
                pass
        for name, weights in self._network.trainable_weights().items():
            weights.copy_(state.pop(name))
        self._optimiser.load(state)
        self._last_whole, self._last_best = path, best
        return history

    def save(self, history: History) -> Path:
        """Returns the new checkpoint's folder."""
        best, weights = history.best_steps(self._keep), self._network.trainable_weights()
        if history.step in best:
            _write(self._weights(history.step), weights)
        path = self._folder / f"checkpoint-{history.step:09}" / _STATE_FILE
        state = weights | self._optimiser.state()
        _write(path, state, {"history": history.model_dump_json()})
        self._delete_except([path, self._last_whole], [*best, *self._last_best])
        self._last_whole, self._last_best = path, best
        return path.parent

    def drop_previous(self) -> None:
        """Once the model is saved, keep only what would write it again."""
        self._delete_except([self._last_whole], self._last_best)

    def _delete_except(self, states: Sequence[Path | None], steps: Sequence[int]) -> None:
        for path in set(self._states()) - set(states):
            if path.name == _STATE_FILE:
                remove_tree(path.parent)
            else:
                path.unlink(missing_ok=True)
        for path in set(children(self._folder)) - set(map(self._weights, steps)):
            if path.name.startswith("step-"):
                path.unlink()

    def average_best(self, count: int) -> None:
        """Give the network the mean of the best validations' weights."""
        total = {
            name: weights.zero_() for name, weights in self._network.trainable_weights().items()
        }
        for step in (best := self._last_best[:count]):
            with _opened(self._weights(step)) as file:
                for name, weights in total.items():
                    weights += file.get_tensor(name).to(weights.device) / len(best)
