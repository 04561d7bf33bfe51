"""How far a training run has come, and how its validation loss went."""

from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel

from raytm.core.records import read_record
from raytm.training.settings import TrainingSettings

HISTORY_FILE = "training.json"
Bound = Literal["max_epochs", "max_steps", "max_minutes"]


class Validation(BaseModel):
    step: int
    epoch: float
    seconds: float
    train_loss: float
    valid_loss: float
    """Cross-entropy for each target token, without label smoothing."""
    parts: dict[str, float] = {}
    """The same for each validation set."""


class Point(BaseModel):
    """A step's own loss, with smoothing and guidance, and how far the run had come by then."""

    step: int
    seconds: float
    tokens: int
    loss: float
    rate: float


class History(BaseModel):
    step: int = 0
    epoch: int = 0
    batch: int = 0
    """The batches of this epoch that are done."""
    phase_steps: list[int] = []
    """The steps after which the corpora in use changed."""
    window_rows: int | None = None
    """The most rows that are sorted together. A run that version 0.2 began sorts all of them."""
    seconds: float = 0
    tokens: int = 0
    before: dict[str, float] = {}
    """Each validation set's loss before fine-tuning."""
    validations: list[Validation] = []
    curve: list[Point] = []
    finished: bool = False
    stopped_by: Bound | Literal["patience"] | None = None
    """The setting that ended the run. Earlier releases did not note it."""

    @classmethod
    def of(cls, model: Path) -> Self:
        return read_record(cls, model / HISTORY_FILE)

    @property
    def phase(self) -> int:
        return len(self.phase_steps)

    def status(self, progress: float) -> dict[str, float | str]:
        """What the progress bar shows."""
        note = f"step {self.step:,}, {self.tokens / self.seconds:,.0f} tokens/s"
        if self.validations:
            note += f", loss {self.validations[-1].valid_loss:.2f}"
        return {"completed": min(progress, 1), "note": note}

    def metrics(self) -> dict[str, float]:
        """What Ray Train records with a checkpoint."""
        losses = {"train_loss", "valid_loss"}
        latest = self.validations[-1].model_dump(include=losses) if self.validations else {}
        return self.model_dump(include={"step", "epoch", "seconds", "tokens"}) | latest

    def progress(self, settings: TrainingSettings, batches: int) -> float:
        """The share of the run that has passed, by whichever bound is nearest."""
        return max(self._shares(settings, batches).values())

    def finish(self, settings: TrainingSettings, batches: int) -> None:
        shares = self._shares(settings, batches)
        nearest = max(shares, key=shares.__getitem__)
        self.finished, self.stopped_by = True, nearest if shares[nearest] >= 1 else "patience"

    def _shares(self, settings: TrainingSettings, batches: int) -> dict[Bound, float]:
        minutes = self.seconds / (60 * settings.max_minutes) if settings.max_minutes else 0
        return {
            "max_epochs": (self.epoch + self.batch / batches) / settings.epochs,
            "max_steps": self.step / settings.max_steps if settings.max_steps else 0,
            "max_minutes": minutes,
        }

    def best_steps(self, count: int) -> list[int]:
        return [each.step for each in sorted(self.validations, key=lambda v: v.valid_loss)[:count]]

    def has_stalled(self, settings: TrainingSettings) -> bool:
        if not self.validations or self.validations[-1].epoch < settings.min_epochs:
            return False
        # Each phase has the whole patience.
        since = max(self.best_steps(1) + self.phase_steps)
        return sum(each.step > since for each in self.validations) >= settings.patience
