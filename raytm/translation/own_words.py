"""The words that a model chose by itself for a term, and what they show of the term's class."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from raytm.checks.applying import class_of, reason_against
from raytm.checks.source import Constraint
from raytm.languages.function_words import roles_of
from raytm.languages.language import Language
from raytm.languages.word_classes import WordClass, word_class
from raytm.segments.results import UnappliedTerm
from raytm.segments.segment import Span
from raytm.translation.asking import Asker
from raytm.translation.drafts import Draft

if TYPE_CHECKING:
    import numpy as np

    from raytm.segments.alignment import Words

_OWN_SHARE = 0.4
"""A word translates a term if at least this share of its alignment is to the term's words."""
_NEAREST_WORDS = 2


class Slots(NamedTuple):
    """Where a translation could take a constraint."""

    own: Span | None = None
    """The words that stand for it alone."""
    gaps: tuple[int, ...] = ()
    """The edges of the words that are most aligned with it."""


def _align(
    asker: Asker, drafts: Sequence[Draft]
) -> list[tuple[tuple["Words", "Words"], "np.ndarray", "np.ndarray"]]:
    """For each best attempt: both sides' words, the model's attention, and that sharpened."""
    if not drafts:
        return []
    # This imports NumPy, which plain text can start without.
    from raytm.translation.alignment import sharpen, split_words

    sides = [(d.source, d.best.segment.text, d.best.placing.places) for d in drafts if d.best]
    pairs = [split_words(*each) for each in sides]
    return [
        (words, table, sharpen(table, words, source, places))
        for (source, _, places), words, table in zip(
            sides, pairs, asker.engine.align(pairs), strict=True
        )
    ]


def find_own_words(
    asker: Asker, asked: Sequence[tuple[Draft, Sequence[int]]]
) -> list[dict[int, Span]]:
    """For some constraints of each draft, the words that stand for them in its best attempt."""
    return [
        {
            index: span
            for index in indices
            if (span := _own_span(*aligned, draft.source.constraints[index], asker.languages))
        }
        for (draft, indices), aligned in zip(
            asked, _align(asker, [draft for draft, _ in asked]), strict=True
        )
    ]


def find_slots(asker: Asker, asked: Sequence[tuple[Draft, int]]) -> list[Slots]:
    """For one constraint of each draft, the places for it in the best attempt."""
    written = {at: d for at, (d, _) in enumerate(asked) if d.best and d.best.segment.text.strip()}
    slots = [Slots()] * len(asked)
    for at, (words, table, weights) in zip(
        written, _align(asker, [*written.values()]), strict=True
    ):
        term = written[at].source.constraints[asked[at][1]]
        attention = table[:, words[0].within(term.start, term.end)].sum(1)
        nearest = (-attention).argsort(kind="stable")[:_NEAREST_WORDS]
        gaps = dict.fromkeys(edge for word in nearest for edge in words[1].spans[word])
        slots[at] = Slots(_own_span(words, table, weights, term, asker.languages), (*gaps,))
    return slots


def _own_span(
    words: tuple["Words", "Words"],
    attention: "np.ndarray",
    weights: "np.ndarray",
    term: Constraint,
    languages: tuple[Language, Language],
) -> Span | None:
    """None if no words translate the term alone, as a compound does not."""
    ours, theirs = map(_content, words, languages)
    held = words[0].within(term.start, term.end)
    shares = weights[:, held].sum(1)
    own = {at for at, share in enumerate(shares) if share >= _OWN_SHARE}
    # A model writes its first word before it has looked at much of the source.
    if held[0] and not own & theirs and shares[0] >= _OWN_SHARE / 4:
        own = {0}
    if not own & theirs:
        return None
    first = last = max(sorted(own & theirs), key=lambda at: attention[at, held].sum())
    while first - 1 in own:
        first -= 1
    while last + 1 in own:
        last += 1
    run = [at for at in range(first, last + 1) if at in theirs]
    if any(attention[:, at].argmax() in run for at in ours if not held[at]):
        return None
    text, start, end = words[1].text, words[1].spans[run[0]][0], words[1].spans[run[-1]][1]
    # The `shirt` of `T-shirt` is no word by itself.
    return None if text[start - 1 : start] == "-" else (start, end)


def _content(words: "Words", language: Language) -> set[int]:
    """The numbers of the words that are no function word, clitic or sign."""
    roles, shortest = roles_of(language.code), 3 if language.spaced else 1
    spellings = enumerate(words.spellings())
    return {at for at, w in spellings if w.isalpha() and len(w) >= shortest and w not in roles}


def settle_classes(asker: Asker, drafts: Sequence[Draft]) -> None:
    """Where a sentence does not show the class of a missed term, the model's own word does."""
    asked = [
        (draft, doubtful)
        for draft in drafts
        if draft.best and not draft.best.is_spoilt
        if (
            doubtful := [
                i for i in draft.best.placing.missed if draft.source.constraints[i].is_doubtful
            ]
        )
    ]
    language = asker.languages[1]
    for (draft, _), own in zip(asked, find_own_words(asker, asked), strict=True):
        assert draft.best
        for index, span in own.items():
            if used := word_class(draft.best.segment.text, *span, language):
                _settle(draft, index, "verb" if used == "verb" else "noun", language)
        best = draft.best
        draft.best = asker.attempt(draft, best.candidate, best.shown, best.forced)


def _settle(draft: Draft, index: int, used: WordClass, language: Language) -> None:
    term = draft.given.constraints[index]
    entry = term.entry
    if any(
        (class_of(entry, each, language) == "verb") == (used == "verb") for each in entry.targets
    ):
        draft.amend(index, word_class=used, is_doubtful=False)
        return
    reason = reason_against(entry, draft.given.text[term.start : term.end], used, language)
    draft.unapplied.append(
        UnappliedTerm(entry.source, [*entry.targets], term.start, term.end, reason)
    )
    draft.amend(index, entry=replace(entry, forbidden=()), targets=(), plural=None)
    draft.missed.discard(index)
