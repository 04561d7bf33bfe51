"""The repairs, which go from cheap to dear."""

from collections.abc import Sequence
from dataclasses import replace

from raytm.engines.engine import Strategy
from raytm.languages.conjugation import conjugation_of
from raytm.languages.parts_of_speech import is_definite_singular
from raytm.translation.agreement import make_agree
from raytm.translation.asking import Asker
from raytm.translation.continuation import write_missing
from raytm.translation.drafts import Draft
from raytm.translation.modes import Mode
from raytm.translation.own_words import settle_classes
from raytm.translation.rewriting import as_given, with_targets
from raytm.translation.substitution import conjugate_verbs, is_verb_term, substitute_nouns

_SEARCHES = 3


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
        beam = asker.repair_beam if abilities.copying else asker.beam
        asked = [(d, as_given(d.source, but=d.deferred)) for d in drafts if d.is_faulty]
        asker.ask_once(asked, Strategy(beam, tags=True, candidates=beam))
    # Rewriting one term may lose another, which the second round rewrites too.
    for _ in range(2 * abilities.copying):
        _rewrite(asker, drafts)


def _rewrite(asker: Asker, drafts: Sequence[Draft], names: bool = False) -> None:
    faulty = [each for each in drafts if each.is_faulty and each.missed - each.deferred]
    asked = [(each, with_targets(each, asker.languages[1], names)) for each in faulty]
    beam = asker.repair_beam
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
