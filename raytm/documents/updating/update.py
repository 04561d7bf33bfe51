"""Bringing one output up to date with its source, with nothing lost that a person wrote."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.storage import is_stream, write_bytes
from raytm.documents.document import Document, read_content
from raytm.documents.job import is_language
from raytm.documents.lineage import Unaligned
from raytm.documents.record import END, Entry, Record, origin_of
from raytm.documents.saved import save_file, save_texts, texts_path
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.composing import Composed, compose, frames_of
from raytm.documents.updating.entries import content_hash, entries_of
from raytm.documents.updating.judging import Judge
from raytm.documents.updating.losses import lost_texts
from raytm.documents.updating.plan import Plan
from raytm.documents.updating.steps import FRESH, Step
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.languages.calendar import CALENDAR_LISTS
from raytm.segments.results import Flag, Translation
from raytm.segments.units import Unit

_OVERWRITE = "or give --overwrite, which saves a copy and replaces it"


@dataclass
class Outcome:
    """What an update did, or in a dry run would do."""

    input: Path
    output: Path
    is_new: bool
    is_stale: bool
    counts: Counter[str] = field(default_factory=Counter)
    """The units by their action."""
    units: dict[str, tuple[str, Translation]] = field(default_factory=dict)
    """By id, the plain text and the translation of each unit that is new, checked or flagged."""
    news: list[str] = field(default_factory=list)
    """The ids of those whose flags no earlier run has reported."""
    due: list[tuple[str, str]] = field(default_factory=list)
    """In a dry run, the id of each unit that is stale, and its action."""
    notices: list[str] = field(default_factory=list)

    @property
    def segments(self) -> list[tuple[str, Translation]]:
        """Each distinct text with its translation."""
        return [*{(text, each.text): (text, each) for text, each in self.units.values()}.values()]


class Update:
    """Making it reads the output and decides. Nothing is written before `finish`.

    If it is `thorough`, every unit is checked and reported, and not only those that changed.
    The output `is_copy` if it is known to be only a copy of an earlier source.
    """

    def __init__(
        self,
        source: Document,
        output: Path,
        basis: Basis,
        overwrite: bool = False,
        thorough: bool = False,
        is_copy: bool = False,
    ) -> None:
        self.source, self.output, self._basis, self._thorough = source, output, basis, thorough
        language = basis.languages[1] if source.format.is_multilingual else ""
        self._record = None if is_stream(output) else Record.of(output, language)
        self._before = self._read_output()
        self._entries = self._record.entries if self._record and self._before else []
        # A copy of the source is no translation, unless raytm has recorded it as one.
        is_copy = (
            is_copy or (self._before == source.content and not language)
        ) and not self._entries
        self._replaces = overwrite and bool(self._before) and not is_copy
        is_blank = overwrite or is_copy or not (self._before or b"").strip()
        try:
            self._plan = Plan(
                source, None if is_blank else self._read_target(), self._entries, basis
            )
        except Unaligned:
            raise InputError(
                f"{output} cannot be aligned with {source.path}, and is left as it is.\n"
                f"Give it the paragraphs of its source, {_OVERWRITE}."
            ) from None
        self._frames = frames_of(source)
        if self._plan.target and not self._has_new_frame():
            self._plan.skip_wordless()

    def _read_output(self) -> bytes | None:
        exists = self._record is not None and self.output.is_file()
        return read_content(self.output, self.source.format) if exists else None

    def _read_target(self) -> Document:
        ours, theirs = self._basis.languages[1], self._record.language if self._record else ""
        if (
            self._entries
            and not {ours, theirs} & {UNKNOWN_LANGUAGE, ""}
            and not is_language(theirs, ours)
        ):
            raise InputError(
                f"{self.output} is a translation into {theirs}, and the engine writes {ours}.\n"
                f"Name another output, {_OVERWRITE}."
            )
        known = {entry.target_words for entry in self._entries if entry.target_words}
        try:
            return self.source.translation(self.output, self._before or b"", known)
        except InputError as error:
            raise InputError(f"{str(error).rstrip('.')}, {_OVERWRITE}.") from None

    @cached_property
    def wanted(self) -> list[tuple[Unit, object]]:
        """The units to translate, each with what it shares with those of the same translation."""
        plan, wanted = self._plan, list[tuple[Unit, object]]()
        due = {s.source.id: s for s in plan.steps if s.action in ("added", "changed") and s.source}
        for at, source in enumerate(self.source.found):
            if source.id not in due or source.id in plan.answers:
                continue
            if (unit := source.unit()).state != "locked":
                matches = plan.terms.of(source) if self._basis.memory else ""
                earlier = self._earlier(due[source.id]) or unit.earlier
                unit = replace(unit, neighbours=plan.terms.neighbours(at), earlier=earlier)
                # A match may be flagged for one context and not for another.
                context = unit.context if matches or unit.context in CALENDAR_LISTS else ""
                near = plan.terms.near(source)
                wanted.append((unit, (unit.source, matches, context, near, earlier)))
        return wanted

    def _earlier(self, step: Step) -> tuple[str, str] | None:
        return step.earlier

    def preview(self) -> Outcome:
        outcome = self._outcome()
        for step in self._plan.steps:
            unit = step.source or step.target
            is_due = step.action in (*FRESH, "removed") or step.is_rewritten
            if is_due and unit and not unit.is_value and not outcome.is_new:
                outcome.due.append((unit.id, step.action))
        self._judge(outcome, {})
        return outcome

    def finish(self, translations: Mapping[str, Translation]) -> Outcome:
        """Write the output and its record, given the translations of `wanted` by their ids."""
        plan = self._plan
        answers = plan.without_failures(plan.answers | dict(translations))
        outcome = self._outcome()
        outcome.is_stale |= bool(plan.recommented)
        if outcome.is_stale or plan.target is None:
            composed = compose(plan, answers, self._is_untouched)
        else:
            units = {s.source.id: s.target for s in plan.steps if s.source and s.target}
            composed = Composed(plan.target, units, is_own=self._is_untouched)
        flags = self._judge(outcome, composed.results)
        content = composed.document.content
        if self._record is None:
            write_bytes(self.output, content)
            return outcome

        def prepare() -> None:
            if self._read_output() != self._before:
                raise InputError(
                    f"{self.output} changed while raytm was at work, and is left as it is.\n"
                    "Run again."
                )
            outcome.notices += self._save(composed)

        entries = entries_of(plan, composed, self._frames, flags, self._basis.engine or "")
        origin = origin_of(self.source.path, self.output.resolve().parent)
        new = None if content == self._before else content
        self._record.write(self._basis.languages[1], origin, entries, new, prepare)
        plan.terms.save()
        return outcome

    def _outcome(self) -> Outcome:
        plan, steps = self._plan, self._plan.steps
        counts = Counter[str](
            "changed" if step.action == "carried" else step.action
            for step in steps
            if (unit := step.source or step.target) and unit.has_letters
        )
        is_stale = plan.target is None or self._has_new_frame()
        is_stale |= any(s.action in FRESH or s.action == "removed" or s.is_rewritten for s in steps)
        is_stale |= bool(plan.target and plan.target.is_mislabelled and plan.is_translated)
        return Outcome(self.source.path, self.output, plan.target is None, is_stale, counts)

    def _has_new_frame(self) -> bool:
        """Whether the source has changed outside its units, or has them in another order."""
        plan, frames = self._plan, self._frames
        if plan.end is None or self.source.format.is_catalogue:
            return False
        if self.source.format.is_archive and self._is_untouched:
            return plan.end.source != content_hash(self.source.content)
        known = [(s.source, s.entry) for s in plan.steps if s.source and s.entry and s.entry.source]
        before = {entry.key: entry.after for entry in self._entries}
        extras = {entry.key for entry in self._entries if not entry.source}
        last = ""
        for source, entry in known:
            after = entry.after
            while after in extras:
                extras.remove(after)
                after = before[after]
            if after != last or entry.source_frame != frames.get(source.id, ""):
                return True
            last = entry.key
        return plan.end.source_frame != frames[END]

    @cached_property
    def _is_untouched(self) -> bool:
        target = self._plan.target
        return target is None or has_own_frames(target, self._entries)

    def _judge(
        self, outcome: Outcome, results: Mapping[str, tuple[str, Translation]]
    ) -> dict[int, list[Flag]]:
        """Fill in the outcome's units. Returns their flags, by the numbers of their steps."""
        saved_in = "/".join(texts_path(self.output).parts[-2:])
        flags = dict[int, list[Flag]]()
        for each in Judge(self._plan, self._basis, self._thorough, saved_in).units(results):
            outcome.units[each.id] = each.source, each.translation
            outcome.news += [each.id] * each.is_news
            flags[each.step] = each.translation.flags
        return flags

    def _save(self, composed: Composed) -> Iterator[str]:
        """Save whatever a person wrote that the new content is not seen to have."""
        if self._before is None or composed.document.content == self._before:
            return
        if composed.loses_frames or (self._replaces and not self._is_all_own()):
            path = save_file(self.output, self._before)
            why = "it is replaced" if self._replaces else "its layout now follows the source's"
            yield f"{self.output}: {why}, and the file as people left it is saved as {path}"
        if lost := lost_texts(self._plan, composed):
            path = save_texts(self.output, lost)
            yield f"{self.output}: people's texts that left it are saved in {path}: {len(lost):,}"

    def _is_all_own(self) -> bool:
        try:
            return is_all_own(self._read_target(), self._entries)
        except InputError:
            return False


def has_own_frames(target: Document, entries: list[Entry]) -> bool:
    """Whether raytm wrote all of an output that is no unit."""
    if target.format.is_archive:
        return any(e.key == END and e.target == content_hash(target.content) for e in entries)
    return set(frames_of(target).values()) <= {entry.target_frame for entry in entries}


def is_all_own(target: Document, entries: list[Entry]) -> bool:
    """Whether no person has edited an output."""
    own = {entry.target for entry in entries if not entry.is_persons}
    # An entry that a bilingual source had translated itself is recorded as a whole.
    units = target.values if target.format.reader else (*target.found, *target.values)
    return all(each.whole in own for each in units) and has_own_frames(target, entries)
