"""What kind of text a line is: a paragraph, a format string, a plural form or an ICU message."""

from dataclasses import replace

from raytm.segments.markup import read_markup
from raytm.segments.message import Message
from raytm.segments.printf import bare_percents, has_printf_fields
from raytm.segments.segment import Segment
from raytm.segments.selections import read_selections
from raytm.translation.counts import Counts
from raytm.translation.messages import BranchingMessage
from raytm.translation.paragraphs import Context, Paragraph

Reading = Paragraph | BranchingMessage
"""It gives the sentences to translate, and assembles their translations."""


def read_line(given: str | Segment, context: Context) -> Reading:
    if isinstance(given, Segment) and not isinstance(given, Message):
        return Paragraph(given, context)
    message = Message(given) if isinstance(given, str) else given
    counts = Counts(form=message.numbers, labels=dict(message.labels))
    context = replace(context, counts=counts, printf=_is_format_string(message))
    if read_selections(message.text):
        return BranchingMessage(message.text, context)
    return Paragraph(message.text, context)


def _is_format_string(message: Message) -> bool:
    """A percent sign that the source leaves bare may start a field of another kind, as %H does."""
    written = " ".join([message.text, *(label for _, label in message.labels)])
    if "%" not in written:
        return bool(message.printf)
    segment = read_markup(written)
    is_format = has_printf_fields(segment) if message.printf is None else message.printf
    is_format = is_format or any(code.original == "%%" for code in segment.codes)
    return is_format and not bare_percents(segment)
