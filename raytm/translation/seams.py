"""A model writes a clause as it would a sentence, with a capital and a full stop of its own."""

import re

from raytm.checks.source import Source
from raytm.languages.capitals import CAPITALISES_NOUNS
from raytm.languages.language import Language
from raytm.languages.morphology.dictionary import dictionary_of
from raytm.languages.words import WORD

_CLOSING_MARK = re.compile(r"\s?[.,;:，、；：。]$")
_WIDE_MARKS = str.maketrans(",;:", "，；：")
_NARROW_MARKS = str.maketrans("，、；：", ",,;:")


def fit_seams(text: str, source: Source, language: Language) -> str:
    """The translation of a part of a sentence, starting and ending as that part does."""
    if source.is_continuation and source.text[0].islower() and (word := WORD.match(text)):
        small = word[0].lower()
        is_noun = language.code in CAPITALISES_NOUNS and (
            small not in dictionary_of(language.code) or word[0] in ("Sie", "Ihr", "Ihre", "Ihnen")
        )
        if word[0].istitle() and not is_noun and word[0] != "I" and word[0] not in source.text:
            text = small + text[word.end() :]
    if source.is_continued and text:
        ours, theirs = _CLOSING_MARK.search(source.text), _CLOSING_MARK.search(text)
        mark = (
            ours[0].strip().translate(_NARROW_MARKS if language.spaced else _WIDE_MARKS)
            if ours
            else ""
        )
        if not theirs:
            return text + mark
        if theirs[0].strip() in ".。" and mark not in (".", "。"):
            return text[: theirs.start()] + mark
    return text
