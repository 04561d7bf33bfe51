"""The first translation of each sentence: a narrow search, and a wide one where that pays."""

from collections.abc import Sequence
from math import log

from raytm.checks.source import Source
from raytm.engines.engine import Abilities, Candidate, Strategy
from raytm.translation.asking import Asker
from raytm.translation.capitals import in_ordinary_case
from raytm.translation.drafts import Draft
from raytm.translation.modes import Mode
from raytm.translation.rewriting import as_given

_WORTH_A_WIDER_BEAM = "omission", "repetition", "untranslated"
_SURE = 0.6
"""The confidence from which a pretrained model's narrow search is trusted, as set on dev lines."""


def open_drafts(asker: Asker, sentences: Sequence[Source], mode: Mode) -> list[Draft]:
    """A draft for each sentence. One that needs no engine has its translation already."""
    abilities, drafts = asker.engine.abilities, []
    for sentence in sentences:
        ordinary = None if abilities.markup else in_ordinary_case(sentence, asker.languages[0])
        drafts.append(draft := Draft(sentence, ordinary or sentence))
        if not abilities.markup and (text := _without_engine(draft.source, mode)):
            draft.first = draft.best = asker.attempt(draft, Candidate(text))
    return drafts


def untranslated(asker: Asker, drafts: Sequence[Draft], mode: Mode) -> list[Draft]:
    """Those that wait for a first translation, and will not get it from a constrained search."""
    is_forced = mode == "force" and asker.engine.abilities.forcing
    return [d for d in drafts if not (d.best or (is_forced and as_given(d.given).constraints))]


def translate_first(asker: Asker, waiting: Sequence[Draft], mode: Mode) -> None:
    """In `guarantee`, the beam's other hypotheses are the first repair, which costs nothing."""
    abilities = asker.engine.abilities
    _ask_first(asker, waiting, mode, asker.first_beam)
    if asker.first_beam < asker.beam:
        doubtful = [each for each in waiting if _is_doubtful(each, mode, abilities)]
        _ask_first(asker, doubtful, mode, asker.beam)
    if abilities.feedback:
        asker.give_feedback(waiting, mode)


def _ask_first(asker: Asker, drafts: Sequence[Draft], mode: Mode, beam: int) -> None:
    """It replaces any narrower search, so a sentence comes out as it does with this beam alone."""
    for draft in drafts:
        draft.best, draft.missed = None, set()
    # A model inflects a term best where it chooses it by itself, so tags come second.
    tags, count = asker.engine.abilities.tags and mode == "tag", beam if mode == "guarantee" else 1
    shown = [as_given(each.source, terms=mode != "off") for each in drafts]
    choices = asker.ask(drafts, shown, Strategy(beam, tags, candidates=count))
    for draft, choice in zip(drafts, choices, strict=True):
        draft.first = choice


def _is_doubtful(draft: Draft, mode: Mode, abilities: Abilities) -> bool:
    assert draft.best
    # To show a model its targets costs less than a wider search for them, and does as well.
    is_shown_next = mode == "guarantee" and (abilities.tags or abilities.copying)
    ignored = ("term", "forbidden") if mode == "off" else ("term",) if is_shown_next else ()
    flags, candidate = draft.best.flags, draft.best.candidate
    if any((f.is_fault or f.kind in _WORTH_A_WIDER_BEAM) and f.kind not in ignored for f in flags):
        return True
    if not abilities.copying or (is_shown_next and draft.is_faulty):
        return False
    return candidate.score is not None and candidate.score / candidate.subwords < log(_SURE)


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
