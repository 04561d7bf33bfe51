"""Translating a document into the XLIFF file that goes to a reviewer."""

import os
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from raytm.core.errors import InputError
from raytm.documents.document import Document
from raytm.documents.formats import FORMATS, format_of
from raytm.documents.reviewing.corrections import judge, why_left_over
from raytm.documents.reviewing.outgoing import Outgoing
from raytm.documents.updating.basis import Basis
from raytm.documents.updating.earlier import PeoplesTexts
from raytm.documents.updating.steps import Step
from raytm.documents.updating.update import Outcome, Update
from raytm.formats.inline import plain_text
from raytm.segments.results import Flag, Translation
from raytm.segments.units import Unit


def is_sent_out(source: Path, output: Path, format: str | None) -> bool:
    """Whether the output's name asks for XLIFF, and the input is something else."""
    suffix = output.suffix.lower()
    if suffix not in FORMATS["xliff"].suffixes.split() or output.is_dir():
        return False
    if not source.is_dir() and format_of(source, format) == "xliff":
        return False
    if suffix not in (".xlf", ".xliff"):
        raise InputError(
            f"{output}: raytm writes standard XLIFF, and not a tool's own kind.\n"
            f"Name the output {output.with_suffix('.xlf')}."
        )
    return True


class Sending(Update):
    """The first translation of a document, less the units on which a reviewer has worked.

    A document is named by its path in its `folder`. Nothing is written before `Outgoing.write`.
    """

    def __init__(
        self, source: Document, outgoing: Outgoing, basis: Basis, folder: Path | None = None
    ) -> None:
        super().__init__(source, Path(os.devnull), basis)
        name = source.path.relative_to(folder or source.path.parent).as_posix()
        self._section = outgoing.section(name, source.units, is_alone=folder is None)
        self._outgoing = outgoing

    @cached_property
    def wanted(self) -> list[tuple[Unit, object]]:
        return [each for each in super().wanted if each[0].id not in self._section.kept]

    def _earlier(self, step: Step) -> tuple[str, str] | None:
        return self._reviewed.nearest(step.source.segment.text) if step.source else None

    @cached_property
    def _reviewed(self) -> PeoplesTexts:
        """The reviewer's work, which serves the drafts that are made again."""
        work = *self._section.leftovers, *self._section.kept.values()
        reviewed = (sent for sent in work if sent.is_reviewed and not sent.is_refused)
        pairs = ((plain_text(sent.source), plain_text(sent.target)) for sent in reviewed)
        return PeoplesTexts([pair for pair in pairs if pair[1].strip()], self._basis)

    def preview(self) -> Outcome:
        section = self._section
        added = [unit.id for unit in section.units if unit.id not in section.partners]
        counts = Counter(added=len(added), kept=len(section.partners), removed=section.removed)
        is_new, is_stale = section.earlier is None, bool(added or section.removed)
        return Outcome(self.source.path, self._outgoing.path, is_new, is_stale or is_new, counts)

    def finish(self, translations: Mapping[str, Translation]) -> Outcome:
        section, outcome = self._section, self.preview()
        answers = self._plan.answers | dict(translations)
        found = {each.id: each for each in self.source.found}
        for unit in section.units:
            if sent := section.kept.get(unit.id):
                answer = judge(sent, unit, self._basis.checker)
                if isinstance(answer, str):
                    flag = Flag("update", f"cannot be used as it is, since {answer}")
                    answer = Translation("", flags=[flag])
            else:
                answer = answers[unit.id]
                outcome.news.append(unit.id)
            _, source, shown = found[unit.id].restore(answer)
            outcome.units[unit.id] = source, shown
            answers[unit.id] = replace(answer, flags=shown.flags)
        changed = section.fill(answers)
        outcome.counts.update(changed=changed, kept=-changed)
        outcome.is_stale |= bool(changed)
        outcome.notices += (
            f"{self._outgoing.path}, {sent.id}: a reviewer's work is set aside at the end, since "
            f"{why_left_over(successor)}: {' '.join(plain_text(sent.target).split())}"
            for sent, successor in section.leftovers.items()
            if not sent.is_set_aside
        )
        return outcome
