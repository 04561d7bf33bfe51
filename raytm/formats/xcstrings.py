"""Xcode's String Catalogs, which hold all languages in one file: their units, and those as rows."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.encodings import decode
from raytm.formats.limits import limit_in
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.cldr import CATEGORIES, plural_categories
from raytm.languages.language import Language
from raytm.languages.tags import distance, parse_code, same_language
from raytm.segments.plural_forms import source_of_form
from raytm.segments.segment import Segment
from raytm.segments.units import State, Unit

Localization = dict[str, Any]
"""What one language has for one key."""
Route = tuple[str, ...]
"""The keys from a localization to one of its strings, such as `variations`, `plural` and `one`."""
_MAX_DEPTH = 12
_COUNT = re.compile(r"%(?:\d\$)?(?:l{0,2}[diu]|arg)")


class Variant(NamedTuple):
    route: Route
    unit: Unit
    category: str
    """That of a plural form. It is empty in any other string."""


class StringCatalog:
    def __init__(self, text: str, name: object) -> None:
        """`name` is what an error calls the text."""
        try:
            whole = json.loads(text)
            self.source_language: str = whole["sourceLanguage"].strip()
            self.entries: dict[str, dict[str, Any]] = whole["strings"]
            self.languages = {
                code
                for entry in self.entries.values()
                for code, localization in entry.get("localizations", {}).items()
                if [*strings_of(localization)]
            }
        except json.JSONDecodeError as error:
            raise InputError(
                f"{name}, line {error.lineno}: this is not JSON ({error.msg}).\nMend that line."
            ) from None
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError):
            raise InputError(
                f"{name} is JSON, but not a String Catalog.\nOpen it in Xcode, and save it again."
            ) from None

    def code_for(self, language: str) -> str | None:
        """The file's own name for a language, such as zh-Hans for zh. pt-PT is none for pt-BR."""
        near = ((distance(parse_code(code), language), code) for code in self.languages)
        others = [(far, c) for far, c in near if far in (0, 1) and c != self.source_language]
        return min(others)[1] if others else None

    def localization(self, key: str, code: str) -> Localization:
        return self.entries[key].get("localizations", {}).get(code, {})

    def is_set(self, key: str) -> bool:
        """Whether it holds phrases for Siri, of which each language has its own number."""
        return any(
            "stringSet" in own for own in self.entries[key].get("localizations", {}).values()
        )

    def template(self, key: str, code: str) -> Localization:
        """The source, with the plural forms of a language. A key without one is its own text."""
        source = self.localization(key, self.source_language)
        source = source if [*strings_of(source)] else {"stringUnit": {"value": key}}
        return _with_forms(source, plural_categories(Language.of(code)))

    def variants(self, key: str, code: str) -> list[Variant]:
        """What a language has for a key, or else what it needs."""
        entry, template = self.entries[key], dict(strings_of(self.template(key, code)))
        theirs = dict(strings_of(self.localization(key, code)))
        is_translated = any(each["value"] for each in theirs.values())
        is_locked = entry.get("shouldTranslate") is False or self.is_set(key)
        notes = tuple(filter(None, [" ".join(str(entry.get("comment", "")).split())]))
        limit, variants = limit_in(" ".join(notes)), []
        for route in theirs if is_translated else template:
            # A translator may vary what the source does not.
            likes = route, (*route[:-1], "other"), (), *reversed(template)
            source = next(template[like]["value"] for like in likes if like in template)
            own = theirs.get(route, {}) if is_translated else {}
            state: State = "reviewed" if own.get("state") == "translated" else "draft"
            state = state if is_translated else "untranslated"
            state = "locked" if is_locked or not source else state
            id = key + "".join(f"[{name}]" for name in _names(route))
            target = Segment(own["value"]) if own.get("value") else None
            unit = Unit(id, Segment(source), target, "", state, notes, limit)
            is_form = route[-2:-1] == ("plural",) and route[-1] in CATEGORIES
            variants.append(Variant(route, unit, route[-1] if is_form else ""))
        return variants


def _names(route: Route) -> Iterator[str]:
    steps = iter(route)
    for step in steps:
        if step == "variations":
            next(steps, None)
        elif step != "substitutions":
            yield step


def strings_of(holder: Localization, route: Route = ()) -> Iterator[tuple[Route, dict[str, str]]]:
    """Each string with its state."""
    if len(route) > _MAX_DEPTH:
        raise ValueError
    for key, value in holder.items():
        if key == "stringUnit":
            if not isinstance(value["value"], str):
                raise TypeError
            yield route, value
        elif isinstance(value, dict):
            yield from strings_of(value, (*route, key))


def _with_forms(holder: Localization, categories: dict[str, tuple[int, ...]]) -> Localization:
    """A copy. Apple takes `zero` for 0 in any language."""
    new = {k: _with_forms(v, categories) if isinstance(v, dict) else v for k, v in holder.items()}
    forms = new.get("plural")
    if categories and isinstance(forms, dict) and "other" in forms:
        names = sorted({*categories, *forms.keys() & {"zero"}})
        new["plural"] = {name: _with_forms(forms.get(name) or forms["other"], {}) for name in names}
        plural = forms["other"].get("stringUnit", {}).get("value", "")
        for name, form in new["plural"].items():
            if own := form.get("stringUnit"):
                own["value"] = source_of_form(own["value"], plural, categories.get(name, ()))
    return new


def xcstrings_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each string. A plural gives `other`, or each form if the file is wanted `whole`."""
    with open_bytes(file.path) as stream:
        catalog = StringCatalog(decode(stream.read(), file.path, file.encoding)[0], file.path)
    if not same_language(catalog.source_language, file.source):
        raise file.lacks_pair({catalog.source_language, *catalog.languages})
    code, unreviewed = catalog.code_for(file.target) or file.target, 0
    categories = plural_categories(Language.of(code))
    for number, key in enumerate(catalog.entries, 1):
        variants = catalog.variants(key, code)
        for _, unit, category in variants + _lacking_forms(variants, categories):
            if unit.state == "locked" or not (file.whole or category in ("", "other")):
                continue
            is_left_out = unit.state == "draft" and not file.drafts
            unreviewed += is_left_out
            numbers = categories.get(category, (0,) * (category == "zero"))
            source, target = unit.source.text, unit.target.text if unit.target else ""
            # The form of one number may spell it.
            spelt = [_COUNT.sub(str(numbers[-1]), source, 1)] if 0 < len(numbers) <= 2 else []
            yield Row(number, source, "" if is_left_out else target)._replace(
                other_sources=tuple(spelt),
                id=unit.id,
                numbers=numbers,
                limit=unit.limit,
                locales=(catalog.source_language, code),
            )
    file.warn_of_unreviewed(unreviewed, "Mark each one that is right as reviewed")


def _lacking_forms(
    variants: list[Variant], categories: dict[str, tuple[int, ...]]
) -> list[Variant]:
    routes = {variant.route for variant in variants}
    return [
        Variant(own, Unit(f"{unit.id.removesuffix('[other]')}[{name}]", unit.source), name)
        for route, unit, category in variants
        if category == "other" and unit.target
        for name, counts in categories.items()
        if counts and (own := (*route[:-1], name)) not in routes
    ]
