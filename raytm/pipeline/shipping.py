"""Packing a recipe, its small local inputs and raytm itself into a folder for a cluster."""

import logging
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from raytm.core.errors import InputError
from raytm.core.storage import write_json
from raytm.corpus.files.readers import expand
from raytm.documents.parallel import files_of
from raytm.pipeline.recipe_draft import TARGET, Key
from raytm.pipeline.recipe_file import flatten_recipe

RECIPE_FILE = "recipe.yaml"
MAX_SHIPPED_BYTES = 50_000_000
_INPUTS = ("glossary", "corpora", "valid", "test", "memory", "filters")


class _JobFolder:
    def __init__(self, folder: Path, targets: list[str]) -> None:
        self._targets = targets
        self._folder, self._room, self._count = folder, MAX_SHIPPED_BYTES, 0

    def ship(self, place: Path, files: list[Path], root: Path) -> str:
        """Where `place` is on the cluster, which has its `files` if they fit."""
        size = sum(file.stat().st_size for file in files)
        if size > self._room:
            logging.getLogger(__name__).warning(
                "%s is too large to send, so every node must have it at that path", place
            )
            return str(place)
        self._room, self._count = self._room - size, self._count + 1
        inside = Path("inputs", str(self._count))
        (self._folder / inside).mkdir(parents=True)
        for file in files:
            copy = self._folder / inside / file.relative_to(root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
        return (inside / place.relative_to(root)).as_posix()

    def pack(self, value: Any, key: Key = ()) -> Any:
        if isinstance(value, list):
            return [self.pack(item, (*key, index)) for index, item in enumerate(value)]
        if isinstance(value, dict):
            if "command" in value and "engine" in key and Path(value["folder"]).is_dir():
                folder = Path(value["folder"])
                named = (word for word in map(str, value["command"]) if len(word) < 200)
                files = [folder / word for word in named if not word.startswith(("/", ".."))]
                shipped = self.ship(folder, [file for file in files if file.is_file()], folder)
                return value | {"folder": shipped}
            names = sorted(value, key=lambda name: name != "glossary")
            return {name: self.pack(value[name], (*key, name)) for name in names}
        name = key[-2] if isinstance(key[-1], int) else key[-1]
        is_file = name in ("glossary", "files", "path", "source", "target")
        if (
            key[0] not in _INPUTS
            or "engine" in key
            or not is_file
            or not str(value).startswith("/")
        ):
            return value
        paths = {value.replace(TARGET, target) for target in self._targets}
        try:
            files = sorted({file for each in paths for file in _files(Path(each), key)})
        except InputError:
            return value  # The cluster may have it.
        path = Path(value)
        return self.ship(path, files, next(parent for parent in path.parents if parent.is_dir()))


def _files(pattern: Path, key: Key) -> list[Path]:
    if key[-1] not in ("source", "target"):
        return expand(pattern)
    places = [pattern] if pattern.is_dir() else expand(pattern)
    return [file for place in places for file in files_of(place, place)]


def pack(recipe: Path, overrides: Mapping[str, Any], folder: Path) -> None:
    """Fill `folder`, in which `python -m raytm run recipe.yaml` then works."""
    values, targets = flatten_recipe(recipe, overrides)
    write_json(folder / RECIPE_FILE, _JobFolder(folder, targets).pack(values))
    code = Path(__file__).parents[1]
    shutil.copytree(code, folder / code.name, ignore=shutil.ignore_patterns("__pycache__"))
