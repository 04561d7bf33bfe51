"""The first pass, and the repairs, which go from cheap to dear."""

from collections.abc import Sequence
from dataclasses import replace

from raytm.checks.source import Source
from raytm.engines.engine import Candidate, Strategy
from raytm.languages.conjugation import conjugation_of
from raytm.languages.parts_of_speech import is_definite_singular
from raytm.translation.agreement import make_agree
from raytm.translation.asking import Asker
from raytm.translation.capitals import in_ordinary_case
from raytm.translation.continuation import write_missing
from raytm.translation.drafts import Draft
from raytm.translation.modes import Mode
from raytm.translation.own_words import settle_classes
from raytm.translation.rewriting import as_given, with_targets
from raytm.translation.substitution import conjugate_verbs, is_verb_term, substitute_nouns

_SEARCHES = 3


def translate_first(asker: Asker, sentences: Sequence[Source], mode: Mode) -> list[Draft]:
    """In `guarantee`, the beam's other hypotheses are the first repair, which costs nothing."""
    abilities, drafts, waiting = asker.engine.abilities, [], []
    for sentence in sentences:
        ordinary = None if abilities.markup else in_ordinary_case(sentence, asker.languages[0])
        drafts.append(draft := Draft(sentence, ordinary or sentence))
        if not abilities.markup and (text := _without_engine(draft.source, mode)):
            draft.first = draft.best = asker.attempt(draft, Candidate(text))
        elif not (mode == "force" and abilities.forcing and as_given(sentence).constraints):
            waiting.append(draft)
    # A model inflects a term best where it chooses it by itself, so tags come second.
    tags, count = abilities.tags and mode == "tag", asker.beam if mode == "guarantee" else 1
    shown = [as_given(each.source, terms=mode != "off") for each in waiting]
    choices = asker.ask(waiting, shown, Strategy(asker.beam, tags, candidates=count))
    for draft, choice in zip(waiting, choices, strict=True):
        draft.first = choice
    if abilities.feedback:
        asker.give_feedback(waiting, mode)
    return drafts


def repair(asker: Asker, drafts: Sequence[Draft], mode: Mode) -> None:
    abilities = asker.engine.abilities
    if mode == "force" and abilities.forcing:
        _search(asker, drafts)
    if mode != "guarantee":
        return
    if abilities.scoring:
        settle_classes(asker, drafts)
        _read_terms(asker, drafts)
    _show_targets(asker, drafts)
    if abilities.scoring:
        substitute_nouns(asker, drafts)
        conjugate_verbs(asker, drafts)
        # This time the model is shown the verbs that could not be conjugated.
        _show_targets(asker, drafts)
    if abilities.copying:
        _rewrite(asker, drafts, names=True)
    if abilities.continuing:
        write_missing(asker, drafts)
    if not abilities.markup:
        make_agree(asker, drafts)


def _read_terms(asker: Asker, drafts: Sequence[Draft]) -> None:
    """A verb waits for its own repair, and a missed noun is held to its source's number."""
    source, target = asker.languages
    for draft in (each for each in drafts if each.is_faulty):
        for index, term in enumerate(draft.source.constraints):
            if not term.is_required or term.kind != "term":
                continue
            if conjugation_of(target) and is_verb_term(term, target):
                draft.deferred.add(index)
            elif index in draft.missed and is_definite_singular(
                draft.source.text, term.start, term.end, source
            ):
                draft.amend(index, number=term.number or "singular")


def _show_targets(asker: Asker, drafts: Sequence[Draft]) -> None:
    """Translate again with tags, and then with the targets in the source."""
    abilities = asker.engine.abilities
    if abilities.tags:
        beam = asker.narrow_beam if abilities.copying else asker.beam
        asked = [(d, as_given(d.source, but=d.deferred)) for d in drafts if d.is_faulty]
        asker.ask_once(asked, Strategy(beam, tags=True, candidates=beam))
    # Rewriting one term may lose another, which the second round rewrites too.
    for _ in range(2 * abilities.copying):
        _rewrite(asker, drafts)


def _rewrite(asker: Asker, drafts: Sequence[Draft], names: bool = False) -> None:
    faulty = [each for each in drafts if each.is_faulty and each.missed - each.deferred]
    asked = [(each, with_targets(each, asker.languages[1], names)) for each in faulty]
    beam = asker.narrow_beam
    asker.ask_once(asked, Strategy(beam, asker.engine.abilities.tags, candidates=beam), True)


def _search(asker: Asker, drafts: Sequence[Draft]) -> None:
    batch = [draft for draft in drafts if draft.is_faulty]
    shown = [
        replace(as_given(each.source), banned=(*each.best.placing.unwanted,) if each.best else ())
        for each in batch
    ]
    # A forbidden target may come back in another inflection, which the next round bans too.
    for _ in range(_SEARCHES):
        choices = asker.ask(batch, shown, Strategy(asker.beam, force=True), True)
        again = [
            (draft, replace(segment, banned=(*segment.banned, *choice.placing.unwanted)))
            for draft, segment, choice in zip(batch, shown, choices, strict=True)
            if draft.is_faulty and not set(segment.banned).issuperset(choice.placing.unwanted)
        ]
        batch, shown = [draft for draft, _ in again], [segment for _, segment in again]


def _without_engine(segment: Source, mode: Mode) -> str | None:
    """The translation of a bare number, term or placeholder, which a model could only spoil."""
    text, constraints = segment.text, segment.constraints
    if not constraints:
        return None if any(c.isalpha() or c.isspace() for c in text) else text
    terms = [each for each in constraints if each.kind == "term"]
    rest = text
    for each in reversed(constraints):
        rest = rest[: each.start] + rest[each.end :]
    if not terms:
        return None if any(map(str.isalpha, rest)) else text
    term, *others = terms
    if others or rest.strip() or not term.is_required or mode == "off":
        return None
    return text[: term.start] + term.spellings[0] + text[term.end :]
