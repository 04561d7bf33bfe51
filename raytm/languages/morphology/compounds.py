"""Compounds that are written as one word, and verbs whose particle stands apart.

A stretch of a word is a part if what stands before it and after it are words. So the part itself
may be a term that no dictionary has, and `Apparat` has no part `Rat`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import ClassVar

from raytm.languages.morphology.base import Morphology, Part

_SHORTEST = 3
_LONGEST_CLAUSE = 40


class Compounding(Morphology):
    compounds = True
    links: ClassVar[tuple[str, ...]] = ()
    """What a word may gain before the next: Arbeit-s-blatt."""
    dropped: ClassVar[tuple[str, ...]] = ()
    """What it may lose there: Farb(e)-palette."""
    prefixes: ClassVar[frozenset[str]] = frozenset()
    suffixes: ClassVar[frozenset[str]] = frozenset()
    """Prefixes and suffixes that make another word, and that the dictionary takes for words."""
    conjunctions: ClassVar[frozenset[str]] = frozenset()

    def stems(self, modifier: str) -> Iterator[str]:
        """The words that could be written so before another part."""
        yield modifier
        yield from (modifier.removesuffix(link) for link in self.links if modifier.endswith(link))
        yield from (modifier + ending for ending in self.dropped)

    def parts(self, word: str, *, hyphenated: bool = False) -> Iterator[Part]:
        size = len(word)
        if size > 64:
            return
        cuts = range(_SHORTEST, size - _SHORTEST + 1)
        starts = [0, *(at for at in cuts if self._modifies(self.fold(word[:at])))]
        ends = [*(at for at in cuts if self._heads(self.fold(word[at:]))), size]
        for start in starts:
            for end in ends:
                part, modifier = self.fold(word[start:end]), end < size or hyphenated
                # Three letters are often in a word by chance, and so are their neighbours.
                chance = len(part) == _SHORTEST and _SHORTEST in (start, size - end)
                affix = part in (self.suffixes if start else self.prefixes)
                if len(part) < _SHORTEST or chance or affix:
                    continue
                if start or modifier:
                    stems = self.stems(part) if modifier else ()
                    yield Part(start, end, (*self.readings(part), *stems))

    def head_of(self, word: str) -> int | None:
        """Where the longest known word starts that ends this one."""
        cuts = 0, *range(_SHORTEST, len(word) - _SHORTEST)
        return next((at for at in cuts if self.lemmas(word[at:])), None)

    def _is_word(self, text: str) -> bool:
        return text not in self.suffixes and bool(self.lemmas(text))

    @lru_cache(200_000)  # noqa: B019 (there is one instance for each language)
    def _modifies(self, text: str) -> bool:
        if text in self.prefixes or text in self.particles:
            return False
        return any(
            len(stem) >= _SHORTEST and self._is_word(stem) for stem in self.stems(text)
        ) or any(
            self._modifies(text[:at]) and self._modifies(text[at:])
            for at in range(4, len(text) - 3)
        )

    @lru_cache(200_000)  # noqa: B019
    def _heads(self, text: str) -> bool:
        return self._is_word(text) or any(
            self._heads(text[at:]) and self._modifies(text[:at]) for at in range(4, len(text) - 3)
        )

    def separated(self, text: str, tokens: Sequence[str]) -> Iterator[tuple[int, str]]:
        if not self.particles or self._spaced_particles.isdisjoint(tokens):
            return
        for at, token in enumerate(tokens):
            following = tokens[at + 1].strip() if at + 1 < len(tokens) else "."
            ends_clause = following in self.conjunctions or following in ".,;:!?()–—"
            if ends_clause and token in self._spaced_particles:
                for verb in range(at - 1, max(-1, at - _LONGEST_CLAUSE), -1):
                    word = tokens[verb].strip()
                    if word in ("!", "?", ";") or _ends_sentence(tokens, verb):
                        break
                    if word.isalpha():
                        yield verb, token.strip() + word

    @cached_property
    def _spaced_particles(self) -> set[str]:
        return {f" {particle}" for particle in self.particles}


def _ends_sentence(tokens: Sequence[str], at: int) -> bool:
    # A single letter before it is an abbreviation: z. B.
    after_word = tokens[at] == "." and len(tokens[at - 1].strip()) > 1
    return after_word and re.match(r"\s+[^\Wa-z\d]", tokens[at + 1]) is not None
