"""Checking that a translation is one: not a copy of its source, a loop, a part or an invention."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

from raytm.languages.cues import cue_pattern
from raytm.languages.language import Language
from raytm.languages.words import WORD
from raytm.segments.results import Flag

_PROSE_WORD = re.compile(r"[¿¡(]?([^\W\d_]+(?:['’-][^\W\d_]+)*)[.,;:!?…)。、，！？]*")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»|„[^„“]*“')
_WIDE = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
_NAME_PARTS = {"van", "von", "der", "den", "de", "da", "di", "du", "del", "la", "et", "al", "bin"}
_DOUBLED = re.compile(r"\b([^\W\d]++)\W++\1\b")
_COPIED_WORDS = 6


def untranslated_flags(
    source: str, text: str, languages: tuple[Language, Language]
) -> Iterator[Flag]:
    ours, theirs = languages
    if ours.code == theirs.code or "und" in (ours.code, theirs.code):
        return
    words, written = source.split(), text.split()
    if is_copy(source, text):
        if _is_prose(words, languages, whole=True):
            yield Flag("untranslated", "the translation is a copy of the source")
    elif len(set(words).intersection(written)) >= _COPIED_WORDS - 1:
        for run in _copied_runs(_QUOTED.sub(" ", source).split(), " ".join(written)):
            if _is_prose(run, languages, whole=False):
                yield Flag("untranslated", f"left untranslated: {' '.join(run)}")


def is_copy(source: str, text: str) -> bool:
    """Whether they differ in no more than capitals, spaces and punctuation."""
    one, other = WORD.search(source), WORD.search(text)
    if not one or not other or one[0].lower() != other[0].lower():
        return False
    # Hyphens alone make German of an English phrase.
    if text.count("-") > source.count("-"):
        return False
    return WORD.findall(source.lower()) == WORD.findall(text.lower())


def _copied_runs(words: list[str], text: str) -> Iterator[list[str]]:
    start = 0
    while start + _COPIED_WORDS <= len(words):
        end = start + _COPIED_WORDS - 1
        while end < len(words) and " ".join(words[end + 1 - _COPIED_WORDS : end + 1]) in text:
            end += 1
        if end - start >= _COPIED_WORDS:
            yield words[start:end]
            start = end
        else:
            start += 1


def _is_prose(tokens: list[str], languages: tuple[Language, Language], whole: bool) -> bool:
    """Whether these are ordinary words of the source's language, and not names or code."""
    ours, theirs = (cue_pattern("function_words", language) for language in languages)
    words = [match[1] for match in map(_PROSE_WORD.fullmatch, tokens) if match]
    if not languages[0].spaced:
        letters = WORD.findall("".join(tokens))
        return len(letters) >= 6 and any(map(ours.fullmatch, letters))
    linking = [w for w in words if ours.fullmatch(w.lower()) and not theirs.fullmatch(w.lower())]
    ordinary = [word for word in words if word == word.lower() and word not in linking]
    if len(linking) >= 2 and len(ordinary) >= 2:
        return whole or len(words) * 3 >= len(tokens) * 2
    if not whole or len(words) * 2 <= sum(map(bool, map(WORD.search, tokens))):
        return False
    if all(map(str.isupper, words)):
        return len(linking) >= 2 or (bool(linking) and tokens[-1][-1] in ".!?")
    is_sentence = tokens[-1][-1] in ".!?" and tokens[0][0].isupper()
    ordinary = [word for word in ordinary if word not in _NAME_PARTS]
    return len(ordinary) >= (1 if linking or is_sentence else 2)


def length_flags(source: str, text: str) -> Iterator[Flag]:
    # Given an acronym or a bare label, a model may write out what it guesses.
    if len(text) > 2 * len(source) and width(text) > 3 * width(source) + 15:
        yield Flag("addition", "the translation is over three times as long as its source")
    if len(text) * 2 < len(source) or not source.isascii():
        ours, theirs = width(source), width(text)
        if theirs < 0.5 * ours - 8:
            yield Flag("omission", f"the translation is {theirs / ours:.0%} as long as its source")


def width(text: str) -> float:
    """The length in letters of an alphabet, of which a Chinese character is worth three."""
    wide = 0 if text.isascii() else sum(map(len, _WIDE.findall(text)))
    return len(" ".join(text.split())) + 2 * wide


def repetition_flags(
    source: str, text: str, languages: tuple[Language, Language]
) -> Iterator[Flag]:
    repeat = _repeat(text, languages[1])
    if repeat and not _repeat(source.lower(), languages[0]) and not _DOUBLED.search(source.lower()):
        yield Flag("repetition", f"repeats {repeat}")


def _repeat(text: str, language: Language) -> str | None:
    """Words that follow themselves: one word three times, or a phrase twice."""
    words = (
        text.replace(".", "").replace(",", "").split() if language.spaced else WORD.findall(text)
    )
    if len(set(pairwise(words))) >= len(words) - 1:
        return None
    least = 2 if language.spaced else 4
    seen: dict[tuple[str, str], int] = {}
    for at, pair in enumerate(pairwise(words)):
        start, seen[pair] = seen.get(pair, -1), at
        if start < 0 or words[at - 1] not in words[2 * at - start - 1 : 2 * at - start]:
            continue
        phrase = words[start:at]
        repeated = phrase * math.ceil(least / len(phrase))
        # Numbers repeat, and so do the steps of a menu's path: Format - Styles - Styles.
        is_wording = sum(word[0].isalpha() for word in phrase) >= min(2, len(phrase))
        if is_wording and words[at : at + len(repeated)] == repeated:
            return (" " if language.spaced else "").join(phrase)
    return None
