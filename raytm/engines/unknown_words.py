"""Stand-ins for what a model cannot read: a number for a count, and a name for the unspellable."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice, product

import regex

from raytm.checks.source import Constraint
from raytm.engines.engine import Strategy
from raytm.engines.lost_letters import missing_letters
from raytm.engines.request import Request
from raytm.glossary.entries import Entry
from raytm.model.subwords import Subwords
from raytm.model.vocabulary import Vocabulary
from raytm.segments.results import Flag
from raytm.segments.segment import blanked

# Capitals that form no word, which models copy as they would an acronym.
_NAMES = ["".join(letters) for letters in product("XQZKBDPT", "BDFGHJMNPRSTVW", "XQZKBDFG")]
_ALONE = r"(?<!\d)(?<!\d[.,]){}(?![.,]?\d|\s\d\d\d\b)"
"""The pattern of a number that is no part of a longer one."""
_NUMBER = re.compile(_ALONE.format("[0-9]+"))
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


def _any_of(words: Iterable[str]) -> re.Pattern[str]:
    longest_first = sorted(set(words), key=len, reverse=True)
    return re.compile(
        "|".join(_ALONE.format(w) if w.isdecimal() else re.escape(w) for w in longest_first)
    )


class UnknownWordMask:
    """A segment as the model is shown it."""

    def __init__(self, segment: Request, vocabulary: Vocabulary, strategy: Strategy) -> None:
        self._strategy = strategy
        self.segment = segment
        """It has the same constraints, in the same order."""
        self.meanings: dict[str, str] = {}
        self._vocabulary, self._loose = vocabulary, list[str]()
        self._ordered: list[str] = []
        """The numbers that stand for fields which are filled in by their order."""
        if vocabulary.target.pretrained or any(each.numbers for each in segment.constraints):
            taken = segment.text + " ".join(t for each in segment.constraints for t in each.targets)
            names = _NAMES if vocabulary.target.pretrained else ()
            self._names = (n for n in names if n not in taken and vocabulary.target.can_spell(n))
            free = blanked(segment.text, ((each.start, each.end) for each in segment.constraints))
            terms = (each for each in segment.constraints if each.kind == "term")
            held = (
                t for each in terms for t in (segment.text[each.start : each.end], *each.targets)
            )
            self._in_text, self._in_terms = (
                {*_NUMBER.findall(free)},
                {*_NUMBER.findall(" ".join(held))},
            )
            self.segment = self._hide(segment)

    def _name(self, meaning: str) -> str | None:
        if name := next(self._names, None):
            self.meanings[name] = meaning
        return name

    def _number(self, count: Constraint) -> str | None:
        """A number of the count's plural form that nothing else in the text is shown as."""
        if not count.numbers:
            return None
        # Few forms have a second number as good as 1 is, so the text's own 1 gives way, as 01.
        best, taken = str(count.numbers[0]), {*self._in_text, *self._in_terms, *self.meanings}
        if (
            len(best) == 1
            and f"0{best}" not in taken
            and best not in {*self._in_terms, *self.meanings}
        ):
            taken.discard(best)
        free = (each for each in (*map(str, count.numbers), f"0{best}") if each not in taken)
        spelt = [*islice(filter(self._vocabulary.target.can_spell, free), 2)]
        if not spelt:
            return None
        # A model that has lost the first, perhaps by spelling it out, gets another.
        number = spelt[-1] if count.shown == "name" else spelt[0]
        self.meanings[number] = count.targets[0]
        if number in self._in_text:
            self.meanings[f"0{number}"] = number
        self._ordered += [number] * (count.kind == "positional")
        return number

    def _hide_words(self, text: str) -> str:
        text = _NUMBER.sub(lambda found: "0" * (found[0] in self.meanings) + found[0], text)
        return _WORD_OR_SIGN.sub(self._hide_word, text)

    def _hide_word(self, word: regex.Match) -> str:
        fragile = any(_is_fragile(character, self._vocabulary.source) for character in word[0])
        if not (fragile and (name := self._name(word[0]))):
            return word[0]
        self._loose.append(word[0])
        return name

    def _needs_name(self, constraint: Constraint) -> bool:
        if not (constraint.targets and self._vocabulary.target.pretrained):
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

    def _hide(self, segment: Request) -> Request:
        text, done, constraints = "", 0, []
        numbers = [*map(self._number, segment.constraints)]
        for each, name in zip(segment.constraints, numbers, strict=True):
            text += self._hide_words(segment.text[done : each.start])
            done = each.end
            written, after = segment.text[each.start : done], ""
            apart = not name and each.kind != "term" and each.start < each.end
            if name or (self._needs_name(each) and (name := self._name(each.spellings[0]))):
                # {width}px must not become one word.
                text += " " * (apart and text[-1:].isalnum())
                written, after = (
                    written and name,
                    " " * (apart and segment.text[done:][:1].isalnum()),
                )
                entry = Entry(name, (name,), each.entry.forbidden)
                each = replace(each, entry=entry, targets=(name,), plural=None)
            elif each.kind == "term" and each.shown == "source" and not self._strategy.tags:
                written = _WORD_OR_SIGN.sub(self._hide_word, written)
            constraints.append(each.at(len(text), len(text) + len(written)))
            text += written + after
        text += self._hide_words(segment.text[done:])
        prefix = self.apply(segment.prefix)
        examples = tuple((self.apply(old), self.apply(its)) for old, its in segment.examples)
        return Request(
            text, (), tuple(constraints), banned=segment.banned, prefix=prefix, examples=examples
        )

    def apply(self, text: str) -> str:
        """A translation as the model would have written it."""
        names: dict[str, list[str]] = {}
        for name, meaning in self.meanings.items():
            names.setdefault(meaning, []).append(name)

        def name_of(found: re.Match[str]) -> str:
            return names[found[0]].pop(0) if names[found[0]] else found[0]

        return _any_of(names).sub(name_of, text) if names else text

    def remove(self, text: str) -> str:
        if not self.meanings:
            return text
        # The 1 of a field such as %1$s stands for nothing.
        fields = (each.targets[0] for each in self.segment.constraints if each.kind != "term")
        waiting = deque(self._ordered)

        def meaning(found: re.Match[str]) -> str:
            # Two %d that changed places would look right, so the one that comes early is lost.
            if found[0] in waiting:
                if found[0] != waiting[0] and waiting[0] in text[found.end() :]:
                    return found[0]
                waiting.remove(found[0])
            return self.meanings.get(found[0], found[0])

        return _any_of([*fields, *self.meanings]).sub(meaning, text)

    def losses(self, text: str) -> Iterator[Flag]:
        """The hidden words that the text lacks. Terms and placeholders have their own check."""
        for word in dict.fromkeys(self._loose):
            if text.count(word) < self._loose.count(word):
                yield Flag("placeholder", f"lost {word}, which the model cannot spell")
