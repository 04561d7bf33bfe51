"""The numbers that define a network. Importing this does not import PyTorch."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

Size = Literal["tiny", "small", "base", "big"]

_NUMBERS = "encoder_layers", "decoder_layers", "width", "feed_forward", "heads"
SIZES: dict[Size, dict[str, Any]] = {
    "tiny": dict(zip(_NUMBERS, (2, 2, 128, 256, 4), strict=True)),
    "small": dict(zip(_NUMBERS, (3, 3, 256, 1024, 4), strict=True)),
    "base": dict(zip(_NUMBERS, (6, 6, 512, 2048, 8), strict=True)),
    "big": dict(zip(_NUMBERS, (6, 6, 1024, 4096, 16), strict=True)),
}


@dataclass(frozen=True)
class Shape:
    """The numbers that define a network."""

    __pydantic_config__: ClassVar = {"extra": "forbid", "use_attribute_docstrings": True}

    encoder_layers: int
    decoder_layers: int
    width: int
    feed_forward: int
    heads: int
    tie_embeddings: bool
    """Whether the source shares the one embedding of the decoder's input and output."""
    tie_output: bool = True
    pre_norm: bool = True
    activation: Literal["relu", "gelu"] = "relu"

    def __post_init__(self) -> None:
        for name in _NUMBERS:
            if getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1")
