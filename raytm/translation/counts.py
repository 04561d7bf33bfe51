"""Which placeholders are counts, and the numbers that a model may read in their place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import regex

from raytm.checks.source import Constraint, Source
from raytm.languages.function_words import roles_of
from raytm.languages.language import Language
from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.plurals import Numbers, number_after, numbers_for

_NUMERIC = re.compile(
    r"%.*[diuf]|%L?n|%arg|[0-9]+<sup>.*|\{[^{}]*(?::[,.\d]*[dfnN]\d*|,\s*number\s*(?:,\s*integer\s*)?)\}"
)
_FIELD = re.compile(r"%(?!.*#@).*[s@]|%L?\d|%\w+%|[$%]?\{[^,]*\}|\{\{.*\}\}|[$:]\w+\$?")
_NAME_PART = regex.compile(r"\p{Lu}?\p{Ll}+|\p{Lu}+")
_COUNT_NAMES = re.compile(
    r"(?:\w+ )*(?:count|cnt|num|total|quantity|qty)|(?:n|nb|num|number|count|total)(?: \w+s)?"
)
_COUNTED = re.compile(
    r""" \ (?:(?:more|new|other|unread|selected)\ )?
    (?: albums|bytes|cells|characters|columns|comments|days|entries|errors|files|folders|hours
      | images|items|lines|matches|members|messages|minutes|months|pages|people|photos|records
      | results|rows|seconds|songs|tasks|times|tracks|users|videos|votes|warnings|weeks|words|years
    )\b""",
    re.VERBOSE,
)
"""Nouns that follow a number far more often than a name, unlike those of `%s settings`."""
_UNTYPED = re.compile(r"\{\d\}|%L?\d")
"""Fields that say nothing of their argument, as %s and %d do."""
_NEXT_WORD = re.compile(r" ([A-Za-z]{3,}(?<![siu])s)\b")
_EITHER_NUMBER = re.compile(r" \w+\(e?s\)")
_OF_A_NAME = (
    "settings",
    "options",
    "preferences",
    "properties",
    "permissions",
    "credentials",
    "news",
)
_JOINED_BEFORE = re.compile(r"(?:[0-9%}][-.,:/]?|[%}][a-z][-.,:/]?|%[\d$]+[a-z][-.,:/]?)$")
_JOINED_AFTER = re.compile(r"[-.,:/]?(?:[0-9{]|%\S*[a-z])")


@dataclass(frozen=True)
class Counts:
    """What is known of a paragraph's counts, beyond what its text shows."""

    arguments: Mapping[str, Numbers] = field(default_factory=dict)
    """By an ICU argument's name, or by #, the numbers of the branch that the paragraph is in."""
    form: Numbers = ()
    """The numbers of a catalogue's plural form, which does not say which field holds them."""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What each of a document's neutral tags stands for."""


def with_counts(
    source: Source, counts: Counts, languages: tuple[Language, Language], only_forms: bool = False
) -> Source:
    """The source, with numbers for each placeholder that is a count, or for those of plurals."""
    text = source.text
    fields = {
        each: counts.labels.get(each.entry.source, each.entry.source)
        for each in source.constraints
        if each.kind != "term" and not _is_joined(each, text)
    }
    if not fields:
        return source
    nouns = {each: number_after(text, each.end, languages[0]) for each in fields}
    nouns |= {each: "plural" for each in fields if _EITHER_NUMBER.match(text, each.end)}
    numbers, forms = dict[Constraint, Numbers](), dict[Constraint, Numbers]()
    for each, written in fields.items():
        if known := counts.arguments.get(written.strip("{} ").removesuffix("number").rstrip(", ")):
            numbers[each] = forms[each] = known
        elif _is_count(written, text if languages[0].code == "en" else "", each.end):
            numbers[each] = numbers_for("one" if nouns[each] == "singular" else "other", *languages)
    if counts.form:
        others = [each for each, written in fields.items() if _FIELD.fullmatch(written)]
        wanted = "singular" if counts.form[0] == 1 else "plural"
        if candidates := [*numbers] or [each for each in others if nouns[each] == wanted]:
            chosen = min(candidates, key=lambda each: (nouns[each] != wanted, not nouns[each]))
            numbers[chosen] = forms[chosen] = counts.form
    numbers = forms if only_forms else numbers
    for each, own in numbers.items():
        # Where `one` has the plural's wording, 41 reads better than 1 does.
        if own[0] == 1 and max(own) > 1 and nouns[each] == "plural":
            numbers[each] = (*own[1:], 1)
    constraints = (
        replace(c, numbers=numbers[c]) if c in numbers else c for c in source.constraints
    )
    return replace(source, constraints=tuple(constraints))


def _is_count(written: str, text: str, end: int) -> bool:
    if not _FIELD.fullmatch(written):
        return bool(_NUMERIC.fullmatch(written))
    name = " ".join(_NAME_PART.findall(written.removesuffix(")s"))).lower()
    is_named = _NUMERIC.fullmatch(written) or _COUNT_NAMES.fullmatch(name)
    is_untyped = _UNTYPED.fullmatch(written) and _is_plural_noun(_NEXT_WORD.match(text, end))
    return bool(
        is_named or _COUNTED.match(text, end) or _EITHER_NUMBER.match(text, end) or is_untyped
    )


def _is_plural_noun(found: re.Match[str] | None) -> bool:
    """Whether the English word is one that cannot be a verb, as `likes` can."""
    if not found or (word := found[1].lower()) in _OF_A_NAME or word in roles_of("en"):
        return False
    stem, words = re.sub("ies$", "y", word).removesuffix("s"), dictionary_of("en")
    stems = stem, stem.removesuffix("e"), stem + stem[-1]
    return not any(f"{each}ing" in words for each in stems)


def _is_joined(placeholder: Constraint, text: str) -> bool:
    """Whether it is part of a time, a version or the like, which a model would write anew."""
    before = _JOINED_BEFORE.search(text, max(0, placeholder.start - 8), placeholder.start)
    return bool(before or _JOINED_AFTER.match(text, placeholder.end, placeholder.end + 12))
