"""Delivering what a pretrained vocabulary cannot spell: a name travels in its place."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product

import regex

from raytm.checks.source import Constraint, Source
from raytm.engines.engine import Strategy
from raytm.engines.lost_letters import missing_letters
from raytm.glossary.entries import Entry
from raytm.model.subwords import Subwords
from raytm.model.vocabulary import Vocabulary
from raytm.segments.results import Flag

# Capitals that form no word, which models copy as they would an acronym.
_NAMES = ["".join(letters) for letters in product("XQZKBDPT", "BDFGHJMNPRSTVW", "XQZKBDFG")]
# A count goes before its noun, where a name would go after it.
_NUMBERS = [str(number) for number in range(23, 100) if number % 10 > 1]
_COUNT = regex.compile(r"(?i)^[0-9]|^%.*[diuf]$|\b(?:n|num|number|count|total)(?:\b|_)")
_LETTERS = regex.compile(r"\p{L}{2}")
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
    """A segment as the model is shown it."""

    def __init__(self, segment: Source, vocabulary: Vocabulary, strategy: Strategy) -> None:
        self._strategy = strategy
        self.segment = segment
        """It has the same constraints, in the same order."""
        self.meanings: dict[str, str] = {}
        self._vocabulary, self._loose = vocabulary, list[str]()
        if vocabulary.target.pretrained:
            taken = segment.text + " ".join(t for each in segment.constraints for t in each.targets)
            self._names, self._numbers = (
                (name for name in names if name not in taken and vocabulary.target.can_spell(name))
                for names in (_NAMES, _NUMBERS)
            )
            self.segment = self._hide(segment)

    def _name(self, meaning: str, is_count: bool = False) -> str | None:
        if name := (is_count and next(self._numbers, None)) or next(self._names, None):
            self.meanings[name] = meaning
        return name

    def _hide_word(self, word: regex.Match) -> str:
        fragile = any(_is_fragile(character, self._vocabulary.source) for character in word[0])
        if not (fragile and (name := self._name(word[0]))):
            return word[0]
        self._loose.append(word[0])
        return name

    def _needs_name(self, constraint: Constraint) -> bool:
        if not constraint.targets:
            return False
        if constraint.shown == "name":
            return True
        wanted, subwords = constraint.spellings[0], self._vocabulary.target
        if constraint.kind != "term":
            # The model would translate the words of a path or a command.
            return bool(_LETTERS.search(wanted)) or not subwords.can_spell(wanted)
        if self._strategy.force:
            return not subwords.can_spell(wanted)
        told = self._strategy.tags or constraint.shown == "target"
        lost = dict.fromkeys(map(ord, missing_letters(subwords)), "a")
        return told and not subwords.can_spell(wanted.translate(lost))

    def _hide(self, segment: Source) -> Source:
        text, done, constraints = "", 0, []
        for each in segment.constraints:
            text += _WORD_OR_SIGN.sub(self._hide_word, segment.text[done : each.start])
            done, apart = each.end, each.kind != "term" and each.start < each.end
            written, after = segment.text[each.start : done], ""
            is_count = each.kind != "term" and bool(_COUNT.search(each.targets[0]))
            if self._needs_name(each) and (name := self._name(each.spellings[0], is_count)):
                # %dpx must not become one word.
                text += " " * (apart and text[-1:].isalnum())
                written, after = (
                    written and name,
                    " " * (apart and segment.text[done:][:1].isalnum()),
                )
                entry = Entry(name, (name,), each.entry.forbidden)
                each = replace(each, entry=entry, targets=(name,), plural=None, forms=())
            elif each.kind == "term" and each.shown == "source" and not self._strategy.tags:
                written = _WORD_OR_SIGN.sub(self._hide_word, written)
            constraints.append(each.at(len(text), len(text) + len(written)))
            text += written + after
        text += _WORD_OR_SIGN.sub(self._hide_word, segment.text[done:])
        prefix = self.apply(segment.prefix)
        return Source(text, (), tuple(constraints), banned=segment.banned, prefix=prefix)

    def apply(self, text: str) -> str:
        """A translation as the model would have written it."""
        for name, meaning in self.meanings.items():
            text = text.replace(meaning, name, 1)
        return text

    def remove(self, text: str) -> str:
        if not self.meanings:
            return text
        names = (rf"(?<!\d){name}(?!\d)" if name.isdigit() else name for name in self.meanings)
        return re.sub("|".join(names), lambda name: self.meanings[name[0]], text)

    def losses(self, text: str) -> Iterator[Flag]:
        """The hidden words that the text lacks. Terms and placeholders have their own check."""
        for word in dict.fromkeys(self._loose):
            if text.count(word) < self._loose.count(word):
                yield Flag("placeholder", f"lost {word}, which the model cannot spell")
