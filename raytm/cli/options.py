"""Options that several commands share."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar, cast

import typer

from raytm.core.errors import InputError
from raytm.core.extras import require_extra
from raytm.core.storage import locate
from raytm.nn.devices import Device

if TYPE_CHECKING:
    from raytm.documents.memories import MemorySource
    from raytm.formats.bilingual import FileOptions
    from raytm.glossary.glossary import Glossary

_Command = TypeVar("_Command", bound=Callable[..., None])
_File = TypeVar("_File", bound="FileOptions")
SourceLanguage = Annotated[
    str, typer.Option("--from", metavar="LANGUAGE", help="The source language, such as en.")
]
TargetLanguage = Annotated[
    str, typer.Option("--to", metavar="LANGUAGE", help="The target language, such as fr or pt-BR.")
]
Columns = Annotated[
    str | None,
    typer.Option(
        "--columns",
        metavar="SOURCE,TARGET",
        help="The glossary's two columns, by header name or counted from 1: en,fr or 2,4.",
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        metavar="NAME",
        help="The encoding of a glossary that is not UTF-8 and does not say so, such as cp1252.",
    ),
]
GlossaryPaths = Annotated[
    list[str] | None,
    typer.Option(
        "--glossary",
        metavar="FILE",
        help="A termbase or a table of terms. Repeat it; later files override. A file may have "
        "options of its own: '{path: terms.csv, columns: [2, 4], match: exact}'.",
    ),
]
Domain = Annotated[
    list[str] | None,
    typer.Option(
        "--domain",
        metavar="NAME",
        help="Use only this domain's entries, and those that have no domain. Repeat it for more.",
    ),
]
InputEncoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The encoding of input that does not say, if not UTF-8."),
]
ReviewPath = Annotated[
    Path | None,
    typer.Option(
        metavar="FILE", help="Also write a page for a reviewer, or a table if it is .xlsx or .csv."
    ),
]
RecipePath = Annotated[Path, typer.Argument(help="A YAML recipe.")]
Until = Annotated[Literal["data", "model"] | None, typer.Option(help="Stop after this stage.")]
Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a key: training.workers=2."),
]
Address = Annotated[
    str | None, typer.Option(metavar="RAY", help="Join the Ray cluster at HOST:PORT, or auto.")
]
DeviceOption = Annotated[
    Device | None, typer.Option("--device", help="By default, a GPU if there is one.")
]
NewFolder = Annotated[Path, typer.Argument(help="A new or empty folder.")]


def needing(extra: str, name: str, *modules: str) -> Callable[[_Command], _Command]:
    """Make a command say so, before it does any work, if this extra is not installed."""

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def checked(**options: object) -> None:
            require_extra(extra, f"raytm {name}", *modules)
            command(**options)

        return cast(_Command, checked)

    return decorate


@contextmanager
def filling(folder: Path) -> Iterator[None]:
    if folder.exists() and any(folder.iterdir()):
        raise InputError(f"{folder} is not empty.\nName a new folder, or delete this one.")
    yield
    print(folder)


def parse_columns(columns: str | None) -> tuple[int | str, int | str] | None:
    from raytm.formats.bilingual import check_columns

    if columns is None:
        return None
    names = [int(name) if name.isdecimal() else name for name in map(str.strip, columns.split(","))]
    remedy = "Name the source column, then the target column: 2,4 or en,fr."
    if len(names) != 2:
        raise InputError(f"{columns!r} is not two columns.\n{remedy}")
    try:
        return check_columns((names[0], names[1]))
    except ValueError as error:
        raise InputError(f"{columns!r}: {error}.\n{remedy}") from None


def file_options(text: str | Path, kind: type[_File]) -> _File:
    """A value such as --glossary's: a path, or in YAML what a recipe has for one file."""
    from pydantic import ValidationError

    if not _is_yaml(text):
        return kind(path=locate(text))
    try:
        return kind.model_validate(_parsed(text))
    except ValidationError as error:
        problem = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        raise InputError(
            f"{text}: {problem['loc'][0]}: {problem['msg'].lower()}.\n"
            f"The keys are {', '.join(kind.model_fields)}. Write a space after each colon."
        ) from None


def _is_yaml(text: str | Path) -> bool:
    return str(text).startswith("{") and str(text).endswith("}")


def _parsed(text: str | Path) -> Any:
    from raytm.core.yaml_text import parse_yaml

    return parse_yaml(str(text), str(text))


def memory_options(texts: Iterable[str] | None) -> list["MemorySource"]:
    """The values of --memory: each is a path, or in YAML one file, two files or two folders."""
    if not texts:
        return []
    from raytm.documents.memories import memory_source

    return [memory_source(_parsed(text) if _is_yaml(text) else text) for text in texts]


def paths_of(glossaries: list[str] | None, memories: list[str] | None = None) -> list[Path]:
    """The files that --glossary and --memory name."""
    from raytm.glossary.files import GlossaryFile

    paths = [file_options(text, GlossaryFile).path for text in glossaries or []]
    return paths + [path for each in memory_options(memories) for path in each.files()]


def load_glossary(
    paths: Iterable[str | Path], source: str, target: str, columns: str | None, encoding: str | None
) -> "Glossary":
    from raytm.glossary.files import GlossaryFile
    from raytm.glossary.glossary import Glossary

    files = [file_options(text, GlossaryFile) for text in paths]
    return Glossary.load(files, source, target, columns=parse_columns(columns), encoding=encoding)


def read_engine(text: str) -> Any:
    """An ENGINE argument: a folder, a short name, or YAML."""
    if Path(text[:200]).is_dir():
        return Path(text)
    if not text.startswith(("{", "[")):
        return text
    from raytm.core.yaml_text import parse_yaml

    return parse_yaml(text, "the engine")
