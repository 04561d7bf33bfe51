"""Making a translation agree with the terms that its model was told to write."""

from collections.abc import Sequence
from dataclasses import replace
from importlib import import_module

from raytm.checks.source import Source
from raytm.engines.engine import Strategy
from raytm.languages.agreement import PlacedTerm
from raytm.languages.forms import is_verb
from raytm.languages.language import Language
from raytm.languages.parts_of_speech import compound_sides
from raytm.segments.results import Flag
from raytm.translation.asking import Asker
from raytm.translation.drafts import Attempt, Draft
from raytm.translation.rewriting import with_targets

_RULES = {"fr": "french", "de": "german"}


def make_agree(asker: Asker, drafts: Sequence[Draft]) -> None:
    """Fit the words around each term to it. After a new gender, the model writes the rest."""
    unsettled, abilities = [], asker.engine.abilities
    for draft in drafts:
        if (
            (best := draft.best)
            and (best.shown or best.forced)
            and (start := _fit(asker, draft, best))
        ):
            shown = best.shown or with_targets(draft, asker.languages[1])
            if best.shown or abilities.copying:
                unsettled.append((draft, replace(shown, prefix=start)))
    if not (unsettled and abilities.continuing):
        return
    strategy = Strategy(asker.repair_beam, abilities.tags, candidates=asker.repair_beam)
    answers = asker.engine.translate([shown for _, shown in unsettled], strategy)
    for (draft, shown), candidates in zip(unsettled, answers, strict=True):
        best = draft.best
        assert best
        attempts = [asker.attempt(draft, each, shown, best.forced) for each in candidates]
        chosen = min([*attempts, best], key=lambda each: each.rank)
        _fit(asker, draft, replace(chosen, conjugated=best.conjugated))


def _fit(asker: Asker, draft: Draft, attempt: Attempt) -> str:
    """Make the attempt the best, with its terms fitted. Returns its part that is settled."""
    tagged = asker.engine.abilities.tags
    text, settled, flags = _fit_terms(draft.source, attempt, asker.languages, tagged)
    draft.best = attempt = replace(attempt, notes=(*attempt.candidate.flags, *flags))
    if text != attempt.segment.text:
        fitted = asker.edited(draft, attempt, text)
        if fitted.placing.violations > attempt.placing.violations:
            return ""
        draft.best = fitted
    return text[:settled] if settled else ""


def _fit_terms(
    source: Source, attempt: Attempt, languages: tuple[Language, Language], tagged: bool
) -> tuple[str, int | None, tuple[Flag, ...]]:
    """The text, the place after which it may still agree with a wrong gender, and any flags."""
    text, unsettled, flags = attempt.segment.text, None, []
    if not (name := _RULES.get(languages[1].code)):
        return text, None, ()
    fit = import_module(f"raytm.languages.agreement.{name}").fit
    pairs = enumerate(zip(source.constraints, attempt.placing.places, strict=True))
    # An untagged model chose its other terms by itself, with the words around them.
    met = [
        (place, each)
        for index, (each, place) in pairs
        if place and each.kind == "term" and (tagged or index in attempt.forced)
        if index not in attempt.conjugated
    ]
    # From the right, so that the places to the left stay true. So does the length of the rest.
    for place, each in sorted(met, key=lambda pair: -pair[0].start):
        grammar = each.entry.grammar_of(place.form)
        part = grammar.part_of_speech
        if part in ("adjective", "adverb"):
            continue
        verb = part == "verb" if part else bool(is_verb(place.form, languages[1]))
        if text[place.start : place.end] != attempt.segment.text[place.start : place.end]:
            continue
        joins = compound_sides(source.text, each.start, each.end, languages[0])
        usage = PlacedTerm(text, place.start, place.end, place.form, verb, grammar.gender, joins)
        if fitted := fit(usage):
            text = fitted.text
            flags += [Flag("grammar", fitted.doubt)] if fitted.doubt else []
            unsettled = len(text) - fitted.settled if fitted.settled else unsettled
    return text, None if not unsettled else len(text) - unsettled, tuple(flags)
