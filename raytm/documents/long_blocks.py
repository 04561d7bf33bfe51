"""A block of running text. One that is too long for a single unit is a unit for each sentence."""

import re
from bisect import bisect_right
from dataclasses import replace
from itertools import pairwise
from typing import Unpack

from raytm.documents.found import Details, Found, words_hash
from raytm.documents.job import Job
from raytm.documents.pieces import Piece, pieces_of, segment_of
from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.segments.segment import Segment
from raytm.translation.lines import MAX_LINE_CHARACTERS

_LONGEST_TAG = len('<br id="10000"/>')
_MOST_SHRINKING = 8
"""No translation is shorter than its source by more than this factor."""
_CLAUSE = re.compile(r".{1,1000}(?:\s+|\Z)|.{1,1000}", re.DOTALL)


def translate_block(job: Job, segment: Segment, **details: Unpack[Details]) -> Segment:
    """The translation, or the segment itself if nothing changes."""
    parts = _parts(job, segment, details)
    new = [job.translate(part, **details).segment for part in parts]
    if all(ours is theirs for ours, theirs in zip(parts, new, strict=True)):
        return segment
    return Segment.joining(new)


def _parts(job: Job, segment: Segment, details: Details) -> list[Segment]:
    size = len(segment.text) + _LONGEST_TAG * len(segment.codes)
    if size * (_MOST_SHRINKING if job.known else 1) <= MAX_LINE_CHARACTERS:
        return [segment]
    if not job.known:
        markup = Found("", segment, details).neutral().source.markup()
        return _sentences(segment, job) if len(markup) > MAX_LINE_CHARACTERS else [segment]
    # A translation is in parts if its source was, whatever its own length.
    if words_hash(segment.text) in job.known:
        return [segment]
    groups = job.regroup(([part] for part in _sentences(segment, job)), lambda part: part.text)
    parts = [Segment.joining(group) for group in groups]
    known = sum(len(part.text) for part in parts if words_hash(part.text) in job.known)
    return parts if 2 * known > len(segment.text) else [segment]


def _sentences(segment: Segment, job: Job) -> list[Segment]:
    """The codes of a pair that holds several of them are parts of their own."""
    text = segment.text
    starts = [start for start, _ in find_sentences(text, Language.of(job.source))]
    cuts = [
        clause.start()
        for span in pairwise([0, *starts[1:], len(text)])
        for clause in _CLAUSE.finditer(text, *span)
    ] + [len(text) + 1]
    ends = {code.pair: code.start for code in segment.codes if code.kind == "close"}
    spanning = {
        code.pair
        for code in segment.codes
        if code.kind == "open" and code.pair is not None
        if cuts[bisect_right(cuts, code.start)] < ends[code.pair]
    }
    parts, done, at = [list[Piece]()], 0, 1
    for words, code in pieces_of(segment):
        start, done = done, done + len(words)
        if code and code.pair in spanning:
            parts += [Piece("", replace(code, pair=None))], []
            continue
        while not code and cuts[at] < done:
            head = max(0, cuts[at] - start)
            parts[-1].append(Piece(words[:head]))
            parts.append([])
            words, start, at = words[head:], start + head, at + 1
        if code and code.kind != "close" and cuts[at] <= start and not _is_in_pair(parts[-1]):
            parts.append([])
            at = bisect_right(cuts, start)
        parts[-1].append(Piece(words, code))
    return [segment_of(part) for part in parts if part]


def _is_in_pair(pieces: list[Piece]) -> bool:
    kinds = [code.kind for _, code in pieces if code and code.pair is not None]
    return kinds.count("open") > kinds.count("close")
