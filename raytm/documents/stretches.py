"""A word processor's paragraph: stretches of text that each have a look, and marks between them."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from raytm.documents.found import Details
from raytm.documents.job import Job
from raytm.documents.long_blocks import translate_block
from raytm.documents.pieces import LINK, SegmentBuilder, is_script, pieces_of
from raytm.segments.results import Flag
from raytm.segments.segment import Segment

_FORMAT = "\0"
"""Starts a code that holds a stretch's properties, as no XML can."""
_ENDED = re.compile(r"""[.!?:。！？]["'”’)]*\s*\Z""")
_TRACKED = Flag(
    "untranslated",
    "has a tracked change, and is right only with it accepted; accept or reject it in the source",
)


@dataclass
class Stretch:
    properties: str
    """As the file writes them."""
    look: str
    """What a reader sees of the properties."""
    text: str
    level: int = 0
    """1 if it is raised, and -1 if it is lowered."""
    is_aside: bool = False
    """Whether it is hidden or struck out, and so no part of the sentence round it."""
    is_inserted: bool = False


@dataclass
class Mark:
    """Anything else in a paragraph. `kind` is the method of the builder that takes it."""

    kind: str
    written: str
    name: str = ""


Item = Stretch | Mark


class Paragraph(ABC):
    def __init__(self) -> None:
        self.items: list[Item] = []
        self.insertions = 0
        """How many tracked insertions the next text is in."""
        self.has_deletion = False

    @abstractmethod
    def run(self, properties: str, text: str) -> str:
        """A text as the file writes it."""

    def add(self, stretch: Stretch) -> None:
        """Neighbours that look the same are merged."""
        last = self.items[-1] if self.items else None
        if isinstance(last, Stretch) and last.look == stretch.look:
            last.text += stretch.text
        elif stretch.text:
            self.items.append(replace(stretch, is_inserted=self.insertions > 0))

    def written(self, items: Iterable[Item]) -> str:
        return "".join(
            item.written if isinstance(item, Mark) else self.run(item.properties, item.text)
            for item in items
        )

    def translate(self, job: Job, details: Details, style: str) -> str | None:
        """Its new content, or None if nothing changes. `style` is the look of the whole."""
        changes = job.changes
        written = self._translate(self._with_asides(job, details), job, details, style)
        if job.changes > changes and self._has_unsafe_change():
            text, result = job.results[id := next(reversed(job.results))]
            job.results[id] = text, replace(result, flags=[*result.flags, _TRACKED])
        elif self.has_deletion and not any(map(_has_words, _stretches(self.items))):
            job.warn(f"{details['id']} has deleted text, which is not translated")
        return written if job.changes > changes else None

    def _has_unsafe_change(self) -> bool:
        """Whether rejecting its changes would leave anything but whole, translated sentences."""
        return self.has_deletion or any(
            one.is_inserted != other.is_inserted and not _ENDED.search(one.text[-20:])
            for one, other in pairwise(each for each in _stretches(self.items) if _has_words(each))
        )

    def _with_asides(self, job: Job, details: Details) -> list[Item]:
        """The items, with a mark for each aside, whose words are translated by themselves."""
        if not any(_has_words(each) and not each.is_aside for each in _stretches(self.items)):
            return self.items
        groups = [list(group) for _, group in groupby(self.items, _is_aside)]
        texts = [" ", *("".join(each.text for each in _stretches(g)) or " " for g in groups), " "]
        own, items = details | {"id": f"{details['id']}, aside", "structure": "aside"}, list[Item]()
        for group, before, text, after in zip(groups, texts, texts[1:], texts[2:], strict=False):
            if _is_aside(group[0]) and text.strip():
                parts_words = text != text.strip() and (before[-1] + after[0]).isalnum()
                written = self._translate(group, job, own, "")
                items.append(Mark("space" if parts_words else "point", written))
            else:
                items += group
        return items

    def _translate(self, items: Sequence[Item], job: Job, details: Details, style: str) -> str:
        base, looks = _base(items), dict.fromkeys(each.look for each in _stretches(items))
        source = self._segment(items, base)
        new = translate_block(job, source, **details | {"layout": "|".join([*looks, style])})
        parts, properties = [], [base.properties]
        for text, code in pieces_of(new):
            if not code:
                parts.append(self.run(properties[-1], text))
            elif not code.original.startswith(_FORMAT):
                parts.append(code.original)
            elif code.kind == "open":
                properties.append(code.original[1:])
            else:
                properties.pop()
        return "".join(parts)

    def _segment(self, items: Sequence[Item], base: Stretch) -> Segment:
        builder = SegmentBuilder()
        for item in items:
            if isinstance(item, Mark):
                if item.kind in ("open", "close"):
                    getattr(builder, item.kind)(item.name, item.written)
                else:
                    builder.code(item.kind, item.written, item.name)
            elif item.look == base.look or item.text == " ":
                builder.text(item.text)
            elif item.level and is_script(item.text):
                builder.script(self.written([item]), item.text, item.level < 0)
            else:
                builder.open("run", _FORMAT + item.properties)
                builder.text(item.text)
                builder.close("run", _FORMAT)
        return builder.segment()


def _stretches(items: Iterable[Item]) -> list[Stretch]:
    return [item for item in items if isinstance(item, Stretch)]


def _is_aside(item: Item) -> bool:
    return isinstance(item, Stretch) and item.is_aside


def _has_words(stretch: Stretch) -> bool:
    return any(map(str.isalnum, stretch.text))


def _base(items: Sequence[Item]) -> Stretch:
    """The plainest of the common looks, links aside. Any other look becomes a pair of codes."""
    sizes, links = Counter[str](), 0
    for item in items:
        if isinstance(item, Stretch):
            sizes[item.look] += 0 if links or "hlinkClick" in item.look else len(item.text)
        elif item.name in (LINK, "hyperlink", "field", "fldSimple"):
            links += {"open": 1, "close": -1}.get(item.kind, 0)
    least = max(sizes.values(), default=0) / 4
    common = (each for each in _stretches(items) if sizes[each.look] >= least)
    return min(common, key=lambda each: len(each.look), default=Stretch("", "", ""))
