"""Tag, check, repair: translating sentences under their constraints."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from raytm.model.folder import ModelFolder
from raytm.model.vocabulary import Tag
from raytm.text.placeholders import find_placeholders
from raytm.translation.automaton import Automaton
from raytm.translation.beams import Decoded
from raytm.translation.check import Verdict, check
from raytm.translation.constraints import Constraint
from raytm.translation.decoder import Decoder
from raytm.translation.modes import Mode
from raytm.translation.results import Flag, Status, Term, Translation
from raytm.translation.segments import Segment
from raytm.translation.typesetting import set_capitals, set_spaces

MAX_SOURCE_IDS = 256
_REPAIRS = 3


@dataclass(frozen=True)
class _Attempt:
    text: str
    verdict: Verdict
    cut: bool = False


@dataclass
class _Draft:
    """A segment on its way through the passes."""

    segment: Segment
    source: list[int]
    first: _Attempt | None = None
    """What the model wrote with no constraint."""
    best: _Attempt | None = None
    banned: set[str] = field(default_factory=set)


class Passes:
    def __init__(self, model: ModelFolder, beam: int) -> None:
        self._vocabulary, self._style = model.vocabulary, model.description.tag_style
        self._language = model.vocabulary.target.language
        self._decoder = Decoder(model, beam)

    def fits(self, segment: Segment) -> bool:
        """Whether the segment is short enough for the model, even with its tags."""
        return len(self._encode(segment, tagged=True)) <= MAX_SOURCE_IDS

    def _encode(self, segment: Segment, tagged: bool) -> list[int]:
        wanted = [each for each in segment.constraints if each.targets and tagged]
        tags = [Tag(each.start, each.end, each.spellings[0]) for each in wanted]
        return self._vocabulary.encode_source(segment.text, tags, self._style)[0]

    def translate(self, segments: Sequence[Segment], mode: Mode) -> list[Translation]:
        tagged = mode in ("tag", "guarantee") and self._style != "none"
        drafts = [_Draft(segment, self._encode(segment, tagged)) for segment in segments]
        plain = []
        for draft in drafts:
            if text := _without_model(draft.segment, mode):
                draft.first = draft.best = self._attempt(draft, text)
            elif mode != "force" or not draft.segment.constraints:
                plain.append(draft)
        decoded = self._decoder.plain([draft.source for draft in plain])
        for draft, output in zip(plain, decoded, strict=True):
            draft.first = draft.best = self._read(draft, output)
        if mode in ("force", "guarantee"):
            self._repair([draft for draft in drafts if not draft.best or draft.best.verdict.faults])
        return [_finish(draft) for draft in drafts]

    def _repair(self, drafts: list[_Draft]) -> None:
        # A forbidden target may come back in another inflection, which the next round bans too.
        for _ in range(_REPAIRS):
            automata = [self._automaton(draft) for draft in drafts]
            decoded = self._decoder.constrained([draft.source for draft in drafts], automata)
            again = []
            for draft, output in zip(drafts, decoded, strict=True):
                attempt = self._read(draft, output)
                if not draft.best or attempt.verdict.faults < draft.best.verdict.faults:
                    draft.best = attempt
                if not draft.banned.issuperset(attempt.verdict.unwanted):
                    draft.banned.update(attempt.verdict.unwanted)
                    again.append(draft)
            drafts = again

    def _automaton(self, draft: _Draft) -> Automaton:
        constraints = list(draft.segment.constraints)
        draft.banned.update(form for each in constraints for form in each.entry.forbidden)
        if first := draft.first:
            draft.banned.update(first.verdict.unwanted)
            for index, place in enumerate(first.verdict.places):
                if place:
                    # A form that the model chose fits its sentence better than the dictionary's.
                    own, each = first.text[place.start : place.end], constraints[index]
                    constraints[index] = replace(
                        each, targets=(*dict.fromkeys((own, *each.targets)),)
                    )
        return Automaton(constraints, sorted(draft.banned), self._decoder.alphabet)

    def _read(self, draft: _Draft, decoded: Decoded) -> _Attempt:
        segment = draft.segment
        keep = [target for each in segment.constraints for target in each.spellings]
        text = self._vocabulary.target.decode(decoded.ids, keep)
        text = set_spaces(text, segment.text, segment.constraints, self._language)
        return self._attempt(draft, text, decoded.cut)

    def _attempt(self, draft: _Draft, text: str, cut: bool = False) -> _Attempt:
        return _Attempt(text, check(text, draft.segment.constraints, self._language), cut)


def _without_model(segment: Segment, mode: Mode) -> str | None:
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


def _finish(draft: _Draft) -> Translation:
    segment, best = draft.segment, draft.best
    assert best
    text, words = set_capitals(best.text, segment.text, segment.constraints, best.verdict.places)
    terms = []
    for index, each in enumerate(segment.constraints):
        if each.kind == "term" and each.targets:
            status = _status(draft, index)
            start, end = segment.start + each.start, segment.start + each.end
            terms.append(
                Term(each.entry.source, [*each.entry.targets], start, end, status, words[index])
            )
    return Translation(text, terms, list(_flags(segment.constraints, best)))


def _status(draft: _Draft, index: int) -> Status:
    place = draft.best and draft.best.verdict.places[index]
    if not place:
        return "missed"
    if not (draft.first and draft.first.verdict.places[index]):
        return "forced"
    return "inflected" if place.inflected else "exact"


def _flags(constraints: Sequence[Constraint], attempt: _Attempt) -> Iterator[Flag]:
    for each, place in zip(constraints, attempt.verdict.places, strict=True):
        if place or not each.targets:
            continue
        if each.kind == "term":
            yield Flag("term", f"missed the term {each.entry.source} → {each.targets[0]}")
        else:
            yield Flag("placeholder", f"lost or misplaced {each.entry.source}")
    for written in attempt.verdict.unwanted:
        if find_placeholders(written):
            yield Flag("placeholder", f"has a stray {written}")
        else:
            yield Flag("forbidden", f"has the forbidden target {written}")
    if attempt.cut:
        yield Flag("length", "the model did not end a sentence, so it was cut at the length limit")
