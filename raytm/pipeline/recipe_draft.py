"""A recipe's values before they are checked: `extends`, `--set`, variables, and their lines."""

import copy
import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, get_args

from pydantic_core import ErrorDetails

from raytm.core.errors import InputError
from raytm.core.settings import expand_variables
from raytm.core.yaml_text import parse_yaml
from raytm.engines.copy import COPY
from raytm.formats.lines import read_lines
from raytm.model.spec import HUB_MARK
from raytm.pipeline.recipe import Recipe

# In YAML, the braces of a variable would end a mapping that is written on one line.
_PATH_KEY = re.compile(
    r"output|(glossary|memory\.files)(\.\d+)?(\.path)?|(corpora|valid|test)\.\d+"
    r"(\.select\.like)?\.(path|source|target)"
    r"|(corpora\.\d+\.)?filters\.custom(\.\d+)?\.path"
)
_ENGINE = r"(model\.init|(corpora|valid|test|systems)\.\d+\.engine(\.\d+)?)"
_ENGINE_KEY, _ENGINE_PATH_KEY = re.compile(_ENGINE), re.compile(rf"{_ENGINE}\.(path|folder|cache)")
_HUB_KEY = re.compile(rf"{_ENGINE}\.hf|evaluation\.comet")
TARGET = "{target}"
_TARGET_KEY = re.compile(
    "|".join(key.pattern for key in (_PATH_KEY, _ENGINE_KEY, _ENGINE_PATH_KEY, _HUB_KEY))
    + r"|.*\.columns\.\d"
)
_MAX_VALUES = 100_000
Key = tuple[str | int, ...]


@dataclass(frozen=True)
class _Origin:
    """Where a value was written, and the folder that its paths are relative to."""

    place: str
    folder: Path

    def anchor(self, path: str) -> str:
        if "://" in path:
            return path
        return os.path.normpath(self.folder.absolute() / Path(path).expanduser())


class RecipeDraft:
    """A recipe's values before they are checked, and the origin of each."""

    def __init__(self) -> None:
        self.values: dict[str, Any] = {}
        self.origins: dict[Key, _Origin] = {}
        self.keeps_secrets = False
        self.target: str | None = None
        """What `{target}` stands for. With None it stays."""

    def read(self, path: Path, extending: Sequence[Path] = ()) -> None:
        if path.resolve() in extending:
            raise InputError(
                f"{path} extends itself.\nRemove one of the extends keys in the circle."
            )
        document = parse_yaml("\n".join(read_lines(path)), str(path))
        if not isinstance(document, dict):
            raise InputError(f"{path} is not a recipe.\nWrite keys: languages, output and corpora.")
        origin = _Origin(str(path), path.parent)
        if "extends" in document:
            base = expand_variables(str(document.pop("extends")), str(path))
            self.read(path.parent / base, [*extending, path.resolve()])
        self.values = self._merge(self.values, document, (), origin, str(path))

    def set(self, dotted: str, value: object, folder: Path) -> None:
        origin, parts = _Origin(f"--set {dotted}", folder), dotted.split(".")
        node: Any = self.values
        key: Key = ()
        for depth, part in enumerate(parts, 1):
            index: str | int = part
            if isinstance(node, list) and part.isdecimal() and int(part) < len(node):
                index = int(part)
            elif isinstance(node, dict):
                node.setdefault(part, {})
            else:
                raise InputError(
                    f"{origin.place}: {_dotted(key)} has no item {part}.\n"
                    "Name a list's item by its number, from 0, as in corpora.0.weight=2."
                )
            key += (index,)
            self.origins.setdefault(key, origin)
            if depth == len(parts):
                node[index] = self._merge(node[index], value, key, origin, None)
            node = node[index]

    def _merge(self, old: Any, new: Any, key: Key, origin: _Origin, file: str | None) -> Any:
        """`new` over `old`: mappings merge, and all else is replaced."""
        self.origins[key] = origin
        if len(self.origins) > _MAX_VALUES or len(key) > 8:
            raise InputError(
                f"{origin.place}: the recipe is too large or deep.\nRemove its aliases."
            )

        def inner(index: str | int) -> _Origin:
            place = (new.lc.data or {}).get(index) if file else None
            return _Origin(f"{file}, line {place[0] + 1}", origin.folder) if place else origin

        if isinstance(new, Mapping):
            merged = dict(old) if isinstance(old, dict) else {}
            for name, value in new.items():
                below = (*key, str(name))
                merged[str(name)] = self._merge(merged.get(name), value, below, inner(name), file)
            return merged
        if isinstance(new, list | tuple):
            return [
                self._merge(None, item, (*key, i), inner(i), file) for i, item in enumerate(new)
            ]
        return new

    def resolved(self, value: Any, key: Key = ()) -> Any:
        """The values with their variables filled in, and each path anchored at its own file."""
        dotted = _dotted(key)
        if isinstance(value, dict):
            if "command" in value and _ENGINE_KEY.fullmatch(dotted):
                value = {"folder": "."} | value
                self.origins.setdefault((*key, "folder"), self.origins[*key, "command"])
            return {name: self.resolved(item, (*key, name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.resolved(item, (*key, index)) for index, item in enumerate(value)]
        is_secret = "command" in key or key[-1:] == ("key",)
        if isinstance(value, str | Path) and not (self.keeps_secrets and is_secret):
            origin = self.origins[key]
            value = expand_variables(str(value), origin.place)
            if self.target and _TARGET_KEY.fullmatch(dotted):
                value = value.replace(TARGET, self.target)
            is_engine = _ENGINE_KEY.fullmatch(dotted) and value != COPY
            if _HUB_KEY.fullmatch(dotted) or (is_engine and value.startswith(HUB_MARK)):
                name = value.removeprefix(HUB_MARK)
                name = origin.anchor(name) if name.startswith((".", "~")) else name
                return HUB_MARK + name if is_engine else name
            if is_engine or _PATH_KEY.fullmatch(dotted) or _ENGINE_PATH_KEY.fullmatch(dotted):
                return origin.anchor(value)
        return value

    def for_each_target(self) -> Iterator["RecipeDraft"]:
        """A draft for each language of `languages.target`, which may be a list."""
        languages = self.values.get("languages")
        given = languages.get("target") if isinstance(languages, dict) else None
        if given is None:
            yield self
            return
        place = self.origins["languages", "target"].place
        targets = given if isinstance(given, list) else [given]
        if not targets:
            raise InputError(f"{place}: languages.target is empty.\nName a language.")
        for target in targets:
            draft = copy.copy(self)
            draft.values = self.values | {
                "languages": self.values["languages"] | {"target": target}
            }
            draft.target = expand_variables(str(target), place)
            yield draft

    def explain(self, problem: ErrorDetails) -> str:
        # One engine is checked as a list of one, whose index the recipe does not have.
        key = tuple(problem["loc"])
        for at, part in enumerate(key):
            if part == 0 and key[:at] in self.origins and key[: at + 1] not in self.origins:
                key = key[:at] + key[at + 1 :]
                break
        known = max(
            (key[:size] for size in range(len(key) + 1) if key[:size] in self.origins), key=len
        )
        place, parent = self.origins[known].place, f" in {_dotted(key[:-1])}" if key[1:] else ""
        if problem["type"] == "extra_forbidden":
            keys = _keys_beside(key)
            close = difflib.get_close_matches(str(key[-1]), keys, 1)
            remedy = f"Did you mean {close[0]}?" if close else f"The keys here: {', '.join(keys)}."
            return f"{place}: unknown key {key[-1]}{parent}.\n{remedy}"
        if problem["type"] == "missing":
            return f"{place}: the key {key[-1]} is missing{parent}.\nAdd it."
        cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
        return f"{place}: {_dotted(known) or 'recipe'}: {cause}."


def _dotted(key: Key) -> str:
    return ".".join(map(str, key))


def _keys_beside(key: Key) -> list[str]:
    """The keys of the section that holds `key`."""
    kind: Any = Recipe
    for part in key[:-1]:
        if isinstance(part, str):
            kind = kind.model_fields[part].annotation
            while get_args(kind):
                kind = get_args(kind)[0]
    names = [field.alias or name for name, field in kind.model_fields.items()]
    return [*names, *(["extends"] if kind is Recipe else [])]
