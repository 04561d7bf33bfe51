"""Which files of a folder are translated, under what names, and which are only copied."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from raytm.core.errors import InputError
from raytm.documents.catalogues.names import other_language, translated_path
from raytm.documents.formats import FORMATS, format_of, is_for_people
from raytm.documents.record import Record
from raytm.engines.spec import UNKNOWN_LANGUAGE


@dataclass
class FolderLayout:
    documents: dict[Path, Path] = field(default_factory=dict)
    """Each with its output."""
    copies: list[Path] = field(default_factory=list)
    translations: list[Path] = field(default_factory=list)
    """The catalogues of other languages, which are left out."""
    rivals: dict[Path, Path] = field(default_factory=dict)
    """Each catalogue that is left out, with the larger one that has the same output."""


def lay_out(
    files: Iterable[Path], source: Path, output: Path, languages: tuple[str, str], only: str | None
) -> FolderLayout:
    layout, is_beside = FolderLayout(), source.resolve() == output.resolve()
    has_languages, sources = UNKNOWN_LANGUAGE not in languages, dict[Path, Path]()
    for path in files:
        name = new = path.relative_to(source)
        if not _is_source(path, only):
            layout.copies += [path] * (not is_beside)
            continue
        if has_languages and other_language(source, name, languages[0]):
            layout.translations.append(path)
            continue
        # An output stays where an earlier run has put it.
        if has_languages and (is_beside or not Record.of(output / name).entries):
            new = translated_path(name, languages, is_beside)
        if is_beside and not _can_stand_beside(path, new != name):
            continue
        larger, *smaller = sorted({sources.get(new, path), path}, key=_size, reverse=True)
        sources[new] = larger
        layout.rivals |= dict.fromkeys(smaller, larger)
    layout.documents = {path: output / new for new, path in sources.items()}
    return layout


def _is_source(path: Path, only: str | None) -> bool:
    """A file that cannot be read is named when its turn comes."""
    with suppress(OSError):
        return is_for_people(path, only)
    return True


def _size(path: Path) -> tuple[int, str]:
    return path.stat().st_size, str(path)


def _can_stand_beside(path: Path, is_renamed: bool) -> bool:
    try:
        format = format_of(path)
    except InputError:
        return False
    if format == "android":
        # A copy of colors.xml would outrank the one for the night.
        content = path.read_bytes().replace(b"\0", b"")
        return is_renamed and (b"<string" in content or b"<plurals" in content)
    return FORMATS[format].is_catalogue and (is_renamed or FORMATS[format].is_multilingual)
