"""The words that a model chose by itself for a term, and what they show of the term's class."""

from collections.abc import Sequence
from dataclasses import replace

from raytm.checks.applying import class_of, reason_against
from raytm.engines.engine import Engine
from raytm.languages.function_words import roles_of
from raytm.languages.language import Language
from raytm.languages.word_classes import WordClass, word_class
from raytm.segments.results import UnappliedTerm
from raytm.segments.segment import Span
from raytm.translation.asking import Asker
from raytm.translation.drafts import Draft

_OWN_SHARE = 0.4
"""A word translates a term if at least this share of its alignment is to the term's words."""


def find_own_words(
    engine: Engine, asked: Sequence[tuple[Draft, Sequence[int]]], language: Language
) -> list[dict[int, Span]]:
    """For some constraints of each draft, the words that stand for them in its best attempt."""
    if not asked:
        return []
    # This imports NumPy, which plain text can start without.
    from raytm.translation.alignment import sharpen, split_words

    sides = [(d.source, d.best.segment.text, d.best.placing.places) for d, _ in asked if d.best]
    pairs, found = [split_words(*each) for each in sides], []
    for (_, indices), (source, _, places), words, table in zip(
        asked, sides, pairs, engine.align(pairs), strict=True
    ):
        weights, spans = sharpen(table, words, source, places), dict[int, Span]()
        is_content = [
            word.isalpha()
            and len(word) > 2 * language.spaced
            and word not in roles_of(language.code)
            for word in words[1].spellings()
        ]
        for index in indices:
            held = words[0].within(source.constraints[index].start, source.constraints[index].end)
            shares = weights[:, held].sum(1)
            own = [at for at, share in enumerate(shares) if share >= _OWN_SHARE]
            # A model writes its first word before it has looked at much of the source.
            if held[0] and not any(is_content[at] for at in own) and shares[0] >= _OWN_SHARE / 4:
                own = [0]
            if not (content := [at for at in own if is_content[at]]):
                continue
            first = last = max(content, key=lambda at: table[at, held].sum())
            while first - 1 in own:
                first -= 1
            while last + 1 in own:
                last += 1
            run = [at for at in content if first <= at <= last]
            spans[index] = words[1].spans[run[0]][0], words[1].spans[run[-1]][1]
        found.append(spans)
    return found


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
    for (draft, _), own in zip(asked, find_own_words(asker.engine, asked, language), strict=True):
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
