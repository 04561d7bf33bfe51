"""Checking that a translation keeps its source's placeholders and tags."""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from raytm.checks.source import Constraint, Source
from raytm.formats.inline import TAG
from raytm.glossary.entries import Found
from raytm.languages.cldr import CATEGORIES
from raytm.languages.words import is_word_character
from raytm.segments.icu import quoting_apostrophe
from raytm.segments.markup import is_identifier, read_markup
from raytm.segments.printf import BARE_PERCENT, bare_percents, has_printf_fields
from raytm.segments.results import Flag
from raytm.segments.segment import Segment, blanked

QUOTED_TAG = Flag("character", "has an apostrophe before a tag, which ICU reads as a quote")
_ICU_FIELD = re.compile(r"\{[A-Za-z_]\w*\}")
_NESTED_FORM = re.compile(rf"(\$t\(.+)_(?:{'|'.join(CATEGORIES)})\)")
_LAST_LATIN = "\u024f"


def compare_codes(source: Segment, translation: Segment) -> Iterator[Flag]:
    """The flags for markup that an engine wrote itself. Pairs may change order, but must nest."""
    ours, theirs = (
        Counter(
            (code.kind == "point", code.original.strip())
            for code in segment.codes
            if code.kind in ("open", "close", "point", "boundary", "accelerator")
            and code.original.strip()
        )
        for segment in (source, translation)
    )
    lost = [original for _, original in (ours - theirs).elements()]
    yield from (Flag("placeholder", f"lost or misplaced {original}") for original in lost)
    for _, original in (theirs - ours).elements():
        # French needs no-break spaces that its source does not have.
        if original not in lost and not html.unescape(original).isspace():
            yield Flag("placeholder", f"has a stray {original}")
    if has_printf_fields(source) and bare_percents(translation) and not bare_percents(source):
        yield BARE_PERCENT
    # A string with tags and such fields is likely to be ICU's, but only its file can say.
    has_fields = any(_ICU_FIELD.fullmatch(code.original) for code in source.codes)
    if has_fields and "'" in translation.text and not TAG.search(line := source.markup()):
        written = quoting_apostrophe(translation.markup(), line) or ""
        yield from [QUOTED_TAG] * written.endswith("<")


def with_fault(flags: Sequence[Flag], fault: str | None) -> list[Flag]:
    """The flags, and what a message's own syntax finds wrong with it if they show nothing yet."""
    if not fault or any(flag.kind == "placeholder" for flag in flags):
        return [*flags]
    return [*(flag for flag in flags if flag.message != fault), Flag("placeholder", fault)]


def codes_in(text: str) -> list[Found]:
    """What would be read as a placeholder or a tag."""
    return [
        Found(code.original, *span, inflected=False)
        for code, span in read_markup(text).code_spans()
        if code.is_placeholder or code.original.startswith("<")
    ]


def without_codes(text: str) -> str:
    """The text at the same offsets, with spaces for its placeholders."""
    return blanked(text, ((code.start, code.end) for code in codes_in(text)))


def claim_placeholders(text: str, source: Source, codes: Sequence[Found]) -> dict[int, Found]:
    """The place of each placeholder that the text has, by the number of its constraint."""
    waiting = {index: each for index, each in enumerate(source.constraints) if each.kind != "term"}
    numbered = _numbered_fields(waiting, codes)
    in_order = {i for i, each in waiting.items() if each.kind == "positional" and not numbered}
    code_at = {at: code for code in codes for at in range(code.start, code.end)} if waiting else {}
    claims, taken, reached = dict[int, Found](), set[int](), dict[str | None, int]()
    # The named ones go by length, or $name would claim the start of $name$.
    for index in sorted(waiting, key=lambda i: 0 if i in in_order else -len(waiting[i].targets[0])):
        written = numbered.get(index, waiting[index].targets[0])
        joins = is_word_character(source.text[waiting[index].end : waiting[index].end + 1])
        series = None if index in in_order else f"{joins:d}{written}"
        for found in _spellings(written).finditer(text, reached.get(series, 0)):
            written, (start, end) = found[0], found.span()
            code = code_at.get(start)
            runs_on = is_word_character(written[-1]) and is_word_character(text[end : end + 1])
            # Korean joins a particle to a placeholder: %1의.
            is_code = code and (code.start, code.end) == (start, end)
            runs_on = runs_on and not (text[end] > _LAST_LATIN and is_code)
            within = code and end <= code.end and code.form != written
            # After a tag, a path is read as its parts, and without the tag as a whole.
            within = within and code and not (is_identifier(written) and code.form in source.text)
            if taken.isdisjoint(range(start, end)) and not within and (joins or not runs_on):
                taken.update(range(start, end))
                claims[index], reached[series] = Found(written, start, end, inflected=False), end
                break
    return claims


def _spellings(placeholder: str) -> re.Pattern[str]:
    """An i18next message may nest another plural form than its source does, as its case needs."""
    if nested := _NESTED_FORM.fullmatch(placeholder):
        return re.compile(rf"{re.escape(nested[1])}_(?:{'|'.join(CATEGORIES)})\)")
    return re.compile(re.escape(placeholder))


def _numbered_fields(waiting: dict[int, Constraint], codes: Sequence[Found]) -> dict[int, str]:
    """A translator may number all the fields to reorder them: `%2$d … %1$s` for `%s … %d`."""
    fields = [(i, each.targets[0]) for i, each in waiting.items() if each.kind == "positional"]
    numbered = {
        index: f"%{at + 1}${field[1:]}" if field[0] == "%" else f"{{{at}{field[1:]}"
        for at, (index, field) in enumerate(fields)
    }
    return numbered if {code.form for code in codes}.issuperset(numbered.values()) else {}
