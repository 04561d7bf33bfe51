"""Tag, check, repair: translating sentences under their constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from raytm.checking.check import check
from raytm.checking.reporting import Attempt, report
from raytm.checking.results import Translation
from raytm.checking.segments import Segment
from raytm.checking.typesetting import set_capitals, set_spaces
from raytm.decoding.automaton import Automaton
from raytm.decoding.beams import Decoded
from raytm.decoding.decoder import Decoder
from raytm.engines.unknown_words import UnknownWordMask
from raytm.model.folder import Model
from raytm.model.vocabulary import Tag
from raytm.translation.modes import Mode
from raytm.translation.relay import Pivot

MAX_SOURCE_IDS = 256
_REPAIRS = 3


@dataclass
class _Draft:
    """A segment on its way through the passes."""

    segment: Segment
    shown: UnknownWordMask
    source: list[int]
    first: Attempt | None = None
    """What the model wrote with no constraint."""
    best: Attempt | None = None
    banned: set[str] = field(default_factory=set)


class Passes:
    def __init__(self, model: Model, beam: int, pivot: Pivot | None) -> None:
        self._pivot = pivot
        self._vocabulary, self._style = model.vocabulary, model.description.tag_style
        self._language = model.vocabulary.target.language
        # A pretrained model copies foreign words, though it knows no tags.
        self._substitutes = (
            model.description.network != "raytm" and self._style == "none" and not pivot
        )
        self._decoder = Decoder(model, beam)

    def fits(self, segment: Segment) -> bool:
        """Whether the segment is short enough for the model, even with its tags."""
        return len(self._encode(segment, tagged=True)) <= MAX_SOURCE_IDS

    def _encode(self, segment: Segment, tagged: bool) -> list[int]:
        wanted = [each for each in segment.constraints if each.targets and tagged]
        tags = [Tag(each.start, each.end, each.spellings[0]) for each in wanted]
        return self._vocabulary.encode_source(segment.text, tags, self._style)[0]

    def _draft(self, segments: Sequence[Segment], mode: Mode) -> list[_Draft]:
        tagged = mode in ("tag", "guarantee") and self._style != "none"
        obeying = tagged or mode in ("force", "guarantee")
        shown = [UnknownWordMask(segment, self._vocabulary, obeying) for segment in segments]
        inputs = [each.segment for each in shown]
        if self._pivot:
            # Where a term went in the pivot language is not known, so it can only be forced.
            inputs = [Segment(0, text, []) for text in self._pivot([each.text for each in inputs])]
        sources = [self._encode(each, tagged) for each in inputs]
        return list(map(_Draft, segments, shown, sources))

    def translate(self, segments: Sequence[Segment], mode: Mode) -> list[Translation]:
        drafts, plain = self._draft(segments, mode), []
        for draft in drafts:
            if text := _without_model(draft.segment, mode):
                draft.first = draft.best = self._attempt(draft, text)
            elif mode != "force" or not draft.segment.constraints:
                plain.append(draft)
        decoded = self._decoder.plain([draft.source for draft in plain])
        for draft, output in zip(plain, decoded, strict=True):
            draft.first = draft.best = self._read(draft, output)
        if mode in ("force", "guarantee"):
            faulty = [draft for draft in drafts if not draft.best or draft.best.verdict.faults]
            for draft in faulty if self._substitutes else ():
                self._substitute(draft)
            self._repair(faulty)
        return [_finish(draft) for draft in drafts]

    def _substitute(self, draft: _Draft) -> None:
        """Write the missed targets over their terms, or the model would translate those too."""
        if first := draft.first:
            text, shown = draft.shown.segment.text, draft.shown.segment.constraints
            for each, place in reversed(list(zip(shown, first.verdict.places, strict=True))):
                if each.targets and not place:
                    text = text[: each.start] + each.spellings[0] + text[each.end :]
            draft.source = self._encode(Segment(0, text, []), tagged=False)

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
        constraints = list(draft.shown.segment.constraints)
        draft.banned.update(
            form for each in draft.segment.constraints for form in each.entry.forbidden
        )
        if first := draft.first:
            draft.banned.update(first.verdict.unwanted)
            for index, place in enumerate(first.verdict.places):
                if place and constraints[index].targets[0] not in draft.shown.meanings:
                    # A form that the model chose fits its sentence better than the dictionary's.
                    own, each = first.text[place.start : place.end], constraints[index]
                    constraints[index] = replace(
                        each, targets=(*dict.fromkeys((own, *each.targets)),)
                    )
        return Automaton(constraints, sorted(draft.banned), self._decoder.alphabet)

    def _read(self, draft: _Draft, decoded: Decoded) -> Attempt:
        segment = draft.segment
        keep = [target for each in segment.constraints for target in each.spellings]
        text = draft.shown.remove(self._vocabulary.target.decode(decoded.ids, keep))
        text = set_spaces(text, segment.text, segment.constraints, self._language)
        return self._attempt(draft, text, decoded.cut)

    def _attempt(self, draft: _Draft, text: str, cut: bool = False) -> Attempt:
        return Attempt(text, check(text, draft.segment.constraints, self._language), cut)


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
    result = report(segment, draft.first, replace(best, text=text), words)
    result.flags.extend(draft.shown.losses(best.text))
    return result
