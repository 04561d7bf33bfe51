"""The recipe's `subwords`, `tagging` and `model` sections."""

from dataclasses import fields, replace
from typing import Any, Literal

from pydantic import Field, PositiveInt

from raytm.core.errors import InputError
from raytm.core.settings import Section
from raytm.glossary.entries import Choice
from raytm.model.spec import ModelSpec
from raytm.nn.shape import SIZES, Shape, Size

TagStyle = Literal["none", "tada", "mask", "lemma"]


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

    def _numbers(self) -> dict[str, Any]:
        """Those of a shape's numbers that the recipe gives."""
        return self.model_dump(include={each.name for each in fields(Shape)}, exclude_none=True)

    def shape(self, rows: int, joint: bool) -> Shape:
        size = SIZES[self.size or ("base" if rows >= 1_000_000 else "small")]
        shape = replace(Shape(**size, tie_embeddings=joint), **self._numbers())
        if shape.width % shape.heads or shape.width % 2:
            raise ValueError(f"width {shape.width} must be even and divide by {shape.heads} heads")
        return shape

    def check_fits(self, shape: Shape, init: object) -> None:
        """A recipe may repeat the shape of the model that it fine-tunes, but not change it."""
        for key, value in ((SIZES[self.size] if self.size else {}) | self._numbers()).items():
            if getattr(shape, key) != value:
                raise InputError(
                    f"the recipe's model has {key} {value}, but {init} has {getattr(shape, key)}.\n"
                    "Fine-tuning keeps the shape, so leave the size and its numbers out."
                )

    def dropout_in(self, epoch: int) -> float:
        return (0.1 if epoch >= 5 else 0.0) if self.dropout is None else self.dropout
