"""The report's table of terms: what training saw of each, and where a translation missed it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from raytm.evaluation.folder import Scored
from raytm.evaluation.score import judge_terms
from raytm.glossary.entries import Entry, Match
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.report.summary import judged_rows

MOST_TERMS, MOST_SENTENCES = 5000, 10
Column = tuple[str, str]
"""A system and a mode."""


class Marked(NamedTuple):
    before: str
    term: str = ""
    after: str = ""

    @classmethod
    def of(cls, text: str, start: int, end: int) -> "Marked":
        return cls(text[:start], text[start:end], text[end:])


@dataclass
class Sentence:
    test: str
    source: Marked
    reference: Marked
    translations: dict[Column, str] = field(default_factory=dict)
    """Those that lack the term."""


@dataclass
class TermRow:
    entry: Entry
    examples: int
    tested: int = 0
    hits: Counter[Column] = field(default_factory=Counter)
    misses: list[Sentence] = field(default_factory=list)
    contradicted: int = 0
    """How often the source has the term and the reference none of its targets."""
    contradictions: list[Sentence] = field(default_factory=list)


def columns_of(scored: Sequence[Scored]) -> list[Column]:
    return list(dict.fromkeys((each.scores["system"], each.scores["terms"]) for each in scored))


def tabulate(
    glossary: Glossary, examples: Mapping[str, int], scored: Sequence[Scored]
) -> list[TermRow]:
    """Terms that were missed as users translate come first, and then those of other modes.

    What the mode `off` misses is no fault, and counts least.
    """
    rows = {e: TermRow(e, examples.get(e.source, 0)) for e in glossary if e.targets}
    languages = Language.of(glossary.source), Language.of(glossary.target)
    for test in dict.fromkeys(each.scores["test"] for each in scored):
        systems = [each for each in scored if each.scores["test"] == test]
        columns = columns_of(systems)
        pairs = zip(systems[0].sources, systems[0].references, strict=True)
        for line, pair in enumerate(pairs):
            source, reference = map(Language.convert, languages, pair)
            written = [each.translations[line] for each in systems]
            followed: set[Match] = set()
            for match, term, term_matches in judge_terms(source, reference, written, glossary):
                followed.add(match)
                row, missed = rows[match.entry], {}
                row.tested += 1
                for column, term_match, text in zip(columns, term_matches, written, strict=True):
                    if term_match == "missed":
                        missed[column] = text
                    else:
                        row.hits[column] += 1
                if missed:
                    marked = Marked.of(source, match.start, match.end)
                    wanted = Marked.of(reference, term.start, term.end)
                    row.misses.append(Sentence(test, marked, wanted, missed))
            for match in glossary.match(source):
                if match not in followed and (other := rows.get(match.entry)):
                    other.contradicted += 1
                    if len(other.contradictions) < MOST_SENTENCES:
                        marked = Marked.of(source, match.start, match.end)
                        other.contradictions.append(Sentence(test, marked, Marked(reference)))
    used = judged_rows([each.scores for each in scored])[0]
    main = used["system"], used["terms"]

    def rank(row: TermRow) -> tuple[int, ...]:
        told = [{each for each in miss.translations if each[1] != "off"} for miss in row.misses]
        misses = sum(main in columns for columns in told), sum(map(bool, told))
        return *misses, row.contradicted, len(row.misses), row.tested, row.examples

    ranked = sorted(rows.values(), key=rank, reverse=True)
    for row in islice(ranked, MOST_TERMS):
        # A sentence that even the obedient modes missed says the most.
        row.misses.sort(key=lambda sentence: -len(sentence.translations))
    return ranked
