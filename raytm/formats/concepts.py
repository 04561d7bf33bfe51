"""A termbase's concept, with its terms in each language, as rows."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from raytm.formats.grammar import Grammar, parse_grammar
from raytm.formats.notes import Notes
from raytm.formats.rows import BilingualFile, Row, Status
from raytm.languages.tags import closest_pair

_PRECEDENCE: tuple[Status, ...] = ("not-a-term", "forbidden", "do-not-translate", "preferred")
_NEED_NO_TARGET: frozenset[Status] = frozenset(["do-not-translate", "not-a-term"])


class Term(NamedTuple):
    text: str
    notes: Notes
    """Its own, and those of its concept."""


def concept_rows(
    line: int, sources: Sequence[Term], targets: Sequence[Term], distance: int = 0
) -> Iterator[Row]:
    """A row for each source term and target term.

    A deprecated source term still needs translating, so only a target can be forbidden.
    """
    for source, notes in sources:
        statuses = set()
        for target, theirs in targets:
            status, case, match, grammar, advisory, domains = _settings(notes, theirs, bool(target))
            statuses.add(status)
            settings = case, match, distance, grammar, advisory, domains
            yield Row(line, source, target, status, *settings)
        banned = {ban: theirs for _, theirs in targets for ban in theirs.forbidden_terms}
        for target in filter(str.strip, banned):
            domains = notes.domains | banned[target].domains
            yield Row(line, source, target, "forbidden", distance=distance, domains=domains)
        is_kept = "do-not-translate" in notes.marks and "forbidden" not in notes.marks
        if not statuses or (is_kept and statuses == {"forbidden"}):
            status, case, match, _, advisory, domains = _settings(notes, Notes(), False)
            yield Row(line, source, "", status, case, match, distance, None, advisory, domains)


def blacklist_rows(line: int, terms: Sequence[Term]) -> list[Row]:
    """A concept that has only forbidden terms, in the target language alone, bans them anywhere."""
    is_ban = all("forbidden" in term.notes.marks for term in terms)
    bans = terms if is_ban else ()
    return [Row(line, "", text, "forbidden", domains=notes.domains) for text, notes in bans]


def termbase_rows(
    concepts: Iterable[tuple[int, Mapping[str, Sequence[Term]]]], file: BilingualFile
) -> Iterator[Row]:
    """The rows of numbered concepts, each of which has its terms by their language's code."""
    languages: set[str] = set()
    found = False
    for line, terms in concepts:
        languages.update(terms)
        source, target, far = closest_pair(tuple(terms), file.source, file.target)
        rows: Iterable[Row] = ()
        if source:
            rows = concept_rows(line, terms[source], terms[target] if target else (), far)
        elif target and len(terms) == 1:
            rows = blacklist_rows(line, terms[target])
        for row in rows:
            found = found or bool(row.target) or row.status in _NEED_NO_TARGET
            yield row
    if not found:
        raise file.lacks_pair(languages)


@lru_cache(1024)
def _settings(
    source: Notes, target: Notes, has_target: bool
) -> tuple[
    Status, bool | None, Literal["exact", "inflected"] | None, Grammar | None, bool, frozenset[str]
]:
    """The source's notes say where an entry applies, and the target's what to write there."""
    ours, marks = source.marks, target.marks | (source.marks & {*_NEED_NO_TARGET, "advisory"})
    if not has_target and "non-term" in ours | marks:
        marks |= {"not-a-term"}
    part = source.part_of_speech if parse_grammar(source.part_of_speech, "", []) else ""
    return (
        next((status for status in _PRECEDENCE if status in marks), "admitted"),
        True if "case-sensitive" in ours else False if "any case" in ours else None,
        "exact" if "exact" in ours else "inflected" if "inflected" in ours else None,
        parse_grammar(part or target.part_of_speech, target.gender, [*target.forms]),
        "advisory" in marks,
        source.domains | target.domains,
    )
