"""Repairs that put a term in the place of the model's own word for it, and leave the rest."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from raytm.checks.applying import class_of
from raytm.checks.source import Constraint
from raytm.engines.engine import Scoring
from raytm.languages.conjugation import VerbSwap, conjugation_of
from raytm.languages.language import Language
from raytm.segments.segment import Span
from raytm.translation.asking import Asker
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.own_words import find_own_words

_Edit = Callable[[Draft, Constraint, str, Span], Iterable[str]]
"""From a translation and the model's own words in it, to the texts that have the term there."""


def is_verb_term(term: Constraint, language: Language) -> bool:
    return term.kind == "term" and class_of(term.entry, term.targets[0], language) == "verb"


def conjugate_verbs(asker: Asker, drafts: Sequence[Draft]) -> None:
    """Give each deferred verb the place and the form of the model's own."""

    def edit(draft: Draft, term: Constraint, text: str, own: Span) -> Iterable[str]:
        conjugation = conjugation_of(asker.languages[1])
        assert conjugation
        written = draft.source.text[term.start : term.end].split()[0].lower()
        is_participle = written not in term.entry.source.lower() and not written.endswith(
            ("s", "ing")
        )
        return conjugation.swap_verb(VerbSwap(text, *own, term.targets[0], is_participle))

    for draft, placed in _substitute(asker, [(d, sorted(d.deferred)) for d in drafts], edit):
        assert draft.best
        draft.best = replace(draft.best, conjugated=placed)
    for draft in drafts:
        draft.deferred.clear()


def substitute_nouns(asker: Asker, drafts: Sequence[Draft]) -> None:
    """Go back to the first translation, where showing the targets to the model did not do."""

    def edit(_: Draft, term: Constraint, text: str, own: Span) -> Iterable[str]:
        return [text[: own[0]] + term.spellings[0] + text[own[1] :]]

    trials = {
        at: replace(draft, best=draft.first)
        for at, draft in enumerate(drafts)
        if draft.first and not draft.first.is_spoilt and draft.first.placing.missed
        if draft.is_faulty or (draft.best and _is_poor(draft.best))
    }
    asked = [
        (trial, [i for i in trial.best.placing.missed if _is_noun(trial, i, asker.languages[1])])
        for trial in trials.values()
        if trial.best
    ]
    _substitute(asker, asked, edit)
    for at, trial in trials.items():
        best = drafts[at].best
        if best and trial.best and trial.best.rank < best.rank:
            drafts[at].best = trial.best


def _is_poor(attempt: Attempt) -> bool:
    return attempt.is_spoilt or any(flag.kind == "grammar" for flag in attempt.flags)


def _is_noun(draft: Draft, index: int, language: Language) -> bool:
    term = draft.source.constraints[index]
    is_used_so = term.kind == "term" and term.word_class in ("noun", "label")
    return is_used_so and class_of(term.entry, term.targets[0], language) != "verb"


def _substitute(
    asker: Asker, wanted: Sequence[tuple[Draft, Sequence[int]]], edit: _Edit
) -> list[tuple[Draft, frozenset[int]]]:
    """Edit each draft's best attempt. Returns the drafts, each with the terms that it gained."""
    asked = [
        (draft, missed)
        for draft, indices in wanted
        if draft.best and draft.best.segment.text.strip()
        if (missed := [index for index in indices if index in draft.best.placing.missed])
    ]
    own_words = find_own_words(asker, asked)
    # From the right, so that the places to the left stay true.
    waiting = [sorted(own.items(), key=lambda item: item[1]) for own in own_words]
    placed = [frozenset[int]() for _ in asked]
    while any(waiting):
        choices = {}
        for at, ((draft, _), rest) in enumerate(zip(asked, waiting, strict=True)):
            if rest and (best := draft.best):
                index, span = rest.pop()
                rest[:] = [each for each in rest if each[1][1] <= span[0]]
                texts = edit(draft, draft.source.constraints[index], best.segment.text, span)
                edited = (asker.edited(draft, best, text) for text in dict.fromkeys(texts))
                if better := [each for each in edited if each.faults < best.faults]:
                    choices[at] = [replace(each, forced=best.forced | {index}) for each in better]
                    placed[at] |= {index}
        questions = [
            Scoring(asked[at][0].source, each.segment.text)
            for at, attempts in choices.items()
            if len(attempts) > 1
            for each in attempts
        ]
        scores = iter(asker.engine.score(questions) if questions else ())
        for at, attempts in choices.items():
            totals = [next(scores).total for _ in attempts] if len(attempts) > 1 else [0.0]
            asked[at][0].best = attempts[totals.index(max(totals))]
    return [(draft, each) for (draft, _), each in zip(asked, placed, strict=True)]
