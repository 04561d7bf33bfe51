"""From the rows of a file to entries, and back."""

from collections.abc import Iterable, Iterator, Mapping

from raytm.formats.grammar import Grammar
from raytm.formats.rows import Row, Status
from raytm.glossary.entries import Entry
from raytm.glossary.matching import is_case_sensitive
from raytm.glossary.names import needs_its_capitals, settled
from raytm.languages import spacing
from raytm.languages.language import Language

# Word processors leave these in a term, where nobody sees them and no sentence has them.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))


def tidy(rows: Iterable[Row], source: str, target: str) -> Iterator[Row]:
    """The rows that are not blank, with their terms spelt as the corpus is."""
    convert_source, convert_target = Language.of(source).convert, Language.of(target).convert
    for row in rows:
        first, second = trim(row.source), trim(row.target)
        # OmegaT's glossaries open with a comment.
        is_comment = first[:1] == "#" and row.status == "admitted"
        if not (second or row.fault) and (is_comment or not first):
            continue
        copied = row.status == "do-not-translate" or first == second
        first = convert_source(first)
        second = first if copied else convert_target(second)
        second = "" if row.status == "not-a-term" else second
        unchanged = first == row.source and second == row.target
        yield row if unchanged else row._replace(source=first, target=second)


def trim(term: str) -> str:
    """The term with single spaces, and nothing invisible."""
    visible = term if term.isprintable() else spacing.tidy(term.translate(_INVISIBLE))
    return " ".join(visible.split())


def key_of(entry: Entry, language: Language) -> str:
    """What two entries share if they are for the same source term."""
    return entry.source if needs_its_capitals(entry, language) else _spelling(entry)


def keyed(entries: Iterable[Entry], language: Language) -> dict[str, Entry]:
    return {key_of(entry, language): entry for entry in entries}


def _spelling(entry: Entry) -> str:
    folded = entry.source.lower()
    return folded if folded == entry.source or not is_case_sensitive(entry) else entry.source


def entries_of(rows: Iterable[Row], source: Language, target: Language) -> dict[str, Entry]:
    """The entries that tidy rows make, by their keys."""
    entries = {}
    for key, same in group(rows, source).items():
        entry = merge(same)
        if entry.verbatim:
            entry = settled(entry, source, target)
            key = entry.source if needs_its_capitals(entry, source) else key
        entries[key] = entry
    return entries


def overridden(earlier: Mapping[str, Entry], later: Mapping[str, Entry]) -> dict[str, Entry]:
    """The entries of both. A later one replaces the earlier one for the same source."""
    # One spelling has two keys if they disagree on whether its capitals matter.
    keys = {entry.source: key for key, entry in later.items()} if earlier else {}
    entries = {}
    for key, entry in earlier.items():
        if key in later or entry.source not in keys:
            entries[key] = entry
        elif _spelling(later[keys[entry.source]]) == _spelling(entry):
            entries[keys[entry.source]] = entry
    entries |= later
    if "" in earlier and "" in later:
        entries[""] = merge([*rows_of(earlier[""]), *rows_of(later[""])])
    return entries


def group(rows: Iterable[Row], language: Language) -> dict[str, list[Row]]:
    """The complete rows of each source term, in the closest variety of the languages."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        if row.fault or not row.is_complete:
            continue
        key = row.source
        if key and not key.islower():
            key = _spelling(Entry(key, (), case_sensitive=row.case_sensitive))
        groups.setdefault(key, []).append(row)
    for key in [key for key, same in groups.items() if len(same) > 1]:
        same = groups[key]
        allowed = (row.distance for row in same if row.status != "forbidden")
        closest = min(allowed, default=min(row.distance for row in same))
        groups |= _names_apart(key, [row for row in same if row.distance <= closest], language)
    return groups


def _names_apart(key: str, rows: list[Row], language: Language) -> dict[str, list[Row]]:
    """`Apple,Apple` is another entry than `apple,pomme`."""
    groups = {key: rows}
    if any(row.source == key != row.target.lower() for row in rows):
        for name in dict.fromkeys(row.source for row in rows if key != row.source == row.target):
            own = [row for row in rows if row.source == name]
            if needs_its_capitals(merge(own), language):
                groups |= {key: [row for row in groups[key] if row.source != name], name: own}
    return groups


def merge(rows: list[Row]) -> Entry:
    """The entry that the rows of one source term make. A ban outweighs a permission."""
    first = rows[0]
    if len(rows) == 1 and first.status == "admitted" and not (first.grammar or first.advisory):
        return Entry(first.source, (first.target,), (), 0, first.case_sensitive, first.match)

    def targets(status: Status, but: Iterable[str] = ()) -> tuple[str, ...]:
        taken = set(but)
        terms = (row.target for row in rows if row.status == status and row.target not in taken)
        return tuple(dict.fromkeys(terms))

    forbidden = targets("forbidden")
    preferred = targets("preferred", but=forbidden)
    verbatim = targets("do-not-translate", but=forbidden)[:1]
    grammar: dict[str, Grammar] = {}
    for row in rows:
        if row.grammar and row.target and row.target not in forbidden:
            known = grammar.setdefault(row.target, row.grammar)
            if known.part_of_speech != row.grammar.part_of_speech:
                grammar[row.target] = known._replace(part_of_speech=None)
    return Entry(
        source=verbatim[0] if verbatim else first.source,
        targets=verbatim or preferred + targets("admitted", but=forbidden + preferred),
        forbidden=forbidden,
        preferred=0 if verbatim else len(preferred),
        case_sensitive=next(
            (row.case_sensitive for row in rows if row.case_sensitive is not None), None
        ),
        match=next((row.match for row in rows if row.match), None),
        grammar=tuple(grammar.items()),
        advisory=all(row.advisory for row in rows),
        keep=True if verbatim else None,
    )


def rows_of(entry: Entry) -> Iterator[Row]:
    """A row for each target of the entry, allowed or forbidden."""
    if entry.is_no_term:
        yield Row(0, entry.source, "", "not-a-term", entry.case_sensitive, entry.match)
    grammar = dict(entry.grammar)
    for index, target in enumerate(entry.targets + entry.forbidden):
        status: Status = "preferred" if index < entry.preferred else "admitted"
        if index >= len(entry.targets):
            status = "forbidden"
        elif entry.verbatim:
            status = "do-not-translate"
        settings = entry.case_sensitive, entry.match, 0, grammar.get(target), entry.advisory
        yield Row(0, entry.source, target, status, *settings)
