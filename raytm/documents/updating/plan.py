"""What an update does with each unit."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from raytm.documents.document import Document
from raytm.documents.job import CATEGORIES, Found
from raytm.documents.lineage import Trace, trace
from raytm.documents.pairing import with_target
from raytm.documents.record import END, ENGINE, MEMORY, NOBODY, PERSON, Entry
from raytm.documents.updating.basis import Basis, key_of_source
from raytm.segments.results import Flag, Translation
from raytm.segments.segment import Segment

Action = Literal["added", "changed", "carried", "kept", "removed", "extra", "ignored"]
"""Words that are `carried` stay, and get the source's new markup or key. An `extra` unit has no
source, and stays. One that is `ignored` is neither counted nor written."""
_PLURAL_FORM = re.compile(rf"[_.\[](?:{'|'.join(CATEGORIES)})\]?\Z")


@dataclass(slots=True)
class Step:
    action: Action
    source: Found | None
    entry: Entry | None
    target: Found | None
    is_persons: bool
    """Whether the output has a text for it that raytm is not known to have written."""
    doubt: Flag | None = None
    failure: Flag | None = None
    """Set if it keeps an old text only because the engine gave no new one."""
    is_corrected: bool = False
    """Whether it changes only because a reviewer has sent back another text."""

    @property
    def is_seen(self) -> bool:
        """Whether the output's text is the one that the record knows."""
        return bool(self.entry and self.target and self.entry.target == self.target.whole)


def has_failed(translation: Translation) -> bool:
    return bool(translation.error) or any(flag.kind == "empty" for flag in translation.flags)


class Plan:
    def __init__(
        self, source: Document, target: Document | None, entries: Sequence[Entry], basis: Basis
    ) -> None:
        self.source, self.target, self._basis = source, target, basis
        self.end = next((entry for entry in entries if entry.key == END), None)
        self._ours = {member.id: member for member in source.members}
        self._theirs = {member.id: member for member in target.members} if target else {}
        self._holders = {found.member for found in source.found}
        sources = [*source.found, *source.values]
        if target:
            traces = trace(sources, entries, [*target.found, *target.values])
        else:
            traces = [Trace(each, None, None) for each in sources]
        self.steps = [*map(self._decide, traces)]
        self._follow_new_keys()
        self._doubt_further_plurals()
        self.answers: dict[str, Translation] = {}
        """By id, the translations that a reviewer has sent back. No engine is asked for them."""
        if basis.corrections:
            self._take_corrections()

    def neighbours(self, source: Found) -> tuple[str, str]:
        return self._neighbours.get(source.id, ("", "")) if self._basis.memory else ("", "")

    @cached_property
    def _neighbours(self) -> dict[str, tuple[str, str]]:
        keys = ["", *map(key_of_source, self.source.found), ""]
        return {each.id: (keys[at], keys[at + 2]) for at, each in enumerate(self.source.found)}

    def terms(self, source: Found, target: Found | None) -> str:
        if not (self._basis.glossary or self._basis.memory) or source.is_value:
            return ""
        text = target.segment.text if target else ""
        # It is asked before the decision, and again for the record.
        if (known := self._terms.get((source.id, text))) is None:
            known = self._terms[source.id, text] = self._basis.terms(
                source, self.neighbours(source), text
            )
        return known

    @cached_property
    def _terms(self) -> dict[tuple[str, str], str]:
        return {}

    def _decide(self, each: Trace) -> Step:
        source, entry, target = each.source, each.entry, each.target
        is_persons = bool(
            target
            and not (entry and entry.target == target.whole and entry.writer != PERSON)
            and (target.segment.text.strip() or target.segment.codes)
        )
        step = Step("kept", source, entry, target, is_persons)
        if source is None:
            step.action = "removed" if entry and entry.source else "extra"
            if target and self.source.format.reader and target.member in self._ours:
                step.action = "ignored"
        elif target is None or (target.is_blank and not source.is_blank):
            is_optional = self.target and source.is_value and self._ours[source.id].is_optional
            step.action = "ignored" if is_optional else "added"
        else:
            step.action = self._action(source, entry, target, is_persons)
        if each.is_doubtful and is_persons and target:
            step.doubt = Flag("pairing", f"was paired with {target.id} of the output by a guess")
        return step

    def _action(
        self, source: Found, entry: Entry | None, target: Found, is_persons: bool
    ) -> Action:
        if self.source.format.reader:
            # A bilingual file says itself what each of its translations was written for.
            ours, theirs = self._ours[source.member], self._theirs[target.member]
            if source.is_value and source.id in self._holders:
                return "kept"
            if not source.is_value and (theirs.is_stale or theirs.source != ours.source):
                return "changed"
            if is_persons and not source.is_value:
                return "kept"
        if not (entry and entry.source):
            return "kept"
        if entry.source != source.words:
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
        if entry.writer == MEMORY and not self._basis.memory:
            return False
        if self._basis.engine not in (None, entry.engine):
            return True
        return self._basis.knows_glossary and entry.terms != self.terms(source, target)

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
                if step.is_persons and not sent.was_sent_as(old, unit):
                    self._basis.corrections.decline(sent)
                    continue
                step.action, step.is_corrected = "changed", True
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

    def _follow_new_keys(self) -> None:
        """A key that replaces another with the same source gets that one's translation."""
        removed = defaultdict[str, list[Step]](list)
        for step in self.steps:
            if (
                step.action == "removed"
                and step.is_persons
                and step.entry
                and not step.entry.structure
            ):
                removed[step.entry.source].append(step)
        for step in self.steps if removed else ():
            source = step.source
            if step.action == "added" and source and not (source.is_value or source.is_placed):
                match removed.get(source.words):
                    case [Step(target=Found() as old) as gone] if not old.is_value:
                        gone.is_persons = False
                        step.action, step.target, step.is_persons = "carried", old, True
                        step.doubt = Flag(
                            "update", f"has the translation of {old.id}, which is gone"
                        )

    def _doubt_further_plurals(self) -> None:
        """A form that only the target language has was written for the old source too."""
        changed = {
            _PLURAL_FORM.sub("", step.source.id)
            for step in self.steps
            if step.action == "changed" and step.source and step.entry
            if step.entry.source != step.source.words and _PLURAL_FORM.search(step.source.id)
        }
        for step in self.steps if changed else ():
            if (
                step.action == "extra"
                and step.target
                and _PLURAL_FORM.sub("", step.target.id) in changed
            ):
                step.doubt = Flag(
                    "update", "is a plural form of a message whose source has changed"
                )
