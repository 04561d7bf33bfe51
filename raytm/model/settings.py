"""The recipe's `subwords`, `tagging` and `model` sections."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from raytm.runtime.settings import Section

TagStyle = Literal["none", "tada", "mask"]
Choice = Literal["first", "random"]
Size = Literal["tiny", "small", "base", "big"]

_SIZES: dict[Size, tuple[int, int, int, int]] = {
    "tiny": (2, 128, 256, 4),
    "small": (3, 256, 1024, 4),
    "base": (6, 512, 2048, 8),
    "big": (6, 1024, 4096, 16),
}


class SubwordSettings(Section):
    kind: Literal["bpe", "unigram"] = "bpe"
    size: int | None = Field(None, ge=300, le=250_000)
    """The most subwords in each vocabulary. By default 4,096 to 32,000, by the corpus's size."""
    joint: bool = True
    """One vocabulary for both languages."""
    moses: bool = False
    """Tokenise with Moses first, as the papers do, and detokenise the output."""


class TaggingSettings(Section):
    style: TagStyle = "mask"
    share: float | None = Field(None, ge=0, le=1)
    """The most training rows to tag, as a fraction. By default 0.5, or 0.1 without mining."""
    mine: bool = True
    """Teach the model to copy any term. False is the paper's method."""
    choose: Choice = "first"
    """Which of an entry's targets goes in the tag when translating."""

    @property
    def mining(self) -> bool:
        return self.mine and self.style != "none"

    @property
    def ceiling(self) -> float:
        if self.style == "none":
            return 0.0
        return (0.5 if self.mine else 0.1) if self.share is None else self.share


class Shape(Section):
    """The numbers that define a network."""

    encoder_layers: PositiveInt
    decoder_layers: PositiveInt
    width: PositiveInt
    feed_forward: PositiveInt
    heads: PositiveInt
    tie_embeddings: bool
    """Whether the source shares the one embedding of the decoder's input and output."""

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads or self.width % 2:
            raise ValueError(f"width {self.width} must be even and divide by {self.heads} heads")
        return self


class ModelSettings(Section):
    size: Size | None = None
    """By default small, or base from a million training rows."""
    encoder_layers: PositiveInt | None = None
    decoder_layers: PositiveInt | None = None
    width: PositiveInt | None = None
    feed_forward: PositiveInt | None = None
    heads: PositiveInt | None = None
    tie_embeddings: bool | None = None
    """Share one embedding between source and target. By default, if the vocabulary is joint."""
    dropout: float | None = Field(None, ge=0, lt=1)
    """By default none for five epochs, which learns faster, and 0.1 after."""

    def shape(self, rows: int, joint: bool) -> Shape:
        layers, width, feed_forward, heads = _SIZES[
            self.size or ("base" if rows >= 1_000_000 else "small")
        ]
        return Shape(
            encoder_layers=self.encoder_layers or layers,
            decoder_layers=self.decoder_layers or layers,
            width=self.width or width,
            feed_forward=self.feed_forward or feed_forward,
            heads=self.heads or heads,
            tie_embeddings=joint if self.tie_embeddings is None else self.tie_embeddings,
        )

    def dropout_in(self, epoch: int) -> float:
        return (0.1 if epoch >= 5 else 0.0) if self.dropout is None else self.dropout
