"""How a recipe or a command names a model: by its folder, or by its name on Hugging Face."""

from os import PathLike
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from raytm.core.settings import Location, Section
from raytm.core.storage import is_in_bucket
from raytm.languages.language import LanguageTag

HUB_MARK = "hf:"


class ModelSpec(Section):
    """A model. `runs/medical` is short for `path`, and `hf:NAME` for `hf`."""

    model_config = ConfigDict(validate_by_name=True, coerce_numbers_to_str=True)

    path: Location | None = None
    """A run's output folder, or a model folder."""
    hf: str | None = Field(None, min_length=1)
    """A Hugging Face model: its name, or a folder that starts with / or a dot."""
    revision: str | None = None
    """The branch, tag or commit of `hf`."""
    prefix: str | None = None
    """What `hf` expects before each sentence. By default, what its configuration says."""
    source: LanguageTag | None = Field(None, alias="from")
    """The language that it reads, where neither the model nor its place in the recipe says."""
    target: LanguageTag | None = Field(None, alias="to")
    """The language that it writes."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        return cls.spell_out(value)

    @staticmethod
    def spell_out(value: object) -> object:
        if isinstance(value, str) and value.startswith(HUB_MARK):
            return {"hf": value.removeprefix(HUB_MARK)}
        is_path = isinstance(value, str | PathLike) or is_in_bucket(value)
        return {"path": value} if is_path else value

    def _kinds(self) -> dict[str, object]:
        return {"path": self.path, "hf": self.hf}

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if sum(map(bool, self._kinds().values())) != 1:
            raise ValueError(f"give exactly one of {', '.join(self._kinds())}")
        if not self.hf and (self.revision, self.prefix) != (None, None):
            raise ValueError("prefix and revision go with hf, a Hugging Face model")
        return self

    def __str__(self) -> str:
        return f"{HUB_MARK}{self.hf}" if self.hf else str(self.path)
