"""Which terms the training rows teach, and which ones an engine lost on the way."""

from collections import Counter
from collections.abc import Collection, Iterable

import polars as pl
from pydantic import BaseModel

from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import Matcher

COVERAGE_FILE = "coverage.json"


class Loss(BaseModel):
    sentences: int
    """The synthetic pairs whose target has the term."""
    lost: int
    """Those whose source, as the engine wrote it, does not."""


class Coverage(BaseModel):
    """coverage.json"""

    without_example: list[str]
    """The terms that are on both sides of no training row."""
    lost: dict[str, Loss]
    """The most often lost come first."""


def find_losses(rows: pl.DataFrame, targets: Matcher) -> dict[str, Loss]:
    """The losses among synthetic pairs."""
    wanted, lost = Counter[str](), Counter[str]()
    for target, terms in rows.select("target", "terms").iter_rows():
        kept: dict[str, bool] = {}
        for match in targets.match(target):
            # Of two terms with one target, the source needs only one.
            met = [
                t["source"]
                for t in terms
                if t["target_start"] < match.end and match.start < t["target_end"]
            ]
            kept |= {
                name: bool(met) or kept.get(name, False) for name in met or match.entry.targets
            }
        wanted.update(list(kept))
        lost.update(name for name, found in kept.items() if not found)
    return {name: Loss(sentences=wanted[name], lost=lost[name]) for name in wanted}


def summarise(
    glossary: Glossary, taught: Collection[str], shards: Iterable[dict[str, Loss]]
) -> Coverage:
    wanted, lost = Counter[str](), Counter[str]()
    for losses in shards:
        wanted.update({name: loss.sentences for name, loss in losses.items()})
        lost.update({name: loss.lost for name, loss in losses.items() if loss.lost})
    ranked = sorted(lost, key=lambda name: (-lost[name], name))
    return Coverage(
        without_example=[e.source for e in glossary if e.targets and e.source not in taught],
        lost={name: Loss(sentences=wanted[name], lost=lost[name]) for name in ranked},
    )
