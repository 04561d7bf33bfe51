"""Putting back the letters that a pretrained vocabulary lacks, as T5's lacks Ä and ï.

Such a model writes its unknown id where the letter belongs, and a dictionary knows the rest.
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from raytm.languages.morphology.dictionary import dictionary_of
from raytm.model.subwords import UNKNOWN_MARK, Subwords

_LETTERS = "äöüßàâçéèêëîïôùûÿœæáíóúñãõìòåøăąćčďęěğıłńňőřśšşșťțůűźżž"
_DAMAGED = re.compile(rf"[^\W\d_]*(?:{UNKNOWN_MARK}[^\W\d_]*)+")
_SHORTEST_START = 5


@lru_cache(16)
def missing_letters(subwords: Subwords) -> str:
    letters = _LETTERS + _LETTERS.replace("ß", "").upper()
    return "".join(each for each in letters if subwords.controls.unknown in subwords.encode(each))


def restore_letters(text: str, subwords: Subwords, hints: Sequence[str]) -> str:
    """The text, with a mark left wherever no word is known. `hints` are likely words."""
    if UNKNOWN_MARK not in text:
        return text
    hinted = {word.lower() for hint in hints for word in re.findall(r"\w+", hint)}
    known = dictionary_of(subwords.language.code)

    def is_known(word: str) -> bool:
        small = word.lower()
        return small in hinted or any(w in known for w in (word, small, small.replace("œ", "oe")))

    def restore(word: re.Match[str]) -> str:
        before, _, after = word[0].partition(UNKNOWN_MARK)
        if UNKNOWN_MARK in after or not before + after:
            return word[0]
        letters = [c for c in missing_letters(subwords) if c.islower() or not before.islower()]
        # A compound, or an inflection of a hint, is known only by its start.
        for size in range(len(after), min(len(after), _SHORTEST_START - 1) - 1, -1):
            for letter in letters:
                if is_known(before + letter + after[:size]):
                    return before + letter + after
        # After a vowel, French has hardly another letter that a vocabulary would lack.
        if subwords.language.code == "fr" and before.endswith(tuple("aeou")) and "ï" in letters:
            return f"{before}ï{after}"
        return word[0]

    return _DAMAGED.sub(restore, text)


def damaged_words(text: str) -> list[str]:
    words = (word for word in _DAMAGED.findall(text) if word.strip(UNKNOWN_MARK))
    return [word.replace(UNKNOWN_MARK, "?") for word in words]
