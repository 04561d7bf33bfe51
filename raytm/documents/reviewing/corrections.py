"""The translations that come back in a reviewer's file, each for its own unit."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from raytm.checks.checker import Checker
from raytm.documents.reviewing.sent import SentDocument, SentFile, SentUnit
from raytm.formats.inline import plain_text
from raytm.formats.xliff import words_of
from raytm.segments.message import Message
from raytm.segments.results import Translation
from raytm.segments.units import Unit

_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*[\r\n][ \t\r\n]*")
_TERM_FAULTS = {"term", "forbidden"}
_COUNT = re.compile(r"%(?:\(\w+\)|\d\$)?l{0,2}[diu]|%?\{+ *(?:count|n) *\}+")


class Returned(NamedTuple):
    sent: SentUnit
    translation: Translation


class Corrections:
    """The files that raytm sent out and got back. A later one overrides an earlier one."""

    def __init__(self, paths: Iterable[Path], target: str, checker: Checker) -> None:
        self._files = [file for file in map(SentFile, paths) if file.is_into(target)]
        self._checker, self._asked = checker, set[SentDocument]()
        self._reasons: dict[SentUnit, str] = {}
        self._used: set[SentUnit] = set()

    def __bool__(self) -> bool:
        return bool(self._files)

    def returned(self, path: Path, units: Sequence[Unit]) -> dict[str, Returned]:
        """By id, what a reviewer wrote for a document, confirmed, or read and left as it was."""
        found, by_id = dict[str, Returned](), {unit.id: unit for unit in units}
        for document in filter(None, (each.document_of(path, units) for each in self._files)):
            self._asked.add(document)
            partners = document.partners(units)
            for sent, now in document.leftovers(units, partners).items():
                self._reasons[sent] = why_left_over(now)
            for id, sent in partners.items():
                answer = judge(sent, by_id[id], self._checker)
                is_taken = id in found and found[id].sent.is_reviewed
                if isinstance(answer, str):
                    self._reasons[sent] = answer
                elif sent.is_reviewed:
                    self._used.add(sent)
                    found[id] = Returned(sent, answer)
                # The glossary may have changed since a draft was made.
                elif not is_taken and _TERM_FAULTS.isdisjoint(f.kind for f in answer.flags):
                    found[id] = Returned(sent, answer)
        return found

    def decline(self, sent: SentUnit) -> None:
        self._used.discard(sent)
        self._reasons[sent] = "a person has written another translation into the output"

    def unused(self, is_folder: bool) -> Iterator[str]:
        """A message for each correction that no document has got.

        A file that is for other documents is only a memory. So is the rest of a folder's file,
        when one document of the folder is translated.
        """
        for file in self._files:
            asked = [document for document in file.documents if document in self._asked]
            for document in file.documents if asked and is_folder else asked:
                name = f"{file.path}, " + f"{document.name}, " * (len(file.documents) > 1)
                for sent in document.units:
                    if sent.is_correction and sent not in self._used:
                        reason = self._reasons.get(sent, "its document is gone")
                        text = " ".join(plain_text(sent.target).split())
                        message = f"{name}{sent.id}: this correction is not used as it is"
                        yield f"{message}, since {reason}" + f": {text}" * bool(text)


def judge(sent: SentUnit, unit: Unit, checker: Checker) -> Translation | str:
    """The checked translation, or the reason why it cannot be used."""
    if sent.is_refused:
        return "the reviewer has rejected its target"
    if not all(words_of(each.target) or not words_of(each.source) for each in sent.segments):
        return "one of its segments is empty" if words_of(sent.target) else "it is empty"
    if (line := sent.line_for(unit)) is None:
        return "its inline codes are broken"
    line = (_LINE_BREAK.sub(" ", line) if unit.structure else line).strip(" \t\r\n")
    sources = [unit.source.markup()]
    if isinstance(unit.source, Message) and max(unit.source.numbers, default=0) == 1:
        # The form for one may spell its count.
        sources.append(_COUNT.sub("1", sources[0], count=1))
    best, checked = checker.check_closest(sources, line)
    faults = [flag.message for flag in checked.flags if flag.kind == "placeholder"]
    if faults and isinstance(unit.source, Message):
        return f"it would break the program ({faults[0]})"
    checked = replace(checked, terms=[], unapplied=[]) if best else checked
    if sent.is_reviewed:
        return replace(checked, origin="memory")
    # Only the engine that made a draft could raise some of its doubts.
    kinds = {flag.kind for flag in checked.flags}
    doubts = [flag for flag in sent.flags if not flag.is_fault and flag.kind not in kinds]
    return replace(checked, flags=[*checked.flags, *doubts], matches=sent.matches)


def why_left_over(successor: Unit | None) -> str:
    return "its source has changed" if successor else "its unit is gone"
