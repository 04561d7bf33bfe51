"""What is doubtful about the terms that a model was made to write."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from raytm.checks.applying import class_of
from raytm.checks.source import Constraint, Source
from raytm.engines.engine import Engine, Scoring
from raytm.glossary.entries import Found
from raytm.glossary.matching import find_forms
from raytm.languages.conjugation import conjugation_of
from raytm.languages.frequencies import frequencies_of
from raytm.languages.language import Language
from raytm.languages.ordinary_words import is_ordinary_word
from raytm.languages.words import is_word_character
from raytm.segments.results import Flag
from raytm.segments.segment import Span
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.modes import Mode
from raytm.translation.senses import Pressed, doubt_senses

_CLAUSE_WORDS = 12
_FOREIGN = 5
"""A word is no loan if it is this many times as common in the source's language."""
_WORDS = re.compile(r"(?:[^\W\d_]|[ '’-])+")
"""A term with a digit or a sign is a code, which has one sense."""
_BEFORE_AN_INFINITIVE = re.compile(r"(?i)\b(?:to|can|cannot|must|may|should|could)(?: not)? $")
_BEFORE_A_GERUND = re.compile(r"(?i)\b(?:beim|zum|vom|das|dem) $")


def weigh(
    engine: Engine, drafts: Sequence[Draft], mode: Mode, languages: tuple[Language, Language]
) -> None:
    """Add the doubts to each best attempt, and score it anew if the engine saw another source."""
    changed = []
    for draft in drafts:
        if best := draft.best:
            draft.best = replace(best, notes=(*best.notes, *_doubts(draft, best, languages)))
            is_told = best.shown and best.shown.constraints
            if (is_told or best.forced or draft.missed) and best.segment.text.strip():
                changed.append(draft)
    if changed and engine.abilities.scoring:
        _score(engine, changed, mode, languages)


def _pressed(draft: Draft, mode: Mode) -> list[tuple[Constraint, Span]]:
    """The terms that the model may not have chosen by itself, each with its whole words."""
    assert draft.best
    is_told, text = draft.best.shown and mode in ("tag", "force"), draft.best.segment.text
    met = enumerate(zip(draft.source.constraints, draft.best.placing.places, strict=True))
    spans = [
        (term, _whole_words(text, place.start, place.end))
        for index, (term, place) in met
        if place and term.kind == "term" and not term.is_given and not term.entry.verbatim
        if (is_told or index in draft.missed) and _WORDS.fullmatch(term.entry.source)
    ]
    pressed: list[tuple[Constraint, Span]] = []
    for term, span in sorted(spans, key=lambda each: each[1]):
        # Of two terms in one compound, the first stands for both.
        if not pressed or pressed[-1][1][1] <= span[0]:
            pressed.append((term, span))
    return pressed


def _whole_words(text: str, start: int, end: int) -> Span:
    """A part of a compound has other subwords by itself, which the model would never write."""
    while is_word_character(text[start - 1 : start]):
        start -= 1
    while is_word_character(text[end : end + 1]):
        end += 1
    return start, end


def _score(
    engine: Engine, drafts: Sequence[Draft], mode: Mode, languages: tuple[Language, Language]
) -> None:
    pressed = [_pressed(draft, mode) for draft in drafts]
    scores = engine.score(
        [
            Scoring(draft.source, draft.best.segment.text, tuple(span for _, span in terms))
            for draft, terms in zip(drafts, pressed, strict=True)
            if draft.best
        ]
    )
    scored = [
        Pressed(term, each)
        for terms, score in zip(pressed, scores, strict=True)
        for (term, _), each in zip(terms, score.spans, strict=True)
    ]
    is_doubted = iter(doubt_senses(engine, scored, languages))
    for draft, terms, score in zip(drafts, pressed, scores, strict=True):
        assert draft.best
        flags = (
            Flag("unlikely", f"{term.targets[0]} may not be the sense that {ours} has here")
            for term, _ in terms
            if next(is_doubted) and (ours := draft.given.text[term.start : term.end])
        )
        candidate = replace(draft.best.candidate, score=score.total, subwords=score.subwords)
        draft.best = replace(draft.best, candidate=candidate, notes=(*draft.best.notes, *flags))


def detour_flag(word: str) -> Flag:
    return Flag("unlikely", f"the model chose its own way around the forbidden {word}")


def _doubts(draft: Draft, best: Attempt, languages: tuple[Language, Language]) -> Iterator[Flag]:
    # With no target to put in its place, a model avoids a word by writing any other.
    replaced = [each.entry.forbidden for each in draft.source.constraints if each.targets]
    for word in draft.first.placing.forbidden if draft.first else ():
        is_replaced = any(find_forms(forms, word, languages[1]) for forms in replaced if forms)
        if not is_replaced and word not in best.placing.forbidden:
            yield detour_flag(word)
    for index in sorted(draft.missed | best.forced if best.shown or best.forced else ()):
        if best.placing.places[index] and draft.source.constraints[index].kind == "term":
            yield from _of_term(draft.source, best, index, languages)


def _of_term(
    source: Source, best: Attempt, index: int, languages: tuple[Language, Language]
) -> Iterator[Flag]:
    language = languages[1]
    term, place, text = source.constraints[index], best.placing.places[index], best.segment.text
    assert place
    ours, theirs = source.text[term.start : term.end], text[place.start : place.end]
    target, listed = term.targets[0], class_of(term.entry, term.targets[0], language)
    if listed == "verb":
        if language.morphology.infinitive_endings and not _is_formed(source, best, index, language):
            yield Flag("grammar", f"{theirs} may not be in the form that {ours} needs here")
    elif term.word_class == "verb" and language.morphology.infinitive_endings:
        yield Flag("unlikely", f"{ours} is a verb here, and {target} may be none")
    elif word := _copied_neighbour(source, term, text, place, languages):
        yield Flag("unlikely", f"{target} stands beside {word}, which was not translated")
    elif term.is_doubtful:
        yield Flag("unlikely", f"{ours} may be a verb here, and {target} is none")
    elif (
        not language.words(text[place.end :])
        and len(source.text[term.end :].split()) > _CLAUSE_WORDS
    ):
        yield Flag("unlikely", f"{target} ends the sentence, far from its place")


def _copied_neighbour(
    source: Source, term: Constraint, text: str, place: Found, languages: tuple[Language, Language]
) -> str | None:
    """A word that made a name or a compound with the term, and is left: `Daily Saldo`."""
    if term.entry.verbatim:
        return None
    shared = _neighbours(source.text, term.start, term.end) & _neighbours(
        text, place.start, place.end
    )
    for word in sorted(shared):
        ours, theirs = (frequencies_of(each.code).get(word.lower(), 0) for each in languages)
        if ours > _FOREIGN * theirs > 0 and is_ordinary_word(word, languages[0]):
            return word
    return None


def _neighbours(text: str, start: int, end: int) -> set[str]:
    before = re.search(r"\b([^\W\d]{3,})[ -]$", text[max(0, start - 40) : start])
    after = re.match(r"[ -]([^\W\d]{3,})\b", text[end : end + 40])
    return {found[1].title() for found in (before, after) if found and not found[1].isupper()}


def _is_formed(source: Source, best: Attempt, index: int, language: Language) -> bool:
    """Whether a verb's form was chosen for its sentence, by a rule or by a model that learnt to."""
    term, place, text = source.constraints[index], best.placing.places[index], best.segment.text
    assert place
    written = text[place.start : place.end]
    if index in best.conjugated or (
        written.istitle() and _BEFORE_A_GERUND.search(text, 0, place.start)
    ):
        return True
    if written.casefold() != term.targets[0].casefold():
        return index not in best.forced
    # Where rules conjugate verbs, this one was too hard for them.
    is_infinitive = _BEFORE_AN_INFINITIVE.search(source.text, 0, term.start)
    return bool(is_infinitive) and not conjugation_of(language)
