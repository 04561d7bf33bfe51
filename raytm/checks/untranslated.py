"""Checking that a translation is not its source again, in whole or in part."""

import re
from collections.abc import Iterator
from itertools import groupby

from raytm.languages.cues import cue_pattern
from raytm.languages.frequencies import frequencies_of
from raytm.languages.language import Language
from raytm.languages.lengths import WIDE
from raytm.languages.words import WORD
from raytm.segments.results import Flag

TERM = "[term]"
"""What stands for a term in both texts, so that it neither ends a copied run nor shortens it."""
_PROSE_WORD = re.compile(r"[¿¡(]?([^\W\d_]+(?:['’-][^\W\d_]+)*)[.,;:!?…)。、，！？]*")
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”|«[^«»]*»|„[^„“]*“|「[^「」]*」')
_BRACKETED = re.compile(r"[(（][^()（）]*[)）]")
_NAME_PARTS = {"van", "von", "der", "den", "de", "da", "di", "du", "del", "la", "et", "al", "bin"}
_STOPS = ".,;:!?…()。、，；：！？（）"
_FOREIGN = 10
"""A word is plainly not the target's if it is this many times as common in the source's."""
_RUN, _UNSURE_RUN, _SHOWN_WORDS = 3, 5, 12


def _differ(languages: tuple[Language, Language]) -> bool:
    """Whether they are known to be two languages."""
    ours, theirs = languages
    return ours.code != theirs.code and "und" not in (ours.code, theirs.code)


def is_copy(source: str, text: str) -> bool:
    """Whether they differ in no more than capitals, spaces and punctuation."""
    one, other = WORD.search(source), WORD.search(text)
    if not one or not other or one[0].lower() != other[0].lower():
        return False
    # Hyphens alone make German of an English phrase.
    if text.count("-") > source.count("-"):
        return False
    return WORD.findall(source.lower()) == WORD.findall(text.lower())


def copy_flags(source: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    """The flag for a copy of this source, unless the source needs no translation."""
    if _differ(languages) and (tokens := source.split()) and _is_prose(tokens, languages):
        yield Flag("untranslated", "the translation is a copy of the source")


def _is_prose(tokens: list[str], languages: tuple[Language, Language]) -> bool:
    """Whether these are ordinary words of the source's language, and not names or code."""
    words = [match[1] for match in map(_PROSE_WORD.fullmatch, tokens) if match]
    if not languages[0].spaced:
        letters = WORD.findall("".join(tokens))
        linking_letters = map(cue_pattern("function_words", languages[0]).fullmatch, letters)
        return len(letters) >= 6 and any(linking_letters)
    linking = [word for word in words if _is_linking(word.lower(), languages)]
    ordinary = [word for word in words if word == word.lower() and word not in linking]
    if len(linking) >= 2 and len(ordinary) >= 2:
        return True
    if len(words) * 2 <= sum(map(bool, map(WORD.search, tokens))):
        return False
    if all(map(str.isupper, words)):
        return len(linking) >= 2 or (bool(linking) and tokens[-1][-1] in ".!?")
    is_sentence = tokens[-1][-1] in ".!?" and tokens[0][0].isupper()
    ordinary = [word for word in ordinary if word not in _NAME_PARTS]
    return len(ordinary) >= (1 if linking or is_sentence else 2)


def leftover_flags(source: str, text: str, languages: tuple[Language, Language]) -> Iterator[Flag]:
    """The flags for ordinary words of the source that a translation still has."""
    if not _differ(languages):
        return
    if source.replace(TERM, "").isupper():
        source, text = source.lower(), text.lower()
    if not languages[1].spaced:
        text = WIDE.sub(" | ", text)
    tokens = text.split()
    alike = set(source.split()).intersection(tokens)
    if sum(map(str.islower, alike)) < 2 and len(alike) * 3 < len(tokens):
        return
    # A quotation may stay, and a translator may give the original in brackets.
    ours = _words(_QUOTED.sub(" ", source))
    text = _QUOTED.sub(" | ", text)
    if len(_BRACKETED.findall(text)) > len(_BRACKETED.findall(source)):
        text = _BRACKETED.sub(" | ", text)
    theirs = _words(text)
    shared = set(ours).intersection(theirs)
    # A capital makes a name of any word but the first.
    first = ours[0] if ours and ours[:1] == theirs[:1] and ours[0][1:].islower() else ""
    ordinary = {w for w in shared if (w.islower() or w == first) and _PROSE_WORD.fullmatch(w)}
    kept = [word for word in theirs if word in shared]
    if len(kept) * 3 >= len(theirs) * 2:
        runs, least = [kept], 1 if len(kept) == len(theirs) else 2
    else:
        runs, least = [[*run] for is_in, run in groupby(theirs, shared.__contains__) if is_in], _RUN
    for run in runs:
        words = [word.lower() for word in run if word in ordinary]
        if len(words) + (TERM in run) >= least and _is_foreign(words, languages):
            shown = " ".join(run[:_SHOWN_WORDS]) + "…" * (len(run) > _SHOWN_WORDS)
            yield Flag("untranslated", f"left untranslated: {shown}")


def _words(text: str) -> list[str]:
    return [word for token in text.split() if (word := token.strip(_STOPS))]


def _is_linking(word: str, languages: tuple[Language, Language]) -> bool:
    """Whether it is a function word of the source's language alone."""
    ours, theirs = (cue_pattern("function_words", language) for language in languages)
    return bool(ours.fullmatch(word) and not theirs.fullmatch(word))


def _is_foreign(words: list[str], languages: tuple[Language, Language]) -> bool:
    """Whether these words are plainly of the source's language, and not of the target's."""
    linking = [word for word in words if _is_linking(word, languages)]
    ours, theirs = (frequencies_of(language.code) for language in languages)
    if not (ours and theirs):
        # The target may be a close relative, which shares a word here and there.
        return len(words) >= _UNSURE_RUN and len(linking) >= 2
    keys = (word.casefold().replace("’", "'") for word in words if len(word) > 1)
    foreign = {key for key in keys if ours.get(key, 0) > _FOREIGN * theirs.get(key, 0)}
    return len(foreign) >= 2 or not foreign.isdisjoint(linking)
