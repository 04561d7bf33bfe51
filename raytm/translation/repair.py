"""The first pass, the check, and the repairs, which go from cheap to dear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from raytm.checking.check import CheckResult, check
from raytm.checking.markup import read_markup
from raytm.checking.results import Flag
from raytm.checking.segments import Segment
from raytm.checking.typesetting import set_spaces
from raytm.engines.engine import Candidate, Engine, Strategy
from raytm.languages.language import Language
from raytm.translation.modes import Mode

_SEARCHES = 3


@dataclass(frozen=True)
class Attempt:
    """A candidate that has been checked."""

    segment: Segment
    """It has codes only if the engine wrote markup."""
    result: CheckResult
    flags: tuple[Flag, ...]


@dataclass
class Draft:
    """A source segment on its way through the passes."""

    source: Segment
    first: Attempt | None = None
    """What the engine wrote before any repair."""
    best: Attempt | None = None

    @property
    def is_faulty(self) -> bool:
        return not self.best or bool(self.best.result.faults)

    def consider(self, attempt: Attempt) -> None:
        def rank(each: Attempt) -> tuple[int, int]:
            return each.result.faults, len(each.flags)

        if not self.best or (self.is_faulty and rank(attempt) < rank(self.best)):
            self.best = attempt


def translate_and_repair(
    engine: Engine, segments: Sequence[Segment], mode: Mode, beam: int, language: Language
) -> list[Draft]:
    abilities, drafts = engine.abilities, [Draft(segment) for segment in segments]
    repairing = mode in ("force", "guarantee")
    tags = abilities.tags and mode in ("tag", "guarantee")
    strategy = Strategy(beam, tags, candidates=beam if mode == "guarantee" else 1)

    def attempt(draft: Draft, candidate: Candidate) -> Attempt:
        if abilities.markup:
            written = read_markup(candidate.text, like=draft.source)
        else:
            written = Segment(set_spaces(candidate.text, draft.source, language))
        return Attempt(written, check(written.text, draft.source, language), candidate.flags)

    def ask(batch: list[Draft], shown: list[Segment], strategy: Strategy) -> list[Attempt]:
        """Have each draft consider its candidates in turn. Returns the engine's own choices."""
        choices, answers = [], engine.translate(shown, strategy) if batch else []
        for draft, (choice, *others) in zip(batch, answers, strict=True):
            choices.append(attempt(draft, choice))
            draft.consider(choices[-1])
            for candidate in others:
                if draft.is_faulty:
                    draft.consider(attempt(draft, candidate))
        return choices

    plain = []
    for draft in drafts:
        if not abilities.markup and (text := _without_engine(draft.source, mode)):
            draft.first = draft.best = attempt(draft, Candidate(text))
        elif not (mode == "force" and abilities.forcing and draft.source.constraints):
            plain.append(draft)
    shown = [each.source if repairing or tags else _without_terms(each.source) for each in plain]
    for draft, first in zip(plain, ask(plain, shown, strategy), strict=True):
        draft.first = first
    if not repairing:
        return drafts

    faulty = [draft for draft in drafts if draft.is_faulty]
    shown = [_for_repair(draft, abilities.copying) for draft in faulty]
    rewritten = [at for at, draft in enumerate(faulty) if shown[at].text != draft.source.text]
    ask([faulty[at] for at in rewritten], [shown[at] for at in rewritten], strategy)

    waiting = [(draft, each) for draft, each in zip(faulty, shown, strict=True) if draft.is_faulty]
    # A forbidden target may come back in another inflection, which the next round bans too.
    for _ in range(_SEARCHES if abilities.forcing else 0):
        batch, shown = [draft for draft, _ in waiting], [segment for _, segment in waiting]
        forced = ask(batch, shown, Strategy(beam, tags, force=True))
        waiting = [
            (draft, replace(segment, banned=(*segment.banned, *each.result.unwanted)))
            for draft, segment, each in zip(batch, shown, forced, strict=True)
            if draft.is_faulty and not set(segment.banned).issuperset(each.result.unwanted)
        ]
    return drafts


def _without_terms(segment: Segment) -> Segment:
    placeholders = (each for each in segment.constraints if each.kind != "term")
    return replace(segment, constraints=tuple(placeholders))


def _for_repair(draft: Draft, rewrite: bool) -> Segment:
    """The source with what the first pass taught, and if asked with its missed targets in it.

    A model that knows no tags would otherwise translate those terms again, beside their targets.
    """
    source, first = draft.source, draft.first
    if not first:
        return source
    text, done, constraints = "", 0, []
    for each, place in zip(source.constraints, first.result.places, strict=True):
        text, written = text + source.text[done : each.start], source.text[each.start : each.end]
        if place:
            # A form that the model chose fits its sentence better than the dictionary's.
            each = replace(each, chosen=first.segment.text[place.start : place.end])
        elif rewrite and each.targets:
            written = each.spellings[0]
        constraints.append(each.at(len(text), len(text) + len(written)))
        text, done = text + written, each.end
    text += source.text[done:]
    codes = source.codes if text == source.text else ()
    return Segment(text, codes, tuple(constraints), tuple(first.result.unwanted))


def _without_engine(segment: Segment, mode: Mode) -> str | None:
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
    if others or rest.strip() or not term.targets or mode == "off":
        return None
    return text[: term.start] + term.spellings[0] + text[term.end :]
