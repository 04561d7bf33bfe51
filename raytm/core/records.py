"""Reading what raytm stored.

A reader raises `Damaged`, which names the file. What can be made again is then made again: a note
that only saves time is ignored (`read_note`), and a stage's file is redone (`stages.remaking`).
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from raytm.core.errors import Damaged, InputError

Record = TypeVar("Record")
_adapter: Any = cache(TypeAdapter)


@contextmanager
def reading(path: Path, *signs: type[BaseException]) -> Iterator[None]:
    """Raise `Damaged` if the file is missing, or if its reader raises one of `signs`."""
    try:
        yield
    except FileNotFoundError:
        raise Damaged(path) from None
    except signs as error:
        raise Damaged(path, str(error).partition("\n")[0].rstrip(". ") or repr(error)) from None


def read_record(kind: type[Record], path: Path) -> Record:
    """A JSON file, as a pydantic model or a type such as `list[str]`."""
    with reading(path):
        content = path.read_bytes()
    try:
        return _adapter(kind).validate_json(content)
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            raise InputError(
                f"{path} has format {problem['input']}, which this raytm does not know.\n"
                "Upgrade raytm."
            ) from None
        where = "".join(f"{key}: " for key in problem["loc"])
        raise Damaged(path, where + problem["msg"]) from None


def read_note(kind: type[Record], path: Path) -> Record | None:
    """A record that the caller can do without, or None if it is missing or damaged."""
    try:
        return read_record(kind, path)
    except Damaged:
        return None
