"""A glossary's entries by domain, and the entries that apply in some of its domains."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from raytm.core.errors import InputError
from raytm.formats.domains import GENERAL, domain_paths
from raytm.formats.rows import Row
from raytm.glossary.entries import Entry
from raytm.glossary.merging import keyed, merge, overridden, rows_of
from raytm.languages.language import Language

Domains = Mapping[str, Sequence[Entry]]
"""What the rows of each domain say by themselves. Empty if no row has a domain."""
DomainNames = str | Iterable[str] | None
_MOST_LISTED = 50


def rows_by_domain(rows: Sequence[Row]) -> dict[str, list[Row]]:
    """The complete rows of each domain. Empty if all of them are general."""
    if not any(row.domains for row in rows):
        return {}
    found = defaultdict[str, list[Row]](list)
    for row in (row for row in rows if row.is_complete):
        for name in row.domains or (GENERAL,):
            found[name].append(row)
    return dict(found) if found.keys() - {GENERAL} else {}


def rows_in(names: Sequence[str], rows: Sequence[Row]) -> Sequence[Row]:
    """The general rows and those of these domains. Without a name, all of them."""
    if not names:
        return rows
    check_domains(names, rows_by_domain(rows))
    return [row for row in rows if not row.domains or row.domains & {GENERAL, *names}]


def chosen_domains(given: DomainNames) -> list[str]:
    """The names as a glossary keeps them. Of `Medicine > Cardiology`, the narrowest is meant."""
    texts = [given] if isinstance(given, str) else given or ()
    # A blank name stays, so that an unset variable of the shell is an error.
    paths = (path for text in texts for path in domain_paths(text) or [(text,)])
    return list(dict.fromkeys(path[-1] for path in paths))


def check_domains(names: Iterable[str], domains: Iterable[str]) -> None:
    known = sorted({*domains} - {GENERAL})
    for name in names:
        if name == GENERAL or name in known:
            continue
        if not known:
            raise InputError(
                f"the domain {name!r} was asked for, but the glossary has no domains.\n"
                "Give a glossary file that has a `domain` column, or ask for no domain."
            )
        more = f" and {len(known) - _MOST_LISTED:,} more" if len(known) > _MOST_LISTED else ""
        raise InputError(
            f"the glossary has no domain {name!r}.\n"
            f"Its domains are: {', '.join(known[:_MOST_LISTED])}{more}."
        )


def entries_in(names: Sequence[str], domains: Domains, language: Language) -> Iterable[Entry]:
    """The general entries, with those of these domains in their place or after them."""
    general, own = keyed(domains.get(GENERAL, ()), language), dict[str, Entry]()
    for name in (name for name in names if name != GENERAL):
        for key, entry in keyed(domains.get(name, ()), language).items():
            own[key] = _joined(own[key], entry) if key in own else entry
    own |= {key: _outranking(own[key], general[key]) for key in own if key in general}
    return overridden(general, own).values()


def _joined(first: Entry, second: Entry) -> Entry:
    if first == second:
        return first
    joined = merge([*rows_of(first), *rows_of(second)])
    marks = (each.keep for each in (first, second) if each.targets == joined.targets)
    return replace(joined, keep=next(marks, None))


def _outranking(own: Entry, general: Entry) -> Entry:
    """A general ban holds unless the domain allows that target. A ban alone replaces nothing."""
    if not own.targets:
        return _joined(general, own) if own.forbidden else own
    bans = (each for each in general.forbidden if each not in own.targets + own.forbidden)
    return replace(own, forbidden=(*own.forbidden, *bans))
