"""Delivering what a pretrained vocabulary cannot spell: a name travels in its place."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

import regex

from raytm.checking.results import Flag
from raytm.checking.segments import Segment
from raytm.glossary.entries import Entry
from raytm.model.subwords import Subwords
from raytm.model.vocabulary import Vocabulary

# Capitals that form no word, which models copy as they would an acronym.
_NAMES = ["".join(letters) for letters in product("XQZKBDPT", "BDFGHJMNPRSTVW", "XQZKBDFG")]
_WORD_OR_SIGN = regex.compile(
    r"[<>≤≥]\s?\d+(?:[.,]\d+)*|[\p{Latin}\p{Greek}\p{Cyrillic}\p{N}µ]+|\S"
)


@lru_cache(10_000)
def _is_fragile(character: str, subwords: Subwords) -> bool:
    """Whether the model would not see it, or would see 106 for 10⁶."""
    if unicodedata.category(character) == "No":
        return not subwords.can_spell(character)
    return subwords.controls.unknown in subwords.encode(character)


class UnknownWordMask:
    """A segment as the model is shown it. Terms are hidden only if they are to be obeyed."""

    def __init__(self, segment: Segment, vocabulary: Vocabulary, obeying: bool) -> None:
        self.segment = segment
        """It has the same constraints, in the same order."""
        self.meanings: dict[str, str] = {}
        self._vocabulary, self._loose = vocabulary, list[str]()
        if vocabulary.target.pretrained:
            taken = segment.text + " ".join(t for each in segment.constraints for t in each.targets)
            self._names = (n for n in _NAMES if n not in taken and vocabulary.target.can_spell(n))
            self.segment = self._hide(segment, obeying)

    def _name(self, meaning: str) -> str | None:
        if name := next(self._names, None):
            self.meanings[name] = meaning
        return name

    def _hide_word(self, word: regex.Match) -> str:
        fragile = any(_is_fragile(character, self._vocabulary.source) for character in word[0])
        if not (fragile and (name := self._name(word[0]))):
            return word[0]
        self._loose.append(word[0])
        return name

    def _hide(self, segment: Segment, obeying: bool) -> Segment:
        text, done, constraints = "", 0, []
        for each in segment.constraints:
            text += _WORD_OR_SIGN.sub(self._hide_word, segment.text[done : each.start])
            done, apart = each.end, each.kind != "term"
            wanted = each.spellings[0] if each.targets and (obeying or apart) else None
            if (
                wanted
                and not self._vocabulary.target.can_spell(wanted)
                and (name := self._name(wanted))
            ):
                # <b>Save must not become one word. A placeholder gets its spaces back afterwards.
                text += " " * (apart and text[-1:].isalnum())
                shown = replace(each, entry=Entry(name, (name,)), targets=(name,), plural=None)
                constraints.append(replace(shown, start=len(text), end=len(text) + len(name)))
                text += name + " " * (apart and segment.text[done : done + 1].isalnum())
            else:
                constraints.append(each.moved(len(text) - each.start))
                text += segment.text[each.start : done]
        text += _WORD_OR_SIGN.sub(self._hide_word, segment.text[done:])
        return Segment(segment.start, text, constraints)

    def remove(self, text: str) -> str:
        if not self.meanings:
            return text
        return re.sub("|".join(self.meanings), lambda name: self.meanings[name[0]], text)

    def losses(self, text: str) -> Iterator[Flag]:
        """The hidden words that the text lacks. Terms and placeholders have their own check."""
        for word in dict.fromkeys(self._loose):
            if text.count(word) < self._loose.count(word):
                yield Flag("placeholder", f"lost {word}, which the model cannot spell")
