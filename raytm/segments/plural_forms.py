"""The plural forms that a translation needs, and the source that each one is made from."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.cldr import CATEGORIES, plural_categories
from raytm.languages.language import Language
from raytm.languages.plurals import Numbers, numbers_for
from raytm.segments.excerpts import Excerpt
from raytm.segments.markup import read_markup
from raytm.segments.segment import Span
from raytm.segments.selections import Selection, read_selections

_ONE = re.compile(r"(?:an?|one|1)\b", re.IGNORECASE)
_Change = tuple[int, int, Excerpt | str]


def source_of_form(own: str, plural: str, counts: Sequence[int]) -> str:
    """What to translate for a form that is shown for these counts.

    `One file` will not do for a form that also serves 0, as in French, or 21, as in Russian.
    """
    change = _with_count(own, plural, counts, counted=False)
    return own[: change[0]] + change[2] + own[change[1] :] if change else own


def _with_count(
    own: str, plural: str, counts: Sequence[int], counted: bool
) -> tuple[int, int, str] | None:
    if len(counts) < 2:
        return None
    ours, theirs = (_fields(text, counted) for text in (own, plural))
    if len(ours) >= len(theirs) or (counted and any(own[a:b] == "#" for a, b in ours)):
        return None
    for start, end in theirs:
        if own[:start].lower() == plural[:start].lower() and (word := _ONE.match(own, start)):
            return *word.span(), plural[start:end]
    return (0, len(own), plural) if max(counts) > 1 else None


def _fields(text: str, counted: bool) -> list[Span]:
    codes = read_markup(text, counted=counted).code_spans()
    return [span for code, span in codes if code.is_placeholder]


def numbers_of_form(
    category: str, languages: tuple[Language, Language], is_ordinal: bool = False
) -> Numbers:
    """Those to translate it with. Most libraries take `zero` for 0 in any language."""
    if category == "zero" and category not in plural_categories(languages[1], is_ordinal):
        return (0,)
    return numbers_for(category, *languages, is_ordinal)


def has_several_plurals(language: Language) -> bool:
    """Whether a translation of `files` depends on their number."""
    return sum(max(counts, default=0) > 1 for counts in plural_categories(language).values()) > 1


def with_plural_branches(message: Excerpt, language: Language) -> Excerpt:
    """The ICU message with the language's plural categories in place of its own."""
    selections = read_selections(message.text)
    return message.replacing(c for each in selections for c in _changes(message, each, language))


def _changes(message: Excerpt, selection: Selection, language: Language) -> Iterator[_Change]:
    text, argument, done = message.text, selection.argument, selection.start
    branches = {
        selector: with_plural_branches(message[start:end], language)
        for selector, (start, end) in selection.branches
    }
    categories = plural_categories(language, argument.kind == "selectordinal")
    if not argument.is_number or "other" not in branches:
        categories = {}
    exact = {argument.exact_count(selector) for selector in branches}
    # What CLDR keeps for fractions and for millions reads as `other` does, which then serves.
    wanted = {name: left for name, own in categories.items() if (left := [*set(own) - exact])}

    def branch(name: str) -> Excerpt:
        own = branches.get(name) or (
            branches.get(f"={argument.offset + 1}") if name == "one" else None
        )
        if own is None or wanted.get(name, [1]) == [1]:
            return own or branches["other"]
        change = _with_count(own.text, branches["other"].text, categories[name], counted=True)
        if change and change[2] == branches["other"].text:
            return branches["other"]
        return own.replacing([change]) if change else own

    for selector, (start, end) in selection.branches:
        head = text.rindex(selector, done, start)
        if selector == "other":
            for name in (name for name in wanted if name not in branches):
                yield head, head, text[head:start].replace("other", name)
                yield from ((head, head, branch(name)), (head, head, "} "))
        # Flutter takes `zero` for 0 in any language.
        if categories and selector in CATEGORIES[1:-1] and selector not in categories:
            yield head, len(text) - len(text[end + 1 :].lstrip()), ""
        else:
            yield start, end, branch(selector)
        done = end
