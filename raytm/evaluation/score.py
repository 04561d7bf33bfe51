"""BLEU, chrF and the terminology metrics of a translation."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from pydantic import ConfigDict, with_config
from sacrebleu.metrics import CHRF
from typing_extensions import TypedDict

from raytm.core.errors import InputError
from raytm.evaluation.bleu import Bleu, default_tokenizer
from raytm.evaluation.edit_rate import term_edit_rate
from raytm.evaluation.settings import TOKENIZERS
from raytm.evaluation.terms import Occurrence, SearchedTranslation, TermMatch, Token, window_overlap
from raytm.evaluation.texts import TextInput, align, read_text
from raytm.glossary.entries import Entry, Match
from raytm.glossary.glossary import Glossary, GlossarySource
from raytm.languages import moses
from raytm.languages.language import Language
from raytm.languages.words import plain


@with_config(ConfigDict(use_attribute_docstrings=True))
class Scores(TypedDict):
    """The scores of one translation of a test set. Term rates are null if it has no terms."""

    segments: int
    segments_with_terms: int
    bleu: float
    """sacreBLEU's corpus BLEU, from 0 to 100."""
    chrf: float
    """sacreBLEU's chrF2, from 0 to 100."""
    terms_total: int
    """The occurrences of terms in the reference."""
    terms_found: int
    """Those that the hypothesis has in an allowed form or the reference's, capitals included."""
    terms_found_inflected: int
    """Those that it has in any inflection and with any capitals; never less than terms_found."""
    exact_match: float | None
    """terms_found / terms_total."""
    inflected_match: float | None
    """terms_found_inflected / terms_total."""
    window_2: float | None
    """The overlap of two words on each side of the terms, averaged over all segments."""
    window_3: float | None
    """The same for three words."""
    window_2_with_terms: float | None
    """window_2, averaged over only the segments that have terms."""
    window_3_with_terms: float | None
    """window_3, averaged over only the segments that have terms."""
    one_minus_term: float
    """1 - TERm, averaged over segments. It is negative if the edits outweigh the reference."""
    signature: str
    """sacreBLEU's signature for the BLEU score."""


class TermCounts(NamedTuple):
    total: int
    found: int
    found_inflected: int


def score(
    source: TextInput,
    reference: TextInput,
    hypothesis: TextInput,
    source_language: str,
    target_language: str,
    glossary: GlossarySource | None = None,
    *,
    tokenize: str | None = None,
) -> Scores:
    """Score a translation. Each text is a list of lines, or the path of a plain or SGML file.

    The terms are the glossary's entries that stand in both source and reference or, without a
    glossary, the reference's `<term>` marks. `tokenize` names the tokeniser for BLEU.
    """
    language = Language.of(target_language)
    tokenize = tokenize or default_tokenizer(language)
    if tokenize not in TOKENIZERS:
        raise InputError(f"{tokenize!r} is not a tokeniser.\nUse one of {', '.join(TOKENIZERS)}.")
    gold = read_text(reference, "reference", language)
    sources = align(read_text(source, "source", Language.of(source_language)), gold)
    hypotheses = align(read_text(hypothesis, "hypothesis", language), gold)
    terms = gold.marks
    if glossary is not None:
        glossary = Glossary.of(glossary, source_language, target_language)
        terms = [
            [term for _, term in _ground(glossary, *pair)]
            for pair in zip(sources, gold.lines, strict=True)
        ]

    tokenized = gold.ids is not None
    term_matches: list[TermMatch] = []
    overlaps = {2: 0.0, 3: 0.0}
    edit_rates = []
    for wanted, given, occurrences in zip(gold.lines, hypotheses, terms, strict=True):
        ours, theirs = _tokens(wanted, language, tokenized), _tokens(given, language, tokenized)
        in_term = [any(o.start < t.end and t.start < o.end for o in occurrences) for t in ours]
        edit_rates.append(term_edit_rate([t.text for t in ours], [t.text for t in theirs], in_term))
        if occurrences:
            searched = SearchedTranslation(given, language, tokenized)
            term_matches += searched.match_terms(occurrences)
            for size in overlaps:
                overlaps[size] += window_overlap(occurrences, searched, ours, theirs, size)

    counts, with_terms = _count(term_matches), sum(map(bool, terms))
    bleu, signature = Bleu(tokenize, language).score(hypotheses, gold.lines)

    def rate(amount: float, whole: int) -> float | None:
        return amount / whole if counts.total else None

    return Scores(
        segments=len(terms),
        segments_with_terms=with_terms,
        bleu=bleu,
        chrf=CHRF().corpus_score(hypotheses, [gold.lines]).score,
        terms_total=counts.total,
        terms_found=counts.found,
        terms_found_inflected=counts.found_inflected,
        exact_match=rate(counts.found, counts.total),
        inflected_match=rate(counts.found_inflected, counts.total),
        window_2=rate(overlaps[2], len(terms)),
        window_3=rate(overlaps[3], len(terms)),
        window_2_with_terms=rate(overlaps[2], with_terms),
        window_3_with_terms=rate(overlaps[3], with_terms),
        one_minus_term=1 - fmean(edit_rates),
        signature=signature,
    )


def count_terms(
    sources: Sequence[str],
    references: Sequence[str],
    hypotheses: Sequence[str],
    glossary: Glossary,
    only: Callable[[Entry], bool],
) -> TermCounts:
    """The share of `score`'s term counts that falls to the entries which `only` accepts."""
    languages = Language.of(glossary.source), Language.of(glossary.target)
    term_matches: list[TermMatch] = []
    for *pair, hypothesis in zip(sources, references, hypotheses, strict=True):
        source, reference = map(Language.convert, languages, pair)
        judged = judge_terms(source, reference, [hypothesis], glossary)
        term_matches += [term_match for match, _, (term_match,) in judged if only(match.entry)]
    return _count(term_matches)


def judge_terms(
    source: str, reference: str, hypotheses: Sequence[str], glossary: Glossary
) -> list[tuple[Match, Occurrence, list[TermMatch]]]:
    """Each term that the reference follows, with what became of it in each hypothesis."""
    language, grounded = Language.of(glossary.target), _ground(glossary, source, reference)
    terms = [term for _, term in grounded]
    term_matches = [
        SearchedTranslation(language.convert(h), language).match_terms(terms)
        for h in hypotheses
        if terms
    ]
    return [(*each, [row[index] for row in term_matches]) for index, each in enumerate(grounded)]


def _ground(glossary: Glossary, source: str, reference: str) -> list[tuple[Match, Occurrence]]:
    """The entries that stand on both sides, in the reference's order."""
    pairs = sorted(glossary.matcher.ground(source, reference), key=lambda pair: pair[1].start)
    return [
        (m, Occurrence(f.start, f.end, (reference[f.start : f.end], *m.entry.targets)))
        for m, f in pairs
    ]


def _tokens(text: str, language: Language, tokenized: bool) -> list[Token]:
    if language.spaced:
        words = (text if tokenized else moses.tokenize(text, language)).split()
    else:
        words = list("".join(text.split()))
    tokens, end = [], 0
    for word in words:
        start = text.index(word, end)
        end = start + len(word)
        tokens.append(Token(plain(word), start, end))
    return tokens


def _count(term_matches: Sequence[TermMatch]) -> TermCounts:
    exact = term_matches.count("exact")
    return TermCounts(len(term_matches), exact, exact + term_matches.count("inflected"))
