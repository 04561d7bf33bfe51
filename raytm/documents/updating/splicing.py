"""Merging a text that was written anew from its source with the one that people have worked on.

Both are blocks of units with a frame between them: markup, code, times and white space. A block
that is kept comes from the old text, exactly as it is written there. So does the frame, unless the
source has changed it.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rapidfuzz import fuzz

from raytm.documents.alignment import Link, stretches
from raytm.documents.editing import line_end
from raytm.documents.found import Found
from raytm.documents.lineage import in_order
from raytm.documents.record import END, Entry, hash_of
from raytm.segments.segment import Span

_OWN_LINES = re.compile(r"[^\r\n]*(?:\r?\n(?:=+|-+)[ \t]*(?=\r?\n|\Z))?")
_REST_OF_CUE = re.compile(r"[^\r\n]*(?:\r?\n[ \t]*\S[^\r\n]*)*")
_START_TAG = re.compile(r"<(\w+)[^<>]*>\s*\Z")


class Block(NamedTuple):
    """Units that share a place, as a paragraph does with the description of its image."""

    start: int
    end: int
    ids: list[str]


def blocks_of(units: Sequence[Found]) -> list[Block]:
    blocks = list[Block]()
    for start, end, id in sorted(
        (*unit.details["span"], unit.id) for unit in units if "span" in unit.details
    ):
        if blocks and start < blocks[-1].end:
            blocks[-1].ids.append(id)
            blocks[-1] = blocks[-1]._replace(end=max(end, blocks[-1].end))
        else:
            blocks.append(Block(start, end, [id]))
    return blocks


class Layout:
    def __init__(self, text: str, units: Sequence[Found]) -> None:
        self.text, self.blocks = text, blocks_of(units)
        self.numbers = {id: at for at, block in enumerate(self.blocks) for id in block.ids}

    def gap(self, before: int) -> Span:
        """The frame before a block, or after the last one."""
        start = self.blocks[before - 1].end if before else 0
        return start, self.blocks[before].start if before < len(self.blocks) else len(self.text)

    def frame(self, before: int) -> str:
        return self.text[slice(*self.gap(before))]

    def frames(self) -> dict[str, str]:
        """By each unit's id, the hash of the frame before it."""
        hashes = [frame_hash(self.frame(at)) for at in range(len(self.blocks) + 1)]
        return {id: hashes[at] for id, at in self.numbers.items()} | {END: hashes[-1]}


def frame_hash(frame: str) -> str:
    return hash_of(frame.replace("\r\n", "\n"))


@dataclass
class Splice:
    new: Layout
    old: Layout
    partners: Mapping[str, str]
    """By their ids in the new text, the ids in the old one."""
    kept: Collection[str]
    """The old units that stay as they are written, with or without a partner."""
    history: Mapping[str, Entry]
    """By the ids of the old units."""
    source_frames: Mapping[str, str]
    """By the ids of the new units."""
    whole: Callable[[str, Span], Span]
    """From a unit's span to that of the paragraph, the element or the cue that holds it."""
    lost_frames: int = 0
    """How many of a person's changes to the frame had no place."""
    _written: set[str] = field(default_factory=set)
    _pairs: dict[int, int] = field(default_factory=dict)
    _paired: set[str] = field(default_factory=set)

    def text(self) -> str:
        self._written = {entry.target_frame for entry in self.history.values()}
        self._paired = set(self.partners.values())
        for new, old in self.partners.items():
            if new in self.new.numbers and old in self.old.numbers:
                self._pairs[self.new.numbers[new]] = self.old.numbers[old]
        anchors = in_order(
            [Link(*pair) for pair in {j: (i, j) for i, j in self._pairs.items()}.values()]
        )
        parts, newline = list[str](), line_end(self.old.text)
        for ours, theirs in stretches(anchors, len(self.new.blocks), len(self.old.blocks)):
            parts.append(self._between(ours, theirs))
            parts += [self._block(ours.stop)] if ours.stop < len(self.new.blocks) else []
        text = "".join(parts)
        is_converted = "\n" in self.old.text and newline != line_end(self.new.text)
        return re.sub(r"\r?\n", newline, text) if is_converted else text

    def _block(self, at: int) -> str:
        block = self.new.blocks[at]
        if at in self._pairs:
            old = self.old.blocks[self._pairs[at]]
            is_covered = all(self.partners.get(id) in old.ids for id in block.ids)
            if is_covered and all(id in self.kept for id in old.ids):
                return self.old.text[old.start : old.end]
        return self.new.text[block.start : block.end]

    def _is_extra(self, at: int) -> bool:
        return all(id in self.kept and id not in self._paired for id in self.old.blocks[at].ids)

    def _source_frame(self, before: int) -> str | None:
        ids = self.new.blocks[before].ids if before < len(self.new.blocks) else [END]
        return next((self.source_frames[id] for id in ids if id in self.source_frames), None)

    def _former_frame(self, before: int) -> str:
        """What the source had before an old block, if that is known."""
        ids = self.old.blocks[before].ids if before < len(self.old.blocks) else [END]
        return next((self.history[id].source_frame for id in ids if id in self.history), "")

    def _between(self, ours: range, theirs: range) -> str:
        """What stands between two blocks that both texts have."""
        extras = [at for at in theirs if self._is_extra(at)]
        is_still = self._former_frame(theirs.stop) in ("", self._source_frame(ours.stop))
        if not ours and len(extras) == len(theirs) and is_still:
            return self.old.text[self.old.gap(theirs.start)[0] : self.old.gap(theirs.stop)[1]]
        frames = {at: self.new.frame(at) for at in (*ours, ours.stop)}
        self._keep_frames(frames, theirs, extras)
        text = "".join(frames[at] + self._block(at) for at in ours) + frames[ours.stop]
        return self._with_extras(text, ours, extras) if extras else text

    def _keep_frames(self, frames: dict[int, str], theirs: range, extras: list[int]) -> None:
        """Put a person's frame in the place of the source's that it was made from."""
        lines = {line.strip() for frame in frames.values() for line in frame.splitlines()} | {""}
        free = dict(frames)
        for before in *theirs, theirs.stop:
            start, end = self.old.gap(before)
            old, former = self.old.text[start:end], self._former_frame(before)
            # An extra block takes its own tags along.
            start = max(start, self._whole(before - 1)[1]) if before - 1 in extras else start
            end = min(end, self._whole(before)[0]) if before in extras else end
            own = {line.strip() for line in self.old.text[start:end].splitlines()}
            if frame_hash(old) in self._written or own <= lines:
                continue
            fitting = [
                at
                for at, frame in free.items()
                if (former == self._source_frame(at) if former else _edges(frame) == _edges(old))
            ]
            if fitting and not extras:
                best = max(fitting, key=lambda at: fuzz.ratio(free[at], old))
                frames[best] = old
                del free[best]
            else:
                self.lost_frames += 1

    def _whole(self, at: int) -> Span:
        return self.whole(self.old.text, self.old.blocks[at][:2])

    def _with_extras(self, text: str, ours: range, extras: list[int]) -> str:
        """The stretch with a person's own blocks, which go after the block before it."""
        pieces, old = list[tuple[str, str]](), self.old
        others = [
            old.blocks[at] for at in (extras[0] - 1, extras[-1] + 1) if 0 <= at < len(old.blocks)
        ]
        for start, end in dict.fromkeys(map(self._whole, extras)):
            if not any(start < block.end and block.start < end for block in others):
                before = old.text[max(0, start - 200) : start]
                pieces.append(
                    (before[len(before.rstrip()) :] or "\n\n" * (not start), old.text[start:end])
                )
        if ours.start:
            block = self.new.blocks[ours.start - 1]
            at = self.whole(self.new.text, block[:2])[1] - block.end
            written = "".join(space + piece for space, piece in pieces)
        elif self.new.blocks:
            at = self.whole(self.new.text, self.new.blocks[0][:2])[0]
            written = "".join(piece + space for space, piece in pieces)
        else:
            return text
        # It cannot go inside a row of a table.
        return (
            text[:at] + written + text[at:]
            if at <= len(self.new.frame(ours.start))
            and text.startswith(self.new.frame(ours.start)[:at])
            else text
        )


def _edges(frame: str) -> tuple[str, str]:
    """What a frame has on the lines of the blocks before it and after it."""
    return frame.partition("\n")[0].strip(), frame.rpartition("\n")[2].strip()


def whole_lines(text: str, span: Span) -> Span:
    found = _OWN_LINES.match(text, span[1])
    return text.rfind("\n", 0, span[0]) + 1, found.end() if found else span[1]


def whole_cues(text: str, span: Span) -> Span:
    starts = (
        at + len(gap)
        for gap in ("\n\n", "\n\r\n")
        if (at := text.rfind(gap, max(0, span[0] - 2000), span[0])) >= 0
    )
    found = _REST_OF_CUE.match(text, span[1])
    return max(starts, default=0), found.end() if found else span[1]


def whole_element(text: str, span: Span) -> Span:
    opening = _START_TAG.search(text, max(0, span[0] - 2000), span[0])
    closing = opening and re.compile(rf"\s*</{opening[1]}\s*>").match(text, span[1])
    return (opening.start(), closing.end()) if opening and closing else span
