"""The sentences of a stored paragraph, each with its translation, where that is safe to say."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from unicodedata import normalize

from raytm.checks.text_flags import text_flags
from raytm.formats.inline import TAG
from raytm.languages.language import Language
from raytm.languages.lengths import width
from raytm.languages.sentences import find_sentences
from raytm.memory.keys import line_key
from raytm.memory.units import StoredUnit
from raytm.segments.markup import read_markup

_MOST_SKEW, _SLACK = 1.5, 12
"""How many times as long as expected a sentence's translation may be, give or take some letters."""
_MISPAIRED = {"number", "quantity", "negation", "omission", "addition", "empty"}


def sentences_of(paragraph: StoredUnit, languages: tuple[Language, Language]) -> list[StoredUnit]:
    """None at all, unless each sentence of the target fits the one at its place in the source."""
    sources, targets = map(_cut, (paragraph.source, paragraph.target), languages)
    if not (2 <= len(sources) == len(targets) and _are_parallel(sources, targets, languages)):
        return []
    tagged: Sequence[tuple[str, str] | None] = [None] * len(sources)
    if paragraph.tagged:
        ours, theirs = map(_cut, paragraph.tagged, languages)
        tagged = (
            [*zip(ours, theirs, strict=True)]
            if len(ours) == len(theirs) == len(sources)
            else tagged
        )
    place = paragraph.occurrence
    keys = [place.before, *map(line_key, sources), place.after]
    return [
        replace(
            paragraph,
            source=sources[at],
            target=targets[at],
            occurrence=replace(place, before=keys[at], after=keys[at + 2]),
            tagged=tagged[at],
            other_sources=(),
            is_part=True,
        )
        for at in range(len(sources))
    ]


def _cut(markup: str, language: Language) -> list[str]:
    """Each sentence with the codes that touch it."""
    segment, cuts = read_markup(markup), [0]
    for (_, end), (start, _) in pairwise(find_sentences(segment.text, language)):
        # Without a space between two sentences, the codes there go with the first.
        cuts.append(segment.markup_span(min(end, start), start + 1)[0])
    return [markup[start:end].strip() for start, end in pairwise([*cuts, len(markup)])]


def _are_parallel(
    sources: list[str], targets: list[str], languages: tuple[Language, Language]
) -> bool:
    """A translator may join two sentences and split a third, or change their order."""
    ratio = sum(map(width, targets)) / sum(map(width, sources))
    for source, target in zip(map(read_markup, sources), map(read_markup, targets), strict=True):
        shorter, longer = sorted((width(source.text) * ratio, width(target.text)))
        ours, theirs = (
            sorted(TAG.sub("", code) for code in s.written_codes()) for s in (source, target)
        )
        if longer > shorter * _MOST_SKEW + _SLACK or ours != theirs:
            return False
        if _asks(source.text) != _asks(target.text):
            return False
        flags = text_flags(source.text, target.text, [], languages)
        if any(flag.kind in _MISPAIRED for flag in flags):
            return False
    return True


def _asks(sentence: str) -> bool:
    # Greek ends a question with a semicolon.
    return any(sign in normalize("NFKC", sentence[-3:]) for sign in "?؟;")
