"""The percent sign in a format string, where only %% writes one."""

import re

from raytm.segments.markup import read_markup
from raytm.segments.results import Flag
from raytm.segments.segment import Code, Segment, blanked

BARE_PERCENT = Flag("placeholder", "has a bare %, which printf reads as a field. Write it as %%")
_FIELD = re.compile(r"%(?!n)(?:\d+\$|\(.+\))?(?:[-+#',.*\d]*[hlqzjt]*[a-zA-Z@]|#@\w+@|arg)|%%")


def has_printf_fields(segment: Segment) -> bool:
    return any(_FIELD.fullmatch(code.original) for code in segment.codes)


def bare_percents(segment: Segment) -> list[int]:
    """The offset of each percent sign that is part of no field and no %%."""
    if "%" not in segment.text:
        return []
    rest = blanked(segment.text, ((code.start, code.end) for code in segment.codes))
    # A field that is part of a term has no code of its own.
    rest = blanked(rest, (span for _, span in read_markup(rest).code_spans()))
    return [at for at, character in enumerate(rest) if character == "%"]


def with_percents_escaped(segment: Segment) -> Segment:
    escapes = (Code("escape", at, at + 1, "%%") for at in bare_percents(segment))
    # The sort is stable, so codes in one place keep their nesting.
    codes = sorted((*segment.codes, *escapes), key=lambda code: (code.start, code.end))
    return Segment(segment.text, tuple(codes))
