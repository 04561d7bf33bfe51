"""SRT and WebVTT. A sentence that spans cues is translated whole, and shared out again."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, pairwise, zip_longest

from raytm.core.errors import InputError
from raytm.documents.editing import Editor, line_end
from raytm.documents.job import Job
from raytm.documents.line_ends import is_unfinished, starts_sentence
from raytm.documents.pieces import SegmentBuilder, pieces_of
from raytm.languages.language import Language
from raytm.segments.segment import Code, Segment

# Players also take the times and the arrows that people type by hand.
_TIME = r"\d+:\d+(?::\d+)?(?:[.,:;] ?\d+)?"
_ARROW = r"[ \t]*(?:[-–—=][-–—= ]*>+|→|[-–—]+(?= ?\d+:\d+:))[ \t]*"
_TIMES = rf"^[ \t]*(?:\d+[ \t]+)?(?P<start>{_TIME})(?:{_ARROW})(?P<end>{_TIME}).*"
_SRT_HEAD = re.compile(rf"(?:^[ \t\ufeff]*\d+\.?[ \t\r]*\n\s*?)?{_TIMES}\n?", re.MULTILINE)
_VTT_HEAD = re.compile(rf"(?:(?:(?<=\n\n)|(?<=\n\r\n)).+\n)?{_TIMES}\n?", re.MULTILINE)
_VTT_BLOCK = re.compile(r"(?<=\n)[ \t\r]*\n(?:NOTE|STYLE|REGION)\b")
_BAD_TIMES = re.compile(r"^.*\d:\d.*->.*$|^.*->.*\d:\d.*$", re.MULTILINE)
_TAG = r"</?(?:[biuc]|font|v|lang|ruby|rt)\b[^<>]*>|<\d[\d:.]*>|\{\\[^{}]*\}"
_SPEAKER = r"<v[ .]|(?:<[biu]>)?(?:[-–—♪♫]|>>|&gt;&gt;|[A-Z][A-Z ]+: )"
_TURN = re.compile(rf"\S.*(?:\n(?![ \t]*(?:{_SPEAKER}))[ \t]*\S.*)*")
_LEAD = re.compile(r"(?:<v[ .][^<>]*>|\{\\[^{}]*\}|[-–—♪♫]|>>|&gt;&gt;|\s)*")
_WRAPPED = re.compile(r"(<([biuc]|font)\b[^<>]*>)((?:(?!</\2>).)*)</\2>", re.DOTALL | re.IGNORECASE)
_ENDED = re.compile(r"""(?:(?<!\.\.)\.|[!?。！？♪♫\])])["'”’]*$""")
_STOP = re.compile(r"[.。।](?!\w)")
_PAUSE_SECONDS, _MOST_CUES = 3, 10


@dataclass
class _Turn:
    """What one speaker says in one cue, without the marks and tags round it."""

    start: int
    end: int
    text: str
    times: tuple[float, float]
    is_new_speaker: bool
    style: str
    cue: int


def translate_srt(text: str, job: Job) -> str:
    # SRT has no escapes. A player takes "<" for a tag only if a letter follows it.
    return _translate(
        text,
        _SRT_HEAD,
        job,
        str,
        lambda words: re.sub(r"(?<=<)(?=/?\w+>)|(?<=-)(?=>)", "\u2060", words),
    )


def translate_vtt(text: str, job: Job) -> str:
    new = _translate(text, _VTT_HEAD, job, html.unescape, partial(html.escape, quote=False))
    if job.changes and job.knows_target:
        return re.sub(r"(?i)\A((?:.*\S.*\n)+?lang(?:uage)?: *)[\w-]+", rf"\g<1>{job.target}", new)
    return new


def _translate(
    text: str,
    head: re.Pattern[str],
    job: Job,
    unescape: Callable[[str], str],
    escape: Callable[[str], str],
) -> str:
    editor, newline = Editor(text), line_end(text)
    if text.strip() and not (head.search(text) or text.startswith("WEBVTT")):
        raise InputError(f"{job.path} has no cue with times.\nName its format with --format.")
    sentences = _sentences([*_turns(text, head, job)], job.times, Language.of(job.source))
    for turns in job.regroup(sentences, lambda turn: _read(turn.text, unescape).text):
        source = _read(" ".join(turn.text for turn in turns), unescape)
        id, span = f"cue {turns[0].cue}", (turns[0].start, turns[-1].end)
        between = "".join(text[one.end : other.start] for one, other in pairwise(turns))
        times = tuple(turn.times[0] for turn in turns)
        translated = job.translate(
            source, id=id, span=span, structure="cue", layout=between, times=times
        ).segment
        if translated is source:
            continue
        sizes = [len(re.sub(_TAG, "", turn.text)) for turn in turns]
        for turn, (start, end) in zip(turns, _share(translated.text, sizes), strict=True):
            lines = _share(translated.text[start:end], [1] * (turn.text.count("\n") + 1))
            breaks = sorted({start + first for first, _ in lines[1:]} - {start})
            written = _write(translated, start, end, breaks, escape)
            editor.replace(turn.start, turn.end, written.replace("\n", newline))
    return str(editor)


def _turns(text: str, head: re.Pattern[str], job: Job) -> Iterator[_Turn]:
    """A cue's text runs up to the next cue, over any blank line."""
    cues = [*head.finditer(text)]
    for number, (cue, following) in enumerate(zip_longest(cues, cues[1:]), 1):
        times = _seconds(cue["start"]), _seconds(cue["end"])
        last = following.start() if following else len(text)
        if head is _VTT_HEAD and (block := _VTT_BLOCK.search(text, cue.end(), last)):
            last = block.start()
        if bad := _BAD_TIMES.search(text, cue.end(), last):
            raise InputError(
                f"{job.path}, line {text.count(chr(10), 0, bad.start()) + 1}: these times cannot "
                "be read.\nWrite them as the other cues have theirs."
            )
        for found in _TURN.finditer(text, cue.end(), last):
            start, end = found.start(), found.start() + len(found[0].rstrip())
            style, lead = "", ""
            while True:
                lead += (marks := _LEAD.match(text, start, end)[0])  # type: ignore[index]
                start += len(marks)
                end = start + len(text[start:end].removesuffix("</v>").rstrip(" ♪♫"))
                if not (wrapped := _WRAPPED.fullmatch(text, start, end)):
                    break
                style, (start, end) = style + wrapped[1], wrapped.span(3)
            if start < end:
                is_new = (
                    bool(re.search(_SPEAKER, lead) or re.match(_SPEAKER, text[start:end]))
                    or text[start] in "[("
                )
                # No sentence is shared out over a blank line.
                is_new = is_new or bool(text[cue.end() : found.start()].strip())
                yield _Turn(start, end, text[start:end], times, is_new, style, number)


def _seconds(time: str) -> float:
    [(whole, fraction)] = re.findall(r"((?:\d+:){1,2}\d+)\D*(\d*)", time)
    parts = reversed(whole.split(":"))
    return float(f"0.{fraction}") + sum(float(part) * 60**power for power, part in enumerate(parts))


def _sentences(
    turns: list[_Turn], like: Sequence[tuple[float, ...]], language: Language
) -> Iterator[list[_Turn]]:
    """Where a translation has the times of its source, it has its sentences too."""
    starts = {times[0]: True for times in like}
    # A cue may end one sentence before its second speaker starts another.
    starts |= {time: False for times in like for time in times[1:]}
    texts = [re.sub(_TAG, "", turn.text) for turn in turns]
    has_stops = sum(bool(_STOP.search(text)) for text in texts) * _MOST_CUES >= len(texts)
    has_capitals = sum(text[:1].isupper() for text in texts) * _MOST_CUES >= len(texts)

    def is_new_sentence(last: str, text: str) -> bool:
        if _ENDED.search(last[-9:]):
            return True
        if starts_sentence(text, last, language) or (not has_stops and re.match(r"I\b", text)):
            return not (has_stops and is_unfinished(last, language))
        if has_stops or is_unfinished(last, language):
            return False
        # With no full stops, only a small letter among capitals shows that a sentence goes on.
        return not (has_capitals and text[:1].islower())

    group: list[_Turn] = []
    for at, turn in enumerate(turns):
        if group and (
            turn.is_new_speaker
            or (
                starts[turn.times[0]]
                if turn.times[0] in starts
                else turn.style != group[-1].style
                or turn.times[0] - group[-1].times[1] > _PAUSE_SECONDS
                or len(group) == _MOST_CUES
                or is_new_sentence(texts[at - 1], texts[at])
            )
        ):
            yield group
            group = []
        group.append(turn)
    if group:
        yield group


def _read(text: str, unescape: Callable[[str], str]) -> Segment:
    builder = SegmentBuilder()
    for at, part in enumerate(re.split(f"(?i)({_TAG})", text)):
        name = re.match(r"<(/?)([a-z]+)", part.lower())
        if not at % 2:
            builder.flowing_text(unescape(part))
        elif name:
            (builder.close if name[1] else builder.open)(name[2], part)
        else:
            builder.edge(part)
    return builder.segment()


def _share(text: str, sizes: list[int]) -> list[tuple[int, int]]:
    """A span of the text for each size, in proportion. With too few words, the last one stays."""
    is_spaced = len(re.findall("[\u0e00-\u0eff\u3040-\u9fff]", text)) * 2 < len(text)
    pattern = r" +(?![?!:;»])(?<!« )" if is_spaced else r" +|(?<=[^ -~])(?=\w)"
    gaps = [
        gap.span() for gap in re.finditer(pattern, text) if 0 < gap.start() <= gap.end() < len(text)
    ]
    spans, start = [], 0
    for left, total in zip(range(len(sizes) - 1, 0, -1), accumulate(sizes), strict=False):
        if not gaps:
            break
        ideal, slack = len(text) * total / max(1, sum(sizes)), len(text) / len(sizes) / 4
        # Each later span needs a word. A cut after a punctuation mark is worth a small detour.
        choices = gaps[: max(1, len(gaps) - left + 1)]
        cut = min(choices, key=lambda g: abs(g[0] - ideal) + slack * text[g[0] - 1].isalnum())
        spans.append((start, cut[0]))
        start, gaps = cut[1], gaps[gaps.index(cut) + 1 :]
    return spans + [(start, len(text))] * (len(sizes) - len(spans))


def _write(
    segment: Segment, start: int, end: int, breaks: list[int], escape: Callable[[str], str]
) -> str:
    """A span of the segment in lines, with every pair that reaches into it."""
    closings = {code.pair: code for code in segment.codes if code.kind == "close"}
    openings = {code.pair: code for code in segment.codes if code.kind == "open"}

    def belongs(code: Code) -> bool:
        if code.pair is None:
            return start <= code.start <= end
        return openings[code.pair].start < end and start < closings[code.pair].start

    parts, done = [], 0
    for text, code in pieces_of(segment):
        if code:
            parts.append(code.original if belongs(code) else "")
        else:
            first, last = max(start, done), min(end, done + len(text))
            edges = [first, *(at for at in breaks if first < at <= last), last]
            lines = (segment.text[a:b] for a, b in pairwise(edges))
            parts.append("\n".join(map(escape, lines)))
        done += len(text)
    return re.sub(" +\n", "\n", "".join(parts))
