"""Finding the spans that can be tagged in a pair: glossary terms, and mined phrases."""

from collections.abc import Sequence

import numpy as np
import polars as pl
import pyarrow

from raytm.corpus.folder import SPAN, SPANS
from raytm.glossary.entries import Found, Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.mining import PhraseTable
from raytm.languages.capitals import follow_capitals
from raytm.languages.columns import map_distinct, map_where
from raytm.languages.language import Language
from raytm.languages.words import WORD

_Span = tuple[str, str, int, int, int, int]
_FLAT = pl.Schema([("row", pl.UInt32), *SPAN.to_schema().items()])


def flatten(spans: pl.Series) -> pl.DataFrame:
    """A column of lists of spans, as one span on each line, with its `row`."""
    rows = spans.to_frame("span").with_row_index("row").filter(pl.col("span").list.len() > 0)
    return rows.explode("span").unnest("span")


def nest(name: str, spans: pl.DataFrame, rows: int) -> pl.Series:
    """The reverse of `flatten`, for spans that are in the order of their rows."""
    offsets = np.searchsorted(spans["row"].to_numpy(), np.arange(rows + 1))
    values = spans.select(list(SPAN.to_schema())).to_struct().rechunk()
    lists = pyarrow.LargeListArray.from_arrays(
        offsets, values.to_arrow(compat_level=pl.CompatLevel.newest())
    )
    return pl.Series(name, lists).cast(SPANS)


def _mid_sentence(phrase: str) -> str:
    return phrase[0].lower() + phrase[1:] if phrase[1:2].islower() else phrase


def _term_span(source: str, target: str, match: Match, found: Found, language: Language) -> _Span:
    written, entry = source[match.start : match.end], match.entry
    form = follow_capitals(
        found.form, entry.source, written, starts_sentence=match.start == 0, language=language
    )
    if not found.inflected:
        # The reference's own spelling, so that the tag and the reference have the same pieces.
        used = target[found.start : found.end]
        form = _mid_sentence(used) if found.start == 0 and form[0].islower() else used
    return entry.source, form, match.start, match.end, found.start, found.end


def find_terms(
    pairs: pl.DataFrame, glossary: Glossary, rows: Sequence[int], earlier: pl.Series | None = None
) -> pl.Series:
    """The glossary terms on both sides of these rows. The other rows have their `earlier` ones.

    An inflected term has its dictionary form.
    """
    language, chosen = Language.of(glossary.target), pairs.select("source", "target")[list(rows)]
    found = [
        (row, *_term_span(source, target, *term, language))
        for row, (source, target) in zip(rows, chosen.iter_rows(), strict=True)
        for term in glossary.matcher.ground(source, target)
    ]
    spans = pl.DataFrame(found, _FLAT, orient="row")
    if earlier is not None:
        same = flatten(earlier).filter(
            ~pl.col("row").is_in(pl.Series(rows, dtype=pl.UInt32).implode())
        )
        spans = pl.concat([spans, same]).sort("row", maintain_order=True)
    return nest("terms", spans, len(pairs))


def find_mined(pairs: pl.DataFrame, phrases: PhraseTable, language: Language) -> pl.Series:
    """The mined phrases of each pair, whose targets are in `language`."""
    links = phrases.align(pairs)
    source, target = (
        pairs[side][links["row"]].str.slice(links[start], links[end] - links[start])
        for side, start, end in (
            ("source", "start", "end"),
            ("target", "target_start", "target_end"),
        )
    )
    target = map_where(target, links["target_start"] == 0, _mid_sentence)
    if language.declines:
        # Tags hold dictionary forms, so these teach the model to inflect what it copies.
        target = map_distinct(
            target, lambda form: WORD.sub(lambda word: language.lemma(word[0]), form), pl.String()
        )
    return nest("mined", links.with_columns(source=source, target=target), len(pairs))
