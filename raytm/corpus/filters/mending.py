"""Mending: undoing a wrong encoding, and taking out the markup that translation hides too."""

import html
import re

import polars as pl

from raytm.languages.columns import map_where
from raytm.segments.markup import read_markup
from raytm.segments.segment import Segment

_LONGEST = 10_000
_SECOND_BYTE = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
MOJIBAKE = f"[ÂÃÐÑ]{_SECOND_BYTE}{{2}}|Ã[\x80-\xa0¡-ª¬-º]|[â-é][€\x80-\x9f]{_SECOND_BYTE}"
"""UTF-8 read as Windows-1252, in forms that no language writes."""
_MAYBE_MOJIBAKE = f"[Â-ß]{_SECOND_BYTE}|[à-ð]{_SECOND_BYTE}{{2}}|Ã |√[©®†¢™]|[РС][Ђ-Џђ-џ°µ‚ѓ»]"
"""Also as Mac OS Roman and Windows-1251."""
_MAYBE_MARKUP = r"<[/!\w]|[&_~]\S|\*\w|\]\(|\\|%%|\xad"
_ENTITY = re.compile(r"&#?\w+;")
APOSTROPHES = "'’"


def mend(pairs: pl.DataFrame) -> pl.DataFrame:
    """It comes before tidying, which would take mojibake's control characters for spaces."""
    from ftfy import fix_encoding

    source, target = (
        map_where(texts, _has(texts, _MAYBE_MOJIBAKE), fix_encoding)
        for texts in (pairs["source"], pairs["target"])
    )
    at = (_has(source, _MAYBE_MARKUP) | _has(target, _MAYBE_MARKUP)).arg_true()
    if len(at):
        sources, targets = zip(*map(_plain, source[at], target[at]), strict=True)
        source, target = source.clone().scatter(at, sources), target.clone().scatter(at, targets)
    return pairs.with_columns(source=source, target=target)


def _has(texts: pl.Series, pattern: str) -> pl.Series:
    return texts.str.contains(pattern) & (texts.str.len_bytes() < _LONGEST)


def _plain(source: str, target: str) -> tuple[str, str]:
    ours, theirs = _read(source, target)
    if _ENTITY.findall(ours.text) != _ENTITY.findall(theirs.text):
        # An entity that stays is a placeholder, which a model must learn to copy.
        ours, theirs = _read(html.unescape(ours.text), html.unescape(theirs.text))
    return ours.text, theirs.text


def _read(source: str, target: str) -> tuple[Segment, Segment]:
    ours = read_markup(source)
    # Read like its source, a target would lose the translation of <file>.
    kept = all(code.original in target for code in ours.codes if code.is_placeholder)
    return ours, read_markup(target, like=ours if kept else None)


def count_apostrophes(texts: pl.Series) -> list[int]:
    """How many texts have each of `APOSTROPHES` inside a word."""
    return [int(texts.str.contains(rf"{each}\p{{L}}").sum()) for each in APOSTROPHES]


def with_apostrophe(texts: pl.Series, apostrophe: str) -> pl.Series:
    """With this apostrophe inside words. Quotation marks stay."""
    other = APOSTROPHES.replace(apostrophe, "")
    at = texts.str.contains(other, literal=True).arg_true()
    return texts.clone().scatter(at, texts[at].str.replace_all(rf"\b{other}\b", apostrophe))
