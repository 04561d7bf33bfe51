"""A person's old translation and a model's new one, merged stretch by stretch."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from functools import cached_property

from raytm.languages.words import is_word_character
from raytm.segments.alignment import Words
from raytm.translation.near.differences import Stretch, keys_of, longest_runs

_PAIRS = "()", "[]", "（）"
_BRACKETS = {*"".join(_PAIRS)}


def _unpaired(text: str) -> list[int]:
    return [text.count(pair[0]) - text.count(pair[1]) for pair in _PAIRS]


@dataclass(frozen=True)
class Merged:
    tokens: Words
    origins: list[tuple[int, int | None]]
    """For each token, the number of its stretch, and its own in the person's text, if any."""


@dataclass(frozen=True)
class Merger:
    person: Words
    model: Words

    @cached_property
    def stretches(self) -> list[Stretch]:
        return longest_runs(self.person, self.model)

    def needed(self, stale: Container[int], wanted: Iterable[int]) -> set[int]:
        """The stretches with a stale token of the person's, or with a wanted one of the model's.

        A token is stale too where something should stand before it, and the end counts as one.
        """
        wanted = set(wanted)
        return {
            number
            for number, (is_same, old, new) in enumerate(self.stretches)
            if not is_same
            if any(at in stale for at in old or [old.start]) or not wanted.isdisjoint(new)
        }

    def with_moved(self, taken: set[int], small_words: Container[str]) -> set[int]:
        """These stretches, and those to or from which the model moved one of their words.

        To take one end of a move would lose the word, or say it twice.
        """
        old, new = keys_of(self.person), keys_of(self.model)

        def words(keys: list[str], span: range) -> set[str]:
            return {
                keys[at] for at in span if keys[at][0].isalnum() and keys[at] not in small_words
            }

        sides = {
            number: (words(old, each.old), words(new, each.new))
            for number, each in enumerate(self.stretches)
            if not each.is_same
        }
        moved = {
            other
            for number in taken
            for other, (ours, theirs) in sides.items()
            if ours & sides[number][1] or theirs & sides[number][0]
        }
        return taken if moved <= taken else self.with_moved(taken | moved, small_words)

    def with_brackets(self, taken: set[int]) -> set[int]:
        """These stretches, and all that have a bracket, if one would else lose its partner."""
        if _unpaired(self.merged(taken).tokens.text) == _unpaired(self.model.text):
            return taken
        old, new = keys_of(self.person), keys_of(self.model)
        return taken | {
            number
            for number, (is_same, ours, theirs) in enumerate(self.stretches)
            if not is_same
            if _BRACKETS & {*old[ours.start : ours.stop], *new[theirs.start : theirs.stop]}
        }

    def around(self, number: int, own: int, taken: Container[int]) -> int | None:
        """The stretch that holds this token of the person's, or else one that it touches."""
        touching = [number]
        if number == len(self.stretches) or self.stretches[number].old.start == own:
            touching.append(number - 1)
        known = (at for at in touching if 0 <= at < len(self.stretches) and at not in taken)
        return next((at for at in known if not self.stretches[at].is_same), None)

    def merged(self, taken: Container[int]) -> Merged:
        """The person's text, with the model's words in these stretches."""
        text, spans, origins = "", [], list[tuple[int, int | None]]()
        for number, (is_same, old, new) in enumerate(self.stretches):
            for step, at in enumerate(new if number in taken else old):
                side, own = self.model if number in taken else self.person, at
                # The first word after a change has the space and the capital that follow from it.
                if is_same and not step and number - 1 in taken:
                    side, own = self.model, new.start
                start, end = side.spans[own]
                gap = side.text[side.spans[own - 1][1] : start] if own and text else ""
                is_joined = is_word_character(text[-1:]) and is_word_character(side.text[start])
                text += gap or " " * (is_joined and not step)
                spans.append((len(text), len(text) + end - start))
                origins.append((number, None if number in taken else at))
                text += side.text[start:end]
        return Merged(Words(text, spans), origins)
