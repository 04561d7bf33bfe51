"""The recipe's `memory` section."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from raytm.core.settings import Section, listed
from raytm.formats.bilingual import FileOptions
from raytm.memory import NEAR


class MemorySettings(Section):
    corpora: Annotated[list[str], BeforeValidator(listed)] = Field([])
    """The names of the corpora whose training rows are a memory too."""
    files: Annotated[list[FileOptions], BeforeValidator(listed)] = Field([])
    """More memories for scoring. A later one overrides an earlier one, and the corpora."""
    near: int = Field(NEAR, ge=NEAR, le=100)
    """The least score of a near match in scoring."""
    learn: bool = True
    """Train the model to read near matches, which it is shown from those corpora."""

    @property
    def learnt_from(self) -> list[str]:
        return self.corpora if self.learn else []
