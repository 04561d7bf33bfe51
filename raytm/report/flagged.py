"""Some flagged lines of a translation. A run stores only their number, so they are found again."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from raytm.checks.checker import Checker
from raytm.evaluation.folder import Scored
from raytm.report.terms import MOST_SENTENCES
from raytm.segments.results import Flag

_MOST_CHECKED = 3000


class FlaggedLine(NamedTuple):
    number: int
    source: str
    translation: str
    flags: list[Flag]


def flagged_lines(scored: Scored, checker: Checker) -> list[FlaggedLine]:
    def lines() -> Iterator[FlaggedLine]:
        pairs = zip(scored.sources, scored.translations, strict=True)
        for number, pair in enumerate(islice(pairs, _MOST_CHECKED), 1):
            if flags := checker.check(*pair).flags:
                yield FlaggedLine(number, *pair, flags)

    return [*islice(lines(), min(scored.scores["flagged"], MOST_SENTENCES))]
