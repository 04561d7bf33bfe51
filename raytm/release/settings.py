"""The recipe's `release` section."""

from typing import Literal

from pydantic import ConfigDict, Field, PositiveFloat

from raytm.core.settings import Section
from raytm.release.lease import DEFAULT_MINUTES
from raytm.training.settings import TrainingSettings
from raytm.translation.modes import Mode


class ReleaseSettings(Section):
    model_config = ConfigDict(validate_by_name=True)

    start: Literal["live", "scratch"] = Field("live", alias="from")
    """Whether `retrain` goes on from the live model, or trains as `run` would."""
    training: TrainingSettings = TrainingSettings()
    """The keys of `training` that differ when going on from the live model."""
    max_bleu_drop: float = 0.5
    """The most BLEU that a candidate may lose on any validation set. Below 0, it must gain."""
    min_exact_match: float = Field(0, ge=0, le=1)
    """The least share of the validation sets' terms that it must write in their exact form."""
    terms: Mode = "guarantee"
    """The mode in which both models are scored."""
    max_removed: float = Field(0.3, ge=0, le=1)
    """A glossary that lost more of its entries, and at least five, is taken to be damaged."""
    lease_minutes: PositiveFloat = DEFAULT_MINUTES
    """How long a run or a retraining that has fallen silent keeps others out."""

    def gate(self) -> dict[str, object]:
        return self.model_dump(include={"max_bleu_drop", "min_exact_match", "terms"})
