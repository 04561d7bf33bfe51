"""Everything that a training worker is told."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from raytm.core.stages import Stage
from raytm.corpus.near import Retrieval
from raytm.model.description import Description
from raytm.model.settings import ModelSettings, TaggingSettings
from raytm.training.mixture import Use
from raytm.training.settings import TrainingSettings


@dataclass(frozen=True)
class Job:
    data: Stage
    vocabulary: Path
    glossary: Path
    checkpoints: Path
    model: Path
    """The model folder to write."""
    logs: Path
    """The folder for TensorBoard."""
    description: Description
    network: ModelSettings
    tagging: TaggingSettings
    settings: TrainingSettings
    seed: int
    kept_best: int = 1
    """How many of the best validations' weights are kept, if `average_best` needs fewer."""
    uses: Mapping[str, Use] = field(default_factory=dict)
    """By name, the corpora of which not every epoch has all the rows."""
    retrieval: Retrieval | None = None
    """The rows' near matches, if the model is to learn them."""
