"""The alarm: when most of a corpus fails one filter, the fault is the file's and not the pairs'."""

from collections.abc import Mapping

import langcodes
import polars as pl

from raytm.core.errors import InputError
from raytm.corpus.filters.catalogue import FILTERS
from raytm.corpus.filters.language import likeliest_languages
from raytm.corpus.filters.lengths import likeliest_shift
from raytm.corpus.filters.scoring import fails
from raytm.corpus.filters.words import Batch
from raytm.languages.language import Language

_FEWEST_PAIRS, _SHOWN_CHARACTERS = 20, 45


def check_sample(
    name: str,
    sample: pl.DataFrame,
    thresholds: Mapping[str, float],
    languages: tuple[Language, Language],
) -> None:
    """Raise if most of a scored sample fails one filter."""
    # A heading that recurs is one pair, and a row with an empty side is none.
    pairs = sample.filter(~fails("empty", 0))
    distinct = pairs.unique(["source", "target"], keep="first", maintain_order=True)
    for each in FILTERS:
        if each.name in thresholds and len(distinct) >= _FEWEST_PAIRS:
            failed = distinct.filter(fails(each.name, thresholds[each.name]))
            if 2 * len(failed) > len(distinct):
                first = failed.row(0, named=True)
                sides = (_excerpt(first[side]) for side in ("source", "target"))
                raise InputError(
                    f"{len(failed) / len(distinct):.0%} of {name} fails the filter `{each.name}`.\n"
                    f"{each.cause.format(**_findings(Batch.of(failed, languages)))}\n"
                    f"Line {first['line']:,} is {' → '.join(sides)}.\n"
                    f"If the corpus is right as it is, give it `filters: {{{each.name}: false}}`."
                )


def _excerpt(text: str) -> str:
    return repr(text[:_SHOWN_CHARACTERS] + "…" * (len(text) > _SHOWN_CHARACTERS))


def _findings(batch: Batch) -> dict[str, str]:
    source, target = (langcodes.get(code).display_name() for code in likeliest_languages(batch))
    shift = "The sides are not translations of each other, line by line."
    if lines := likeliest_shift(batch):
        place = f"{abs(lines)} line{'s' * (abs(lines) > 1)} {'below' if lines > 0 else 'above'}"
        shift = f"A line was lost or split, and each source's translation is {place} it."
    return {"source": source, "target": target, "shift": shift}
