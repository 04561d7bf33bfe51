"""Which of the server's languages a text is in."""

from collections.abc import Iterable
from functools import cache

import langcodes
import regex

from raytm.languages.language import Language
from raytm.languages.morphology.dictionary import dictionary_of

_SAMPLE_CHARACTERS = 2000
_TAG, _WORD = regex.compile(r"<[^<>]*+>"), regex.compile(r"[\p{L}\p{M}]++")
_SCRIPTS = {"Hans": ["Han"], "Hant": ["Han"], "Jpan": ["Han", "Hira", "Kana"], "Kore": ["Hang"]}
_KANA = regex.compile(r"[\p{Hira}\p{Kana}]")


def rank_languages(text: str, tags: Iterable[str]) -> list[tuple[str, float]]:
    """Each language with a score from 0 to 1, best first. A tie keeps the order given."""
    words = _WORD.findall(_TAG.sub(" ", text)[:_SAMPLE_CHARACTERS])
    scores = {tag: _score(words, Language.of(tag)) if words else 0.0 for tag in tags}
    return sorted(scores.items(), key=lambda scored: -scored[1])


def is_clearly_in(text: str, tag: str, rather_than: str) -> bool:
    scores = dict(rank_languages(text, [tag, rather_than]))
    return scores[tag] >= 0.8 and scores[tag] > 2 * scores[rather_than]


def _score(words: list[str], language: Language) -> float:
    letters = "".join(words)
    script = len(_letters_of(language.tag).findall(letters)) / len(letters)
    if language.code == "ja":
        return script if _KANA.search(letters) else script / 4
    dictionary = dictionary_of(language.code) if script and language.spaced else {}
    if not dictionary:
        # It beats a language that knows less than half of the words.
        return script / 2
    return sum(word in dictionary or word.lower() in dictionary for word in words) / len(words)


@cache
def _letters_of(tag: str) -> regex.Pattern[str]:
    script = langcodes.get(tag).maximize().script or "Latn"
    return regex.compile("|".join(rf"\p{{{name}}}" for name in _SCRIPTS.get(script, [script])))
