"""People's texts in an output, as near matches for the units that an update translates."""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from raytm.documents.record import ENGINE
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.steps import Step
from raytm.memory.keys import possible_sentences, text_key
from raytm.memory.similarity import word_string
from raytm.memory.units import Occurrence
from raytm.segments.selections import may_select

if TYPE_CHECKING:
    from raytm.memory.sources import NearSources

Pair = tuple[str, str]
"""A source, and a person's translation of it."""
_FOLLOWED_SCORE, _FOLLOWED_WORDS = 75, 4
"""An edit reaches only close neighbours, and no label, whose words depend on its place."""
_RIVALS = 10


class PeoplesTexts:
    """Of two that are equally near, the later one counts."""

    def __init__(self, pairs: Sequence[Pair], basis: Basis) -> None:
        self._pairs, self._basis = pairs, basis

    @cached_property
    def _sources(self) -> "NearSources":
        # This imports NumPy, which most updates do without.
        from raytm.memory.sources import NearSources

        return NearSources.of([text_key(source) for source, _ in self._pairs])

    def nearest(self, text: str, wins_ties: bool = True) -> Pair | None:
        """The one that covers most of the text, unless the memory has a better match."""
        memory, key = self._basis.memory, text_key(text)
        if not self._pairs or memory.near == 100:
            return None
        found = [
            (score * len(ours), ours == theirs, at, score, ours)
            for ours in {key, *possible_sentences(key)}
            for score, at, theirs in islice(self._sources.nearest(ours, memory.near), _RIVALS)
        ]
        if not found:
            return None
        *_, at, score, ours = max(found)
        stored = islice(memory.nearest(ours, Occurrence(), self._basis.language_pair), 1)
        is_beaten = any(theirs >= score + wins_ties for theirs, _ in stored)
        return None if is_beaten else self._pairs[at]


def build_on_peoples_texts(steps: Sequence[Step], basis: Basis) -> None:
    """Give each unit that is due a person's text, and make the neighbours of new edits due."""
    due = [step for step in steps if step.action in ("added", "changed")]
    # A draft that has come back from a reviewer stays as they have read it.
    edits = {} if basis.corrections else _new_edits(steps)
    if basis.memory.near == 100 or not (due or edits):
        return
    replaced = (step for step in steps if step.action in ("changed", "removed"))
    recorded = (each.entry.read_earlier() for each in replaced if each.entry and each.is_seen)
    present = (_pair(step) for step in steps if step.is_persons and step.action != "changed")
    texts = PeoplesTexts([*filter(None, recorded), *filter(None, present), *edits], basis)
    for step in due:
        if step.source and not step.source.is_value:
            text = step.source.segment.text
            step.earlier = _pair(step) or texts.nearest(text, wins_ties=not step.has_new_match)
    for step, text in _neighbours(steps, [source for source, _ in edits], basis.memory.near):
        if (pair := texts.nearest(text)) and pair in edits:
            step.action, step.is_settled = "changed", False
            step.earlier, step.follows = pair, edits[pair]


def _new_edits(steps: Sequence[Step]) -> dict[Pair, str]:
    """What people have written since the last run, each with the id of its unit."""
    return {
        pair: step.source.id
        for step in steps
        if not step.is_settled and step.action == "kept" and step.source
        if step.entry and not step.is_seen and (pair := _pair(step))
        if len(word_string(pair[0])) >= _FOLLOWED_WORDS
    }


def _neighbours(steps: Sequence[Step], sources: Sequence[str], near: int) -> list[tuple[Step, str]]:
    """The engine's untouched units that are close to one of these sources, with their own."""
    if not sources:
        return []
    from raytm.memory.near import NearIndex

    own = [
        (step, source.segment.text)
        for step in steps
        if step.action == "kept" and not step.is_persons
        if step.entry and step.entry.writer == ENGINE and (source := step.source)
        if not (source.is_value or source.details.get("numbers") or "is_data" in source.details)
    ]
    if not own:
        return []
    index, least = NearIndex.of(text for _, text in own), max(near, _FOLLOWED_SCORE)
    return [own[at] for at in {at for each in sources for _, at in index.nearest(each, least)}]


def _pair(step: Step) -> Pair | None:
    """A person's text, if it is known which source they wrote it for."""
    target, entry = step.target, step.entry
    if not (target and step.is_persons) or target.is_value or step.doubt or step.is_corrected:
        return None
    if entry and entry.flags and step.is_seen and "pairing" in (f.kind for f in entry.read_flags()):
        return None
    source, text = target.details.get("earlier") or (_written_for(step), target.segment.text)
    # Tools fill a catalogue with copies of its source.
    is_translation = source and text.strip() not in ("", source.strip())
    return (source, text) if is_translation and not may_select(source) else None


def _written_for(step: Step) -> str:
    source, entry, target = step.source, step.entry, step.target
    if source and target and step.action in ("kept", "carried"):
        return source.segment.text * (target.details.get("state", "reviewed") == "reviewed")
    return entry.read_wording() if entry and not (source and source.words == entry.source) else ""
