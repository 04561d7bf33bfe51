"""A source and its translation that stand in two files, or in two folders."""

import logging
import os
import re
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from raytm.core.errors import InputError
from raytm.core.storage import is_remote, locate
from raytm.documents.folder_layout import lay_out
from raytm.documents.formats import format_of, is_document, is_for_people
from raytm.documents.record import FOLDER, SUFFIX
from raytm.formats.bilingual import counted_in
from raytm.formats.cells import row_lines
from raytm.formats.rows import BilingualFile

Text = str | PathLike[str] | Iterable[str]
"""A path, or the lines themselves."""
BILINGUAL_FORMATS = "po", "xliff", "qt", "xcstrings"
_LINES = ".txt", ".text"


class FilePair(NamedTuple):
    """A file that only one of two folders has is paired with None."""

    source: Path | None
    target: Path | None


def are_documents(source: Path, target: Path) -> bool:
    """Whether they are paired by key or structure. Any other two files are paired line by line."""
    paths = source, target
    if any(map(Path.is_dir, filter(lambda path: not is_remote(path), paths))):
        return True
    is_lines = any(path.suffix.lower() in _LINES for path in paths) and not _records([target])
    return not is_lines and all(map(is_document, paths))


def files_of(source: Path, target: Path) -> list[Path]:
    """Every file that may be read for them, the translations' records included."""
    if not (source.is_dir() and target.is_dir()):
        return [source, target, *_records([target])]
    ours, theirs = _documents_in(source, target, None), _documents_in(target, source, None)
    return [*ours, *theirs, *_records(theirs)]


def _records(outputs: Iterable[Path]) -> list[Path]:
    paths = (
        each.parent / FOLDER / f"{each.name}{SUFFIX}" for each in outputs if not is_remote(each)
    )
    return [path for path in paths if path.is_file()]


def file_pairs(
    source: Path, target: Path, languages: tuple[str, str], format: str | None = None
) -> list[FilePair]:
    """The documents of two folders by their paths, or the two files themselves."""
    for path, other in (source, target), (target, source):
        if not path.exists():
            raise InputError(f"{path}: no such file or folder.\nCheck the path.")
        if path.is_dir() and other.is_file():
            raise InputError(f"{path} is a folder, and {other} is not.\nGive two of one kind.")
    if not source.is_dir():
        return [FilePair(source, target)]
    ours, theirs = _documents_in(source, target, format), _documents_in(target, source, format)
    outputs = lay_out(ours, source, target, languages, format).documents
    if source.samefile(target):
        if not outputs:
            raise InputError(f"{source} is both the source and the translation.\nName two folders.")
        return [FilePair(path, new if new.exists() else None) for path, new in outputs.items()]
    if not (ours := [*outputs]):
        raise InputError(f"{source} has no document.\nName the folder of the source files.")
    by_path = {path.relative_to(target): path for path in theirs}
    partners = {
        path: by_path.pop(new.relative_to(target), None)
        or by_path.pop(path.relative_to(source), None)
        for path, new in outputs.items()
    }
    by_name = {_without_language(name, languages[1]): path for name, path in by_path.items()}
    for path in (path for path in ours if not partners[path]):
        name = _without_language(path.relative_to(source), languages[0])
        partners[path] = by_name.pop(name, None)
    taken = set(partners.values())
    extra = (FilePair(None, path) for path in theirs if path not in taken)
    return [*map(FilePair._make, partners.items()), *extra]


def _documents_in(folder: Path, other: Path, format: str | None) -> list[Path]:
    """It leaves out hidden files, Office's lock files, and the other folder if that is inside."""
    found, inside = [], other.resolve()
    for parent, folders, names in os.walk(folder, onerror=_raise):
        visible = (name for name in sorted(folders) if not name.startswith("."))
        folders[:] = [name for name in visible if Path(parent, name).resolve() != inside]
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        found += [path for path in paths if path.is_file() and is_for_people(path, format)]
    return found


def can_be_read(pair: FilePair) -> bool:
    """A folder may hold a PDF file, or another that raytm only knows by its name."""
    try:
        return all(format_of(path) for path in pair if path)
    except InputError as error:
        logging.getLogger(__name__).warning(f"{str(error).splitlines()[0]} It is left out.")
        return False


def _without_language(name: Path, language: str) -> Path:
    """As `app_en.json` and `app_fr.json` have it in common, or `app.pot` and `app.po`."""
    code = "[-_]".join(map(re.escape, re.split("[-_]", language)))
    stem = re.sub(rf"(?i)(?:^|[-_.]){code}$", "", name.stem)
    return name.with_name(stem + name.suffix.replace(".pot", ".po"))


def _raise(error: OSError) -> None:
    raise error


def parallel_lines(source: Text, target: Text, encoding: str | None) -> Iterator[tuple[str, str]]:
    names, sides = [], []
    for text, name in (source, "the source"), (target, "the translation"):
        if isinstance(text, str | PathLike):
            if counted_in(path := locate(text)) == "unit":
                raise InputError(f"{path} holds both languages.\nGive it as the only file.")
            name, text = str(path), row_lines(BilingualFile(path, "", "", encoding=encoding))
        names.append(name)
        sides.append(list(text))
    shorter, longer = sorted(sides, key=len)
    if "".join(longer[len(shorter) :]).strip():
        raise InputError(
            f"{names[0]} has {len(sides[0]):,} lines but {names[1]} has {len(sides[1]):,}.\n"
            "Parallel files need one segment a line, in the same order."
        )
    return zip(*sides, strict=False)
