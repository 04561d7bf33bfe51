"""What a model is, as model.json says it."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from raytm.glossary.entries import Choice
from raytm.model.settings import TagStyle
from raytm.nn.shape import Shape


class Description(BaseModel):
    """model.json"""

    format: Literal[1, 2, 3] = 2
    """It is 3 only if the model reads matches. An earlier format means the defaults by the keys
    that it lacks."""
    source: str
    target: str
    network: Literal["raytm", "t5", "mt5", "marian", "m2m_100", "mbart"] = "raytm"
    shape: Shape
    tokeniser: Literal["sentencepiece", "moses+sentencepiece", "borrowed"]
    """pieces.json describes a `borrowed` one, which came with another program's model."""
    tag_style: TagStyle
    """none if training tagged no row."""
    choose: Choice
    matches: bool = False
    """Whether training showed it near matches."""
    digests: dict[Annotated[str, Field(pattern=r"^\w[\w.-]*$")], str] = {}
    """The XXH3-128 hash of each of the folder's other files."""

    @property
    def moses(self) -> bool:
        return self.tokeniser == "moses+sentencepiece"
