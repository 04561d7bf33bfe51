"""An opened model, be it a model folder or one of Hugging Face's."""

from abc import ABC, abstractmethod
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from raytm.model.description import Description
from raytm.model.vocabulary import Vocabulary

if TYPE_CHECKING:
    from raytm.model.network import Network


class Model(ABC):
    description: Description
    home: Path | None = None
    """The model's own folder, which keeps what is derived from it."""

    @cached_property
    @abstractmethod
    def identity(self) -> object:
        """What decides its weights and its pieces."""

    @cached_property
    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...

    @cached_property
    @abstractmethod
    def network(self) -> "Network":
        """This imports PyTorch."""
