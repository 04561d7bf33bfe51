"""The part of a list's item that is translated, and in which terms count."""

from collections.abc import Sequence

from raytm.glossary.entries import Match
from raytm.languages.language import Language
from raytm.languages.list_markers import skip_markers
from raytm.segments.segment import Span


def without_markers(
    text: str, sentences: Sequence[Span], matches: Sequence[Match], language: Language
) -> tuple[list[Span], list[Match]]:
    """Each sentence after its list marker, and the matches that are in no marker.

    The `IV` of `IV. Results` is no term. What starts a longer term, though, is no marker.
    """
    inside = {at for match in matches for at in range(match.start + 1, match.end)}
    items, marked = [], set[int]()
    for start, end in sentences:
        first = skip_markers(text, start, end, language)
        first = start if first in inside else first
        items.append((first, end))
        marked.update(range(start, first))
    return items, [match for match in matches if match.start not in marked]
