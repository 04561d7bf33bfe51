"""What every section of a recipe has in common."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


class Section(BaseModel):
    """A part of the recipe. An unknown key is an error, and docstrings become the schema."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False
    )


def listed(value: object) -> object:
    """One item may stand for a list of it."""
    return value if isinstance(value, list | tuple) else [value]


def _refuse_url(path: object) -> object:
    if isinstance(path, str) and "://" in path:
        raise ValueError("object storage is not supported yet; use a folder that every node mounts")
    return path


LocalPath = Annotated[Path, BeforeValidator(_refuse_url), AfterValidator(Path.absolute)]
