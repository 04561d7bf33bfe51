"""Checkpoints: the whole training state for resuming, and the best weights for averaging."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import xxhash
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from raytm.core.errors import Damaged, InputError
from raytm.core.records import reading
from raytm.core.storage import children, copy_file, on_disk, remove_tree
from raytm.nn.batches import WINDOW_ROWS
from raytm.nn.learner import Learner
from raytm.training.history import History

_STATE_FILE = "state.safetensors"
_RELEASED_STATE = "latest.safetensors"
"""Where version 0.2 kept its one state, beside the best weights."""


def _digest(tensors: Mapping[str, Tensor], history: str) -> str:
    hasher = xxhash.xxh3_128(history.encode())
    for name in sorted(tensors):
        hasher.update(name.encode())
        hasher.update(tensors[name].contiguous().numpy().data)
    return hasher.hexdigest()


def _read(path: Path) -> tuple[dict[str, Tensor], str]:
    """The tensors and the history. Those that version 0.2 wrote have no digest."""
    with reading(path, SafetensorError), on_disk(path) as local, safe_open(local, "pt") as file:
        tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        metadata = file.metadata() or {}
    digest = _digest(tensors, history := metadata.get("history", ""))
    if metadata.get("digest", digest) != digest:
        raise Damaged(path, "it is not what was saved")
    return tensors, history


def _write(path: Path, tensors: Mapping[str, Tensor], history: str = "") -> None:
    """By way of a file, since saving to memory makes two more copies of the tensors."""
    on_cpu = {name: each.cpu() for name, each in tensors.items()}
    with TemporaryDirectory(prefix="raytm-") as folder:
        metadata = {"history": history, "digest": _digest(on_cpu, history)}
        save_file(on_cpu, scratch := Path(folder, path.name), metadata)
        copy_file(scratch, path)


class Checkpoints:
    """The last two states, and the weights of each one's `keep` best validations.

    Ray Train is told of each state, but neither copies nor deletes one: its copy is not atomic,
    and it keeps either the latest checkpoints or the best.
    """

    def __init__(self, folder: Path, learner: Learner, keep: int) -> None:
        self._folder, self._learner, self._keep = folder, learner, keep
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
        state, stored = _read(path)
        with reading(path, ValueError):
            history = History.model_validate_json(stored)
        for step in (best := history.best_steps(self._keep)):
            _read(self._weights(step))
        self._learner.load(state)
        self._last_whole, self._last_best = path, best
        return history

    def save(self, history: History) -> Path:
        """Returns the new checkpoint's folder."""
        if history.step in (best := history.best_steps(self._keep)):
            _write(self._weights(history.step), self._learner.network.trainable_weights())
        path = self._folder / f"checkpoint-{history.step:09}" / _STATE_FILE
        _write(path, self._learner.state(), history.model_dump_json())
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
        total = self._learner.network.trainable_weights()
        for weights in total.values():
            weights.zero_()
        for step in (best := self._last_best[:count]):
            for name, weights in _read(self._weights(step))[0].items():
                total[name] += weights.to(total[name].device) / len(best)
