"""The match that a row is shown in an epoch: its own, a made-up one, a useless one, or none."""

import random
from collections.abc import Callable, Iterator

from rapidfuzz.distance import Indel

from raytm.corpus.tag import Row

Match = tuple[str, str]
_SHOWN = 0.85
"""The share of the rows with a match that are shown it. The model must do without one too."""
_MADE_UP, _USELESS = 0.25, 0.04
"""The shares of the other rows that get one of each kind."""
_SHORTEST_RUN, _GUIDED = 3, 0.3


def stored_match(row: Row) -> Match | None:
    return (row["match_source"], row["match_target"]) if row.get("match_source") else None


def choose_match(row: Row, any_row: Callable[[], Row], chance: random.Random) -> Match | None:
    draw = chance.random()
    if match := stored_match(row):
        return match if draw < _SHOWN else None
    if draw < _USELESS:
        other = any_row()
        return other["source"], other["target"]
    return _made_up(row, any_row, chance) if draw < _USELESS + _MADE_UP else None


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


def copied_pieces(
    target: list[int], match: list[int], chance: random.Random
) -> Iterator[tuple[int, int]]:
    """For a sample of the pieces that a reference shares with its match, both places."""
    for run in Indel.opcodes(target, match).as_matching_blocks():
        if run.size >= _SHORTEST_RUN:
            steps = (step for step in range(run.size) if chance.random() < _GUIDED)
            yield from ((run.a + step, run.b + step) for step in steps)
