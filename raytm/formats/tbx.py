"""Termbases: TBX 2 and 3, in the Basic and Min dialects and those like them."""

from collections.abc import Iterator
from functools import lru_cache

from raytm.formats.elements import Element, language_of, name_of, read_elements, text_of
from raytm.formats.grammar import Grammar, parse_grammar
from raytm.formats.rows import BilingualFile, Row, Status, parse_status, weblate_status
from raytm.languages.tags import closest_pair

_STATUS_FIELDS = {
    "administrativestatus",
    "usagestatus",
    "normativeauthorization",
    "termstatus",
    "status",
}
_parse_status = lru_cache(256)(parse_status)


def tbx_rows(file: BilingualFile) -> Iterator[Row]:
    """A row for each source term and target term of a concept.

    A deprecated source term still needs translating, so only the target's status counts.
    """
    languages: set[str] = set()
    found = False
    concepts = read_elements(file, "termEntry", "conceptEntry", "entry")
    for number, concept in enumerate(concepts, 1):
        terms: dict[str, list[tuple[str, Status, Grammar | None]]] = {}
        for section in concept.iterchildren("{*}langSet", "{*}langSec", "{*}langGroup"):
            languages.add(language := language_of(section))
            for term in section.iter("{*}term"):
                if (text := text_of(term)).strip():
                    terms.setdefault(language, []).append((text, *_read_notes(term)))
        source, target, far = closest_pair(tuple(terms), file.source, file.target)
        flagged = weblate_status(concept.get("weblate-flags", "").split(","))
        for source_term, source_status, source_grammar in terms[source] if source else []:
            whole = source_status if source_status == "do-not-translate" else flagged
            found = found or bool(target) or whole == "do-not-translate"
            for target_term, status, grammar in terms[target] if target else [("", whole, None)]:
                if whole != "admitted" and status != "forbidden":
                    status = whole
                if part := source_grammar and source_grammar.part_of_speech:
                    grammar = (grammar or Grammar())._replace(part_of_speech=part)
                yield Row(number, source_term, target_term, status, distance=far, grammar=grammar)
    if not found:
        raise file.lacks_pair(languages)


def _read_notes(term: Element) -> tuple[Status, Grammar | None]:
    group = term.getparent()
    # A field is <termNote type="usageStatus"> in one style of TBX, and <usageStatus> in the other.
    notes = [
        (field.get("type", name_of(field)).lower(), field.text or "")
        for field in group.iterdescendants()
    ]
    statuses = [_parse_status(value) for name, value in notes if name in _STATUS_FIELDS]
    first: Status = next(filter(None, statuses), "admitted")
    status: Status = "forbidden" if "forbidden" in statuses else first
    named = dict(notes)
    forms = [value for name, value in notes if name in ("plural", "pluralform", "inflectedform")]
    gender = named.get("grammaticalgender") or named.get("gender", "")
    return status, parse_grammar(named.get("partofspeech", ""), gender, forms)
