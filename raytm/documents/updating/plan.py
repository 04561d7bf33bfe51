"""What an update does with each unit."""

from collections.abc import Sequence
from functools import cached_property

from raytm.documents.document import Document
from raytm.documents.found import Found
from raytm.documents.lineage import Trace, likeness, sketch_of, trace
from raytm.documents.members import Member
from raytm.documents.pairing import with_target
from raytm.documents.record import END, ENGINE, MEMORY, NOBODY, Entry
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.comments import with_new_comments
from raytm.documents.updating.earlier import build_on_peoples_texts
from raytm.documents.updating.forms import settle_forms
from raytm.documents.updating.keys import follow_new_keys
from raytm.documents.updating.steps import FRESH, Action, Step
from raytm.documents.updating.terms import UnitTerms
from raytm.segments.results import Flag, Translation
from raytm.segments.segment import Segment

_REWRITTEN = Flag(
    "pairing", "changed along with its source, and may have been written for the old one"
)
_MISFITS = {"number", "quantity", "placeholder", "negation", "omission", "addition"}
"""The flags which show that a text translates another source."""


def has_failed(translation: Translation) -> bool:
    return bool(translation.error) or any(flag.kind == "empty" for flag in translation.flags)


class Plan:
    def __init__(
        self, source: Document, target: Document | None, entries: Sequence[Entry], basis: Basis
    ) -> None:
        self.source, self.target, self._basis = source, target, basis
        self.end = next((entry for entry in entries if entry.key == END), None)
        self.terms, self._has_memory = UnitTerms(source, basis), bool(basis.memory)
        sources = [*source.found, *source.values]
        if target:
            traces = trace(sources, entries, [*target.found, *target.values])
        else:
            traces = [Trace(each, None, None) for each in sources]
        self.steps = [*map(self._decide, traces)]
        settle_forms(self.steps, is_copy=bool(target) and not self.is_translated)
        follow_new_keys(self.steps)
        self.answers: dict[str, Translation] = {}
        """By id, the translations that a reviewer has sent back. No engine is asked for them."""
        if basis.corrections:
            self._take_corrections()
        if target:
            build_on_peoples_texts(self.steps, basis)

    @property
    def is_translated(self) -> bool:
        """Whether there is an output, and it is not the very bytes of its source."""
        return self.target is not None and self.target.content != self.source.content

    @cached_property
    def _ours(self) -> dict[str, Member]:
        return {member.id: member for member in self.source.members}

    @cached_property
    def _theirs(self) -> dict[str, Member]:
        return {member.id: member for member in self.target.members} if self.target else {}

    @cached_property
    def _holders(self) -> set[str]:
        return {found.member for found in self.source.found}

    def fresh_members(self) -> set[str]:
        """Those that are written anew."""
        return {step.source.member for step in self.steps if step.action in FRESH and step.source}

    @cached_property
    def recommented(self) -> dict[str, str]:
        """By id, the new text of each entry of a bilingual file that only gets other comments."""
        if not (self.target and self.source.format.reader):
            return {}
        fresh = self.fresh_members()
        ids = (
            source.id
            for step in self.steps
            if (source := step.source) and source.is_value and step.action == "kept"
            if source.id not in fresh and not (step.entry and step.entry.source == source.words)
        )
        return with_new_comments(self.source, self.target, ids)

    def _decide(self, each: Trace) -> Step:
        source, entry, target = each.source, each.entry, each.target
        if source and entry and target and self._is_settled(source, entry, target):
            return Step("kept", source, entry, target, entry.is_persons, is_settled=True)
        is_blank = target is None or target.is_blank
        is_own = entry and target and entry.target == target.whole and not entry.is_persons
        step = Step("kept", source, entry, target, not (is_blank or is_own))
        if source is None:
            step.action = "removed" if entry and entry.source else "extra"
            if target and self.source.format.reader and target.member in self._ours:
                step.action = "ignored"
        elif target is None or (is_blank and not source.is_blank):
            step.action = "ignored" if self.target and self._can_lack(source, target) else "added"
        else:
            step.action = self._action(source, entry, target, step.is_persons)
            if entry and entry.source == source.words and not step.is_persons:
                step.has_new_match = self._has_other_near_match(source, entry)
            if step.is_persons and each.is_doubtful:
                step.doubt = Flag(
                    "pairing", f"was paired with {target.id} of the output by a guess"
                )
            elif step.action == "changed" and entry and self._is_rewritten(source, entry, target):
                step.action, step.doubt, step.is_rewritten = "kept", _REWRITTEN, True
        return step

    def _is_settled(self, source: Found, entry: Entry, target: Found) -> bool:
        """Nearly every string of a large catalogue is, and so needs no further work."""
        return (
            entry.target == target.whole
            and entry.source == source.words
            and (entry.codes or entry.source) == source.whole
            and entry.engine in ("", self._basis.engine)
            and entry.terms == self.terms.of(source, target)
            and not self._has_other_near_match(source, entry)
            and not (entry.writer == NOBODY or entry.structure or self.source.format.reader)
            and not (target.is_blank or "is_data" in source.details)
        )

    def _can_lack(self, source: Found, target: Found | None) -> bool:
        if source.is_value:
            return self._ours[source.id].is_optional
        # A translator may have given an entry other variants than its source has.
        return not target and self.source.format.is_multilingual and source.member in self._approved

    @cached_property
    def _approved(self) -> set[str]:
        found = self.target.found if self.target else ()
        return {each.member for each in found if each.details.get("state") == "reviewed"}

    def _is_rewritten(self, source: Found, entry: Entry, target: Found) -> bool:
        """Whether a person changed the text since the last run, and it fits its new source."""
        if self.source.format.reader or source.is_value or entry.target == target.whole:
            return False
        if source.is_placed:
            stayed = likeness(entry.target_sketch, sketch_of(target.segment.text))
            # A word that was mended does not translate a paragraph that was replaced.
            is_small = stayed - likeness(entry.source_sketch, sketch_of(source.segment.text)) > 0.5
            if is_small or entry.target_words == target.words:
                return False
        return _MISFITS.isdisjoint(flag.kind for flag in self._basis.check(source, target)[1].flags)

    def _action(
        self, source: Found, entry: Entry | None, target: Found, is_persons: bool
    ) -> Action:
        if self.source.format.reader:
            # A bilingual file says itself what each of its translations was written for.
            ours, theirs = self._ours[source.member], self._theirs[target.member]
            if source.is_value and (source.id in self._holders or source.whole == target.whole):
                return "kept"
            if not source.is_value and (theirs.is_stale or theirs.source != ours.source):
                return "changed"
            if is_persons and not source.is_value and ours.source is not None:
                return "kept"
        if not (entry and entry.source):
            return "kept"
        if entry.source != source.words:
            return "changed"
        if source.details.get("is_data") and not is_persons and source.whole != target.whole:
            return "changed"
        if not is_persons and (
            entry.writer == NOBODY or (entry.engine and self._is_outdated(source, entry, target))
        ):
            return "changed"
        if (entry.codes or entry.source) == source.whole:
            return "kept"
        tags = (sorted(tag[:2] for tag, _ in each.unit().tags) for each in (source, target))
        return "carried" if is_persons or next(tags) == next(tags) else "changed"

    def _is_outdated(self, source: Found, entry: Entry, target: Found) -> bool:
        # To leave out a memory is not to ask for the engine's words in place of its own.
        if entry.writer == MEMORY and not self._has_memory:
            return False
        if self._basis.engine not in (None, entry.engine):
            return True
        if self._basis.knows_glossary and entry.terms != self.terms.of(source, target):
            return True
        return self._has_other_near_match(source, entry)

    def _has_other_near_match(self, source: Found, entry: Entry) -> bool:
        return self._has_memory and entry.writer == ENGINE and entry.near != self.terms.near(source)

    def _take_corrections(self) -> None:
        """A correction replaces raytm's text, and a person's only if it was made on that text."""
        returned = self._basis.corrections.returned(self.source.path, self.source.units)
        for step in self.steps:
            if not step.source or step.source.is_value or step.source.id not in returned:
                continue
            (sent, new), unit = returned[step.source.id], step.source.unit()
            if step.target and step.action in ("kept", "carried"):
                old = (with_target(unit, step.target.unit()).target or Segment("")).markup()
                is_engines = not step.is_persons and step.entry and step.entry.writer == ENGINE
                is_same = old == new.text
                # A text that a reviewer has confirmed is no longer the engine's to redo.
                if is_engines and is_same and not sent.is_reviewed:
                    continue
                if not is_engines and (is_same or not sent.is_reviewed):
                    continue
                is_reviewers = step.is_seen and step.entry and step.entry.writer == MEMORY
                if step.is_persons and not is_reviewers and not sent.was_sent_as(old, unit):
                    self._basis.corrections.decline(sent)
                    continue
                step.action, step.is_corrected, step.is_settled = "changed", True, False
            self.answers[unit.id] = new

    def without_failures(self, answers: dict[str, Translation]) -> dict[str, Translation]:
        """Where the engine gave nothing, an old text stays if it is better than the source."""
        for step in self.steps:
            source, entry = step.source, step.entry
            answer = answers.get(source.id) if source and step.action == "changed" else None
            if not (source and answer and has_failed(answer)):
                continue
            if step.is_persons or (
                entry and entry.writer != NOBODY and entry.source == source.words
            ):
                reason = (answers.pop(source.id).error or "the new one is empty").partition(".\n")[
                    0
                ]
                step.action = "kept"
                step.failure = Flag("empty", f"keeps its old translation, since {reason}")
        return answers

    def skip_wordless(self) -> None:
        """A translation with no words, such as a number, reads as no unit, but is not missing.

        It is only made again when its file is written anyway.
        """

        def is_wordless(source: Found | None, entry: Entry | None) -> bool:
            if not (source and entry) or entry.target or entry.writer not in (ENGINE, MEMORY):
                return False
            is_same = (entry.codes or entry.source) == source.whole
            return is_same and self._basis.engine in (None, entry.engine)

        due = [step for step in self.steps if step.action not in ("kept", "extra", "ignored")]
        if all(is_wordless(step.source, step.entry) for step in due):
            for step in due:
                step.action = "kept"
