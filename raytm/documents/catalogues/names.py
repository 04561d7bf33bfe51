"""How each platform writes a language into the names of its files and folders."""

import re
from pathlib import Path
from typing import NamedTuple

from raytm.languages.cldr import is_known
from raytm.languages.tags import same_language, subtags_of

_TARGET = "{target}"
_CODE = r"[a-z]{2,3}(?:[-_][A-Z][a-z]{3})?(?:[-_](?:[A-Z]{2}|\d{3}))?"
_CODED_STEM = re.compile(rf"(?:(?P<name>.*?)(?P<joint>[-_.]))??(?P<code>{_CODE})")
_VALUES = re.compile(
    r"(?P<name>values(?:-m[cn]c\d+)*)"
    r"(?:-(?P<code>b\+[A-Za-z0-9+]+|(?!car\b)[a-z]{2,3}(?:-r[A-Z]{2})?)(?=-|\Z))?(?P<rest>-.*)?"
)
_ANDROIDS_OWN = {"he": "iw", "id": "in", "yi": "ji"}
_APPLES_OWN = {"zh": "zh-Hans", "zh-CN": "zh-Hans", "zh-TW": "zh-Hant"}


class _Naming(NamedTuple):
    joint: str
    """What stands before a code that is added to a name. If it is empty, none is added."""
    inside: str
    """What stands between the parts of a code."""


_NAMINGS = {
    **dict.fromkeys([".arb", ".properties", ".ts"], _Naming("_", "_")),
    ".resx": _Naming(".", "-"),
    **dict.fromkeys([".yml", ".yaml"], _Naming("", "-")),
}


def is_locale(code: str) -> bool:
    return re.fullmatch(_CODE, code) is not None and is_known(subtags_of(code)[0])


def spelling(tag: str, inside: str) -> str:
    """`pt_BR` for `pt-br` and an underscore."""
    language, *rest = re.split("[-_]", tag)
    parts = (each.title() if len(each) == 4 else each.upper() for each in rest)
    return inside.join([language.lower(), *parts])


def apples_code(tag: str) -> str:
    return _APPLES_OWN.get(code := spelling(tag, "-"), code)


def _androids_code(tag: str) -> str:
    language, *rest = spelling(tag, "-").split("-")
    language = _ANDROIDS_OWN.get(language, language)
    if len(language) == 2 and all(len(each) == 2 for each in rest):
        return "-r".join([language, *rest])
    return "+".join(["b", language, *rest])


def with_target(path: Path, target: str) -> Path:
    """The path with the language in place of each {target}, as its platform writes it there."""

    def code_in(part: str) -> str:
        if part.startswith("values-"):
            return _androids_code(target)
        if part.endswith(".lproj"):
            return apples_code(target)
        naming = _NAMINGS.get(Path(part).suffix.lower())
        return spelling(target, naming.inside) if naming else target

    return Path(*(part.replace(_TARGET, code_in(part)) for part in path.parts))


def is_named_for_its_language(path: Path) -> bool:
    """Whether each translation of a file gets a name of its own."""
    naming = _NAMINGS.get(path.suffix.lower())
    return bool(naming and (naming.joint or is_locale(path.stem.rpartition(".")[2])))


def translated_path(path: Path, languages: tuple[str, str], is_beside: bool = False) -> Path:
    """What a platform calls the translation of a file, whose path is given from some folder.

    One that `is_beside` its source needs another name even where no platform has a rule.
    """
    source, target = languages
    folder, suffix = path.parent, path.suffix.lower()
    if folder.suffix == ".lproj":
        return folder.with_name(f"{apples_code(target)}.lproj") / path.name
    if suffix == ".xml" and (values := _VALUES.fullmatch(folder.name)):
        name = f"{values['name']}-{_androids_code(target)}{values['rest'] or ''}"
        return folder.with_name(name) / path.name
    naming = _NAMINGS.get(suffix)
    coded = _CODED_STEM.fullmatch(path.stem)
    if coded and same_language(coded["code"], source) and (naming or is_beside):
        code = spelling(target, naming.inside) if naming else target
        return path.with_stem(path.stem.removesuffix(coded["code"]) + code)
    if naming and naming.joint:
        return path.with_stem(path.stem + naming.joint + spelling(target, naming.inside))
    folders = (target if is_beside and part == source else part for part in folder.parts)
    return Path(*folders, path.name)


def other_language(root: Path, path: Path, source: str) -> str | None:
    """The language that a file in `root` is named for, if that is not the source's.

    `how_to.properties` is in Tongan only if `how.properties` stands beside it.
    """
    folder, code = path.parent, None
    if folder.suffix == ".lproj":
        code = folder.stem if is_locale(folder.stem) else None
    elif path.suffix == ".xml" and (values := _VALUES.fullmatch(folder.name)):
        code = values["code"] and values["code"].removeprefix("b+").replace("-r", "-")
    elif (coded := _CODED_STEM.fullmatch(path.stem)) and is_locale(coded["code"]):
        start = path.stem.removesuffix(coded["code"])
        stems = coded["name"], start + source, start + subtags_of(source)[0]
        is_one_of_a_set = any(stem and (root / path).with_stem(stem).exists() for stem in stems)
        code = coded["code"] if is_one_of_a_set and path.suffix.lower() in _NAMINGS else None
    if not code or spelling(code := code.replace("+", "-"), "-") == spelling(source, "-"):
        return None
    return None if code == subtags_of(source)[0] else code
