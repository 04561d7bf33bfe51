"""Finding the spans that can be tagged in a pair: glossary terms, and mined phrases."""

import polars as pl

from raytm.corpus.folder import SPAN, SPANS
from raytm.glossary.entries import Found, Match
from raytm.glossary.glossary import Glossary
from raytm.glossary.mining import PhraseTable
from raytm.text.capitals import follow_capitals
from raytm.text.language import Language
from raytm.text.words import WORD

_Span = tuple[str, str, int, int, int, int]


def _column(name: str, spans: list[list[_Span]]) -> pl.Series:
    fields = [field.name for field in SPAN.fields]
    rows = [[dict(zip(fields, span, strict=True)) for span in row] for row in spans]
    return pl.Series(name, rows, SPANS)


def _pairs(pairs: pl.DataFrame) -> list[tuple[str, str]]:
    return pairs.select("source", "target").rows()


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


def find_terms(pairs: pl.DataFrame, glossary: Glossary) -> pl.Series:
    """The glossary terms on both sides of each pair. An inflected one has its dictionary form."""
    language = Language.of(glossary.target)
    spans = [
        [
            _term_span(source, target, *term, language)
            for term in glossary.matcher.ground(source, target)
        ]
        for source, target in _pairs(pairs)
    ]
    return _column("terms", spans)


def find_mined(pairs: pl.DataFrame, phrases: PhraseTable, language: Language) -> pl.Series:
    """The mined phrases of each pair, whose targets are in `language`."""
    spans: list[list[_Span]] = []
    for source, target in _pairs(pairs):
        spans.append([])
        for (start, end), (target_start, target_end) in phrases.align(source, target):
            form = target[target_start:target_end]
            if target_start == 0:
                form = _mid_sentence(form)
            if language.declines:
                # Tags hold dictionary forms, so these teach the model to inflect what it copies.
                form = WORD.sub(lambda word: language.lemma(word[0]), form)
            spans[-1].append((source[start:end], form, start, end, target_start, target_end))
    return _column("mined", spans)
