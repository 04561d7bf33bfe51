"""The recipe's `subwords`, `tagging` and `model` sections."""

from typing import Literal

from pydantic import Field, PositiveInt

from raytm.core.errors import InputError
from raytm.core.settings import Section
from raytm.glossary.entries import Choice
from raytm.model.spec import ModelSpec

TagStyle = Literal["none", "tada", "mask", "lemma"]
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
    tie_output: bool = True
    pre_norm: bool = True
    activation: Literal["relu", "gelu"] = "relu"


class ModelSettings(Section):
    init: ModelSpec | None = None
    """The model to fine-tune. It brings its own shape and vocabulary."""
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
        width, heads = self.width or width, self.heads or heads
        if width % heads or width % 2:
            raise ValueError(f"width {width} must be even and divide by {heads} heads")
        return Shape(
            encoder_layers=self.encoder_layers or layers,
            decoder_layers=self.decoder_layers or layers,
            width=width,
            feed_forward=self.feed_forward or feed_forward,
            heads=heads,
            tie_embeddings=joint if self.tie_embeddings is None else self.tie_embeddings,
        )

    def check_fits(self, shape: Shape, init: object) -> None:
        """A recipe may repeat the shape of the model that it fine-tunes, but not change it."""
        wanted = self.model_dump(include=set(Shape.model_fields), exclude_none=True)
        if self.size:
            layers, width, feed_forward, heads = _SIZES[self.size]
            numbers = layers, layers, width, feed_forward, heads
            wanted = dict(zip(Shape.model_fields, numbers, strict=False)) | wanted
        for key, value in wanted.items():
            if getattr(shape, key) != value:
                raise InputError(
                    f"the recipe's model has {key} {value}, but {init} has {getattr(shape, key)}.\n"
                    "Fine-tuning keeps the shape, so leave the size and its numbers out."
                )

    def dropout_in(self, epoch: int) -> float:
        return (0.1 if epoch >= 5 else 0.0) if self.dropout is None else self.dropout
