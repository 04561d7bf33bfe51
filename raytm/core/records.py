"""Reading the JSON files that raytm stores, each of which names its format."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from raytm.core.errors import InputError

Record = TypeVar("Record", bound=BaseModel)


def read_record(kind: type[Record], path: Path) -> Record:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            raise InputError(
                f"{path} has format {problem['input']}, which this raytm does not know.\n"
                "Upgrade raytm."
            ) from None
        where = "".join(f"{key}: " for key in problem["loc"])
        raise InputError(
            f"{path} is damaged: {where}{problem['msg']}.\n"
            "Copy it again, or delete its folder and rerun the recipe."
        ) from None
