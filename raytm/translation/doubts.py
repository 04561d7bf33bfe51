"""What is doubtful about the terms that a model was made to write."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from raytm.checks.applying import class_of
from raytm.checks.source import Constraint, Source
from raytm.engines.engine import Engine, Scoring
from raytm.glossary.matching import find_forms
from raytm.languages.language import Language
from raytm.segments.results import Flag
from raytm.segments.segment import Span
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import Mode
from raytm.translation.substitution import is_verb_term

_CLAUSE_WORDS = 12
_SENSE_MARGIN = 2.0
_BEFORE_AN_INFINITIVE = re.compile(r"(?i)\b(?:to|can|cannot|must|may|should|could)(?: not)? $")


def weigh(
    engine: Engine, drafts: Sequence[Draft], mode: Mode, languages: tuple[Language, Language]
) -> None:
    """Add the doubts to each best attempt, and score it anew if the engine saw another source."""
    changed = []
    for draft in drafts:
        if best := draft.best:
            draft.best = replace(best, notes=(*best.notes, *_doubts(draft, best, languages[1])))
            is_told = best.shown and best.shown.constraints
            if (is_told or best.forced or _pressed(draft, mode)) and best.segment.text.strip():
                changed.append(draft)
    if changed and engine.abilities.scoring:
        _score(engine, changed, mode)


def _pressed(draft: Draft, mode: Mode) -> list[tuple[Constraint, Span]]:
    """The terms that the model may not have chosen by itself, each with its whole words."""
    assert draft.best
    is_told = draft.best.shown and mode in ("tag", "force")
    met = enumerate(zip(draft.source.constraints, draft.best.placing.places, strict=True))
    return [
        (term, (place.start, place.end))
        for index, (term, place) in met
        if place and term.kind == "term" and not term.entry.verbatim
        if is_told or index in draft.missed
    ]


def _score(engine: Engine, drafts: Sequence[Draft], mode: Mode) -> None:
    pressed = [_pressed(draft, mode) for draft in drafts]
    sentences = [
        Scoring(draft.source, draft.best.segment.text, tuple(span for _, span in terms))
        for draft, terms in zip(drafts, pressed, strict=True)
        if draft.best
    ]
    scores = engine.score(sentences)
    for draft, score in zip(drafts, scores, strict=True):
        assert draft.best
        candidate = replace(draft.best.candidate, score=score.total, subwords=score.subwords)
        draft.best = replace(draft.best, candidate=candidate)


def _doubts(draft: Draft, best: Attempt, language: Language) -> Iterator[Flag]:
    # With no target to put in its place, a model avoids a word by writing any other.
    replaced = [each.entry.forbidden for each in draft.source.constraints if each.targets]
    for word in draft.first.placing.forbidden if draft.first else ():
        is_replaced = any(find_forms(forms, word, language) for forms in replaced if forms)
        if not is_replaced and word not in best.placing.forbidden:
            yield Flag("unlikely", f"the model chose its own way around the forbidden {word}")
    for index in sorted(draft.missed | best.forced if best.shown or best.forced else ()):
        term, place = draft.source.constraints[index], best.placing.places[index]
        if place and term.kind == "term":
            span = place.start, place.end
            is_formed = index in best.conjugated
            yield from _of_term(draft.source, term, best.segment.text, span, is_formed, language)


def _of_term(
    source: Source, term: Constraint, text: str, span: Span, is_formed: bool, language: Language
) -> Iterator[Flag]:
    ours, theirs = source.text[term.start : term.end], text[span[0] : span[1]]
    target, listed = term.targets[0], class_of(term.entry, term.targets[0], language)
    if not language.morphology.infinitive_endings and not listed:
        return
    if is_verb_term(term, language):
        is_infinitive = _BEFORE_AN_INFINITIVE.search(source.text, 0, term.start)
        is_as_listed = theirs.casefold() == target.casefold()
        is_gerund = theirs != target and re.search(
            r"(?i)\b(?:beim|zum|vom|das|dem) $", text[: span[0]]
        )
        if is_as_listed and not (is_formed or is_infinitive or is_gerund):
            yield Flag("grammar", f"{theirs} may not be in the form that {ours} needs here")
    elif term.word_class == "verb" and not listed:
        yield Flag("unlikely", f"{ours} is a verb here, and {target} may be none")
    elif term.is_doubtful:
        yield Flag("unlikely", f"{ours} may be a verb here, and {target} is none")
    elif (
        not language.words(text[span[1] :]) and len(source.text[term.end :].split()) > _CLAUSE_WORDS
    ):
        yield Flag("unlikely", f"{target} ends the sentence, far from its place")
