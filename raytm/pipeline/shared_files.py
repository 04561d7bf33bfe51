"""A file that several target languages share must have a text for each."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path

from raytm.core.errors import InputError
from raytm.corpus.files.readers import CorpusFiles, read_pairs
from raytm.glossary.files import GlossaryFile
from raytm.languages.language import Language
from raytm.pipeline.recipe import Recipe

_SAMPLE_ROWS = 50
_File = GlossaryFile | CorpusFiles


def check_shared_files(recipes: Sequence[Recipe]) -> None:
    """A table without a header would give its second column to every language."""
    for same in zip(*map(_files, recipes), strict=True):
        if len(same) == 1 or len({_path(file) for file in same}) == len(same):
            continue
        readers: dict[tuple[str, ...], Language] = {}
        for file, recipe in zip(same, recipes, strict=True):
            language, texts = Language.of(recipe.languages.target), _translations(file, recipe)
            if texts and (other := readers.setdefault(texts, language)).code != language.code:
                raise InputError(
                    f"{_path(file)} gives the same text for {other} and for {language}.\n"
                    "Put {target} in its path, or give it a header that names each language."
                )


def _files(recipe: Recipe) -> list[_File]:
    return [*recipe.glossary, *recipe.corpora, *recipe.valid, *recipe.test]


def _path(file: _File) -> Path | None:
    return file.path or getattr(file, "target", None)


def _translations(file: _File, recipe: Recipe) -> tuple[str, ...]:
    languages = recipe.languages.source, recipe.languages.target
    # A file that cannot be read is reported when its language has its turn.
    with suppress(InputError):
        rows: Iterator[tuple] = (
            file.rows(*languages)
            if isinstance(file, GlossaryFile)
            else read_pairs(file, *languages)
        )
        return tuple(row[2] for row in islice(rows, _SAMPLE_ROWS) if row[2] not in ("", row[1]))
    return ()
