"""The review page: sources and translations side by side, with the doubtful ones first."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import jinja2

from raytm.documents.generated import write_page
from raytm.documents.review_tables import TABLE_SUFFIXES, write_review_table
from raytm.segments.results import Term, Translation

Marked = list[tuple[str, Term | None]]
"""A text in parts, of which some are terms."""


@dataclass(frozen=True)
class _Row:
    file: str
    id: str
    source: Marked
    target: Marked
    translation: Translation

    @property
    def kinds(self) -> list[str]:
        """The filters that show it."""
        kinds: list[str] = [*dict.fromkeys(flag.kind for flag in self.translation.flags)]
        kinds += ["unapplied"] * bool(self.translation.unapplied)
        return kinds + ["memory"] * (self.translation.origin == "memory")

    @property
    def rank(self) -> tuple[int, int]:
        flags = self.translation.flags
        return -sum(flag.is_fault for flag in flags), -len(flags)


def write_review(
    path: Path,
    results: Mapping[str, Mapping[str, tuple[str, Translation]]],
    source: str,
    target: str,
) -> None:
    """`results` has, by each file's name and each unit's id, a source and its translation."""
    if path.suffix.lower() in TABLE_SUFFIXES:
        write_review_table(path, results, source, target)
        return
    rows = [
        _Row(file, id, _in_source(text, each.terms), _in_target(each), each)
        for file, segments in results.items()
        for id, (text, each) in segments.items()
    ]
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    template = files("raytm.documents").joinpath("review.html").read_text(encoding="utf-8")
    terms = [term for row in rows for term in row.translation.terms]
    page = environment.from_string(template).render(
        files=list(results),
        rows=sorted(rows, key=lambda row: row.rank),
        flagged=sum(bool(row.translation.flags) for row in rows),
        kinds=Counter(kind for row in rows for kind in row.kinds).most_common(),
        terms=len(terms),
        missed=sum(term.status == "missed" for term in terms),
        forced=any(term.status == "forced" for term in terms),
        source=source,
        target=target,
    )
    write_page(path, page.encode(errors="replace"))


def _in_source(text: str, terms: Sequence[Term]) -> Marked:
    return list(_marked(text, [(term.start, term.end, term) for term in terms]))


def _in_target(translation: Translation) -> Marked:
    places = [(*term.place, term) for term in translation.terms if term.place]
    return list(_marked(translation.text, places))


def _marked(text: str, places: list[tuple[int, int, Term]]) -> Iterator[tuple[str, Term | None]]:
    done = 0
    for start, end, term in sorted(places, key=lambda place: place[:2]):
        if start >= done:
            yield from ((text[done:start], None), (text[start:end], term))
            done = end
    yield text[done:], None
