"""An opened model, be it a model folder or one of Hugging Face's."""

from abc import ABC, abstractmethod
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from raytm.model.description import Description
from raytm.model.vocabulary import Vocabulary
from raytm.nn.devices import half_precision, has_bfloat16

if TYPE_CHECKING:
    from ctranslate2.specs import TransformerSpec

    from raytm.nn.network import Network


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

    @abstractmethod
    def ctranslate_spec(self) -> "TransformerSpec":
        """Its weights, as they lie on disk. This needs no PyTorch."""

    @cached_property
    @abstractmethod
    def network(self) -> "Network":
        """This imports PyTorch. It stays on the CPU and in float32."""

    def network_on(self, device: str) -> "Network":
        """The network for a search."""
        return self.network if device == "cpu" else self._network_on_gpu

    @cached_property
    def _network_on_gpu(self) -> "Network":
        import torch

        gpu = torch.device("cuda")
        supported = ["bfloat16", "float16"] if has_bfloat16(gpu) else ["float16"]
        precision = half_precision(self.description.network, supported)
        # The copy shares the weights until each one moves, so the CPU never holds them twice.
        shared = {
            id(each): torch.nn.Parameter(each.data, each.requires_grad)
            for each in self.network.parameters()
        }
        return deepcopy(self.network, shared).place(gpu, getattr(torch, precision))
