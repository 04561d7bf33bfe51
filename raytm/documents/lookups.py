"""What a memory has for each sentence of a source, found with no engine."""

from typing import NamedTuple

from raytm.checks.branches import paired_wordings
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.memory.keys import line_key
from raytm.segments.selections import read_selections
from raytm.translation.recall import Recall


class Lookup(NamedTuple):
    sentence: str
    is_exact: bool
    """Whether the memory has this very sentence, or the whole of its paragraph."""


def look_up(key: str, markup: str, recall: Recall) -> list[Lookup]:
    """The sentences of a source, given as the memory's key and with its markup."""

    def is_stored(key: str, markup: str) -> bool:
        return bool(recall.memory.rivals(key, markup, recall.languages).ranked(recall.occurrence))

    is_whole = is_stored(key, markup)
    return [
        Lookup(each, is_whole or (each != key and is_stored(each, each)))
        for each in sentences_in(key, recall.languages[0])
    ]


def sentences_in(key: str, language: Language) -> list[str]:
    """Those with letters. An ICU message has the sentences of each of its branches."""
    wordings = [key]
    if read_selections(key):
        wordings = [line_key(each.text) for _, each in paired_wordings(key, key, language)]
    sentences = (text[slice(*span)] for text in wordings for span in find_sentences(text, language))
    return [each for each in sentences if any(map(str.isalpha, each))]
