"""The match that a row is shown in an epoch: its own, a made-up one, a useless one, or none."""

import random
from collections.abc import Callable, Container

from rapidfuzz.distance import LCSseq

from raytm.corpus.tag import Row
from raytm.memory.similarity import similarity

Match = tuple[str, str]
_CLOSE = 70
_SHOWN_IF_CLOSE, _SHOWN_IF_LOOSE = 0.7, 0.15
"""A row that can be copied teaches less of the languages, and its input is twice as long."""
_MADE_UP, _USELESS = 0.04, 0.02
"""The shares of the rows without a match that are given one."""


def stored_match(row: Row) -> Match | None:
    return (row["match_source"], row["match_target"]) if row.get("match_source") else None


def choose_match(row: Row, any_row: Callable[[], Row], chance: random.Random) -> Match | None:
    draw = chance.random()
    if match := stored_match(row):
        is_close = similarity(row["source"], match[0]) >= _CLOSE
        return match if draw < (_SHOWN_IF_CLOSE if is_close else _SHOWN_IF_LOOSE) else None
    if draw < _USELESS:
        other = any_row()
        return other["source"], other["target"]
    return _made_up(row, any_row, chance) if draw < _USELESS + _MADE_UP else None


def kept_pieces(
    target: list[int], stored: list[int], tagged: Container[int]
) -> list[tuple[int, int]]:
    """Both places of each piece that a target keeps from its match, and has from no tag."""
    blocks = LCSseq.opcodes(target, stored).as_matching_blocks()
    return [(a + n, b + n) for a, b, size in blocks for n in range(size) if a + n not in tagged]


def _made_up(row: Row, any_row: Callable[[], Row], chance: random.Random) -> Match | None:
    """The row itself, with some mined phrases replaced by another row's, or left out, or added.

    Most real matches differ in many ways at once. These show exactly what is to be changed.
    """
    most = min(len(row["mined"]), 1 + row["length"] // 12)
    if not most:
        return None
    spans, sides = chance.sample(row["mined"], chance.randint(1, most)), []
    others = [_phrase(any_row(), chance) if chance.random() < 0.8 else ("", "") for _ in spans]
    added = [chance.random() < 0.2 for _ in spans]
    for at, (side, prefix) in enumerate((("source", ""), ("target", "target_"))):
        text = row[side]
        edits = zip(spans, others, added, strict=True)
        for span, other, adds in sorted(edits, key=lambda edit: -edit[0][f"{prefix}start"]):
            start, end = span[f"{prefix}start"], span[f"{prefix}end"]
            text = text[:start] + other[at] + (f" {text[start:]}" if adds else text[end:])
        sides.append(" ".join(text.split()))
    return None if sides[0] == row["source"] or not all(sides) else (sides[0], sides[1])


def _phrase(row: Row, chance: random.Random) -> Match:
    if not row["mined"]:
        return "", ""
    span = chance.choice(row["mined"])
    return span["source"], row["target"][span["target_start"] : span["target_end"]]
