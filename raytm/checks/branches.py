"""Comparing two ICU messages by what their readers see, however each one nests its branches."""

import re
from collections.abc import Iterator, Sequence

from raytm.languages.cldr import plural_categories
from raytm.languages.language import Language
from raytm.segments.excerpts import Excerpt
from raytm.segments.hoisting import MAX_COMBINATIONS
from raytm.segments.icu import QUOTED_SIGN, QUOTING, Malformed, argument_names, quoting_apostrophe
from raytm.segments.plural_forms import has_several_plurals, with_plural_branches
from raytm.segments.results import Flag
from raytm.segments.selections import (
    Argument,
    Chosen,
    number_signs,
    read_selections,
    selectors_of,
    wording,
)

_COUNTS = {"zero": 0, "one": 1, "two": 2}


def branch_flags(source: str, text: str, language: Language) -> Iterator[Flag]:
    """A flag for each argument or branch that only one of the two has, and for broken syntax."""
    if written := quoting_apostrophe(text, source):
        yield Flag("placeholder", QUOTING.format(written))
    elif read_selections(text) and not _syntax_fault(source) and (fault := _syntax_fault(text)):
        yield Flag("placeholder", fault)
    if has_several_plurals(language):
        yield from _plural_flags(text, language)
    ours, theirs = selectors_of(source), selectors_of(text)
    for argument, selectors in ours.items():
        if argument in theirs:
            for selector in selectors:
                # Languages have different plural categories, but all have `other`.
                is_category = argument.is_number and selector.isalpha() and selector != "other"
                if selector not in theirs[argument] and not is_category:
                    yield Flag("placeholder", f"lost the branch {selector}")
        # A language with one plural form needs no selection, and one with many may add one.
        elif not _field(argument.name).search(text):
            yield Flag("placeholder", f"lost or misplaced {{{argument.name}}}")
    for name in {each.name for each in theirs} - {each.name for each in ours}:
        if not _field(name).search(source):
            yield Flag("placeholder", f"has a stray {{{name}}}")


def _syntax_fault(message: str) -> str | None:
    try:
        argument_names(message)
    except Malformed as error:
        return str(error)
    return None


def _plural_flags(text: str, language: Language) -> Iterator[Flag]:
    categories = plural_categories(language)
    for argument, selectors in selectors_of(text).items():
        exact = {argument.exact_count(selector) for selector in selectors}
        lacking = [name for name, counts in categories.items() if set(counts) - exact]
        lacking = [name for name in lacking if name not in selectors]
        # Flutter takes =1 for `one`. Where `other` is only for fractions, it may serve for `many`.
        lacking = [name for name in lacking if _COUNTS.get(name, -1) not in exact]
        lacking = [name for name in lacking if name != "many" or categories["other"]]
        for name in lacking if argument.kind == "plural" else ():
            yield Flag("grammar", f"has no branch {name} for {{{argument.name}}}", is_fault=True)


def paired_wordings(
    source: str, text: str, language: Language
) -> Iterator[tuple[list[Excerpt], Excerpt]]:
    """For each branch of the translation, the source's wordings that it may stand for, and its own.

    A plural's number is written as `{name}` in both, where a message has # or `{name, number}`.
    """
    counts = {a.name for line in (source, text) for a in selectors_of(line) if a.is_number}
    ours = _with_plain_fields(with_plural_branches(Excerpt.of(source), language), counts)
    theirs, categories = _with_plain_fields(Excerpt.of(text), counts), plural_categories(language)
    for chosen in _packed([*_choices(text, {})]) or [{}]:
        selects = {argument: each for argument, each in chosen.items() if not argument.is_number}
        options = [spelt := wording(ours, chosen), wording(ours, selects)]
        # A branch for one number may spell that number, or leave it to an article.
        for argument, selector in chosen.items():
            count = _COUNTS.get(selector, argument.exact_count(selector))
            serves_many = max(categories.get(selector, ()), default=0) > 2
            if argument.is_number and count is not None and not serves_many:
                fields = _field(argument.name).finditer(spelt.text)
                options.append(spelt := spelt.replacing((*f.span(), str(count)) for f in fields))
        yield [*dict.fromkeys([*options[:4], spelt])], wording(theirs, chosen)


def _field(name: str) -> re.Pattern[str]:
    return re.compile(rf"\{{\s*{re.escape(name)}\s*(?:,\s*number\s*)?\}}")


def _with_plain_fields(message: Excerpt, counts: set[str]) -> Excerpt:
    line = message.text
    changes = [(at, at + 1, f"{{{owner.name}}}") for at, owner in number_signs(line).items()]
    changes += ((*found.span(), "#") for found in re.finditer(QUOTED_SIGN, line))
    for name in counts:
        fields = (found for found in _field(name).finditer(line) if "," in found[0])
        changes += ((*found.span(), f"{{{name}}}") for found in fields)
    return message.replacing(sorted(changes))


def _packed(choices: Sequence[Chosen]) -> Sequence[Chosen]:
    """The distinct choices. Where there are very many, those that do not conflict become one."""
    if len(choices) <= MAX_COMBINATIONS:
        return [*{frozenset(each.items()): each for each in choices}.values()]
    packs: list[dict[Argument, str]] = []
    for chosen in choices:
        fitting = (p for p in packs if all(p.get(key, own) == own for key, own in chosen.items()))
        if (pack := next(fitting, None)) is None:
            packs.append(pack := {})
        pack.update(chosen)
    return packs


def _choices(text: str, chosen: Chosen) -> Iterator[Chosen]:
    """One choice for each innermost branch, so that they do not multiply."""
    for selection in read_selections(text):
        for selector, (start, end) in selection.branches:
            here = {**chosen, selection.argument: selector}
            yield from [*_choices(text[start:end], here)] or [here]
