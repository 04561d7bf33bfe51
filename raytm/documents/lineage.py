"""Following each unit from the last run to this one, in the source and in the output."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

from raytm.documents.alignment import Link, cheapest, equal_items, stretches
from raytm.documents.found import Found
from raytm.documents.pairing import SURE, align_translation, list_of
from raytm.documents.record import END, Entry, key_of

_WORD = re.compile(r"[\u0e00-\u0eff\u3040-\u9fff]{1,2}|\w+")
_SKETCHED_WORDS, _DIGITS = 8, 3


class Unaligned(Exception):
    """Too little of the output can be paired with the source."""


@dataclass(slots=True)
class Trace:
    """One unit. Any of the three may be missing."""

    source: Found | None
    entry: Entry | None
    target: Found | None
    is_doubtful: bool = False


class Mark(NamedTuple):
    """Enough of a text to know it again after an edit."""

    hash: str
    structure: str
    sketch: str


def sketch_of(text: str) -> str:
    """Its length, and the smallest hashes of its words."""
    hashes = {zlib.crc32(word.encode()) % 16**_DIGITS for word in _WORD.findall(text.lower())}
    return f"{len(text)}:" + "".join(f"{h:0{_DIGITS}x}" for h in sorted(hashes)[:_SKETCHED_WORDS])


def likeness(first: str, second: str) -> float:
    """About what share of their words the texts of two sketches have in common."""
    return _shared(_read_sketch(first)[1], _read_sketch(second)[1])


def _shared(ours: set[str], theirs: set[str]) -> float:
    smallest = sorted(ours | theirs)[:_SKETCHED_WORDS]
    return sum(each in ours and each in theirs for each in smallest) / max(1, len(smallest))


def structure_of(found: Found) -> str:
    return key_of(found.details.get("structure", ""))[1:-1]


def mark_of(found: Found, hash: str) -> Mark:
    return Mark(hash, structure_of(found), sketch_of(found.segment.text))


def trace(
    sources: Sequence[Found], entries: Sequence[Entry], targets: Sequence[Found]
) -> list[Trace]:
    """Every unit of the source, and then those that only the output has."""
    placed = _ordered(
        [e for e in entries if e.structure], {t.whole for t in targets if t.is_placed}
    )
    groups = defaultdict[str, tuple[list[Found], list[Entry], list[Found]]](lambda: ([], [], []))
    for source in sources:
        if source.is_placed:
            groups[list_of(structure_of(source))][0].append(source)
    for entry in placed:
        groups[list_of(entry.structure)][1].append(entry)
    for target in targets:
        if target.is_placed:
            groups[list_of(structure_of(target))][2].append(target)
    traces = _by_key(sources, entries, targets)
    return traces + [each for name, g in groups.items() for each in _by_place(*g, bool(name))]


def _by_key(
    sources: Sequence[Found], entries: Sequence[Entry], targets: Sequence[Found]
) -> list[Trace]:
    known, rivals = dict[str, Entry](), defaultdict[str, list[Entry]](list)
    for entry in entries:
        if not entry.structure and known.setdefault(entry.key, entry) is not entry:
            rivals[entry.key].append(entry)
    theirs = {target.id: target for target in targets if not target.is_placed}
    traces = [Trace(s, None, theirs.pop(s.id, None)) for s in sources if not s.is_placed]
    traces += (Trace(None, None, target) for target in theirs.values())
    for each in traces:
        if each.target:
            each.entry = known.get(key := key_of(each.target.id))
            if key in rivals:
                each.entry = _likeliest([known[key], *rivals[key]], each.source, each.target)
    return traces


def _likeliest(entries: list[Entry], source: Found | None, target: Found) -> Entry:
    """Of the lines that a merge left. If none is for this text, its source may have changed."""
    words = source.words if source else ""
    if own := [entry for entry in entries if entry.target == target.whole]:
        return max(own, key=lambda entry: (entry.source == words, entry.writer))
    return max(entries, key=lambda entry: entry.source != words)


def _ordered(entries: list[Entry], present: set[str]) -> list[Entry]:
    """As they were in the file. After a merge, several may follow the same one."""
    best, followers = dict[str, Entry](), defaultdict[str, list[str]](list)
    for entry in entries:
        followers[entry.after].append(entry.key)
        if entry.key not in best or entry.target in present:
            best[entry.key] = entry
    ordered, waiting = list[Entry](), [*reversed(best), *followers[""]]
    while waiting:
        if (key := waiting.pop()) in best and key != END:
            ordered.append(best.pop(key))
            waiting += followers[key]
    return ordered


def _by_place(
    sources: list[Found], old: list[Entry], targets: list[Found], is_list: bool
) -> list[Trace]:
    written, sourced = [e for e in old if e.target], [e for e in old if e.source]
    marks = [Mark(e.target, e.structure, e.target_sketch) for e in written]
    in_target = follow(marks, [mark_of(each, each.whole) for each in targets])
    marks = [Mark(e.source, e.structure, e.source_sketch) for e in sourced]
    in_source = follow(marks, [mark_of(each, each.words) for each in sources])
    guesses = sum(link.margin < SURE for link in in_target)
    if (
        not is_list
        and len(in_target) - guesses < min(len(written), len(targets)) / 2
        and len(targets) > 2
    ):
        # It was rewritten, and the record says no more than the source does.
        written, in_target, in_source = [], [], [link for link in in_source if link.margin >= SURE]
    partners = {written[link.first].key: link for link in in_target}
    traces = [Trace(source, None, None) for source in sources]
    taken, anchors = {link.second for link in in_target}, list[Link]()
    for i, j, _ in in_source:
        traces[j].entry = sourced[i]
        if link := partners.pop(sourced[i].key, None):
            traces[j].target, traces[j].is_doubtful = targets[link.second], link.margin < SURE
            anchors.append(Link(j, link.second))
    unknown = set(range(len(targets))) - taken
    open_ = {at for at, each in enumerate(traces) if not (each.entry and written)}
    # A person may have translated a unit before raytm saw it, as they all were on the first day.
    between = stretches(in_order(anchors), len(sources), len(targets))
    if any(not (open_.isdisjoint(ours) or unknown.isdisjoint(theirs)) for ours, theirs in between):
        links = align_translation([s.unit() for s in sources], [t.unit() for t in targets])
        if links is None and not written and not is_list:
            raise Unaligned
        lengths = [sum(len(each.segment.text) for each in side) for side in (sources, targets)]
        for i, j, margin in links or ():
            # A person's own remark must not stand in for a new paragraph.
            is_likely = not written or _may_translate(
                sources[i], targets[j], lengths[1] / lengths[0]
            )
            if i in open_ and j in unknown and is_likely:
                traces[i].target, traces[i].is_doubtful = targets[j], margin < SURE or bool(written)
                unknown.remove(j)
    traces += (Trace(None, written[i], targets[j]) for i, j, _ in partners.values())
    return traces + [Trace(None, None, targets[j]) for j in sorted(unknown)]


def _may_translate(source: Found, target: Found, ratio: float) -> bool:
    """Whether it has the same digits, and about the length that the file's translations have."""
    ours, theirs = source.segment.text, target.segment.text
    digits = (sorted(filter(str.isdecimal, text)) for text in (ours, theirs))
    return (
        next(digits) == next(digits)
        and abs(log((len(theirs) + 10) / (len(ours) * ratio + 10))) < 0.4
    )


def in_order(links: Sequence[Link]) -> list[Link]:
    """The most links that do not cross."""
    links = sorted(links)
    seconds = [link.second for link in links]
    return [links[link.first] for link in equal_items(seconds, sorted(seconds))]


def follow(old: Sequence[Mark], new: Sequence[Mark]) -> list[Link]:
    """Link each text with what it has become, even if it moved or was edited."""
    counts = Counter(mark.hash for mark in old), Counter(mark.hash for mark in new)
    places = {mark.hash: at for at, mark in enumerate(new) if counts[1][mark.hash] == 1}
    same = [
        Link(at, places[m.hash])
        for at, m in enumerate(old)
        if counts[0][m.hash] == 1 and m.hash in places
    ]
    linked = {link.first for link in same}, {link.second for link in same}
    links = list(same)
    for first, second in stretches(in_order(same), len(old), len(new)):
        ours, theirs = (
            [i for i in first if i not in linked[0]],
            [j for j in second if j not in linked[1]],
        )
        links += (
            Link(ours[i], theirs[j], margin)
            for i, j, margin in _edited([old[i] for i in ours], [new[j] for j in theirs])
        )
    # What is left of a text that the file has several times has moved.
    linked = {link.first for link in links}, {link.second for link in links}
    left = defaultdict[str, list[int]](list)
    for j in reversed(range(len(new))):
        if j not in linked[1]:
            left[new[j].hash].append(j)
    moved = (i for i, mark in enumerate(old) if i not in linked[0] and left[mark.hash])
    return links + [Link(i, left[old[i].hash].pop()) for i in moved]


def _edited(old: list[Mark], new: list[Mark]) -> list[Link]:
    if [mark.hash for mark in old] == [mark.hash for mark in new]:
        return [Link(at, at) for at in range(len(old))]
    first, second = ([_read_sketch(mark.sketch) for mark in side] for side in (old, new))

    def cost(i: int, j: int) -> float:
        if old[i].hash == new[j].hash:
            return -3
        (a, ours), (b, theirs) = first[i], second[j]
        unlike = 0.6 + min(0.6, abs(log(a / b))) + 1.5 * (old[i].structure != new[j].structure)
        return unlike - 3.5 * _shared(ours, theirs)

    links = cheapest(range(len(old)), range(len(new)), cost)
    if links is None:
        return equal_items([mark.hash for mark in old], [mark.hash for mark in new])
    return [Link(i, j) if old[i].hash == new[j].hash else Link(i, j, m) for i, j, m in links]


def _read_sketch(sketch: str) -> tuple[int, set[str]]:
    length, _, words = sketch.partition(":")
    hashes = {words[at : at + _DIGITS] for at in range(0, len(words), _DIGITS)}
    return (int(length) if length.isdecimal() else 0) + 1, hashes
