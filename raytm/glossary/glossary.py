"""A glossary for one language pair, and the files that it is loaded from."""

import gc
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from raytm.core.errors import InputError
from raytm.formats.domains import GENERAL
from raytm.formats.rows import Columns, Row
from raytm.glossary.domains import (
    DomainNames,
    Domains,
    check_domains,
    chosen_domains,
    entries_in,
    rows_by_domain,
)
from raytm.glossary.entries import Entry, Match
from raytm.glossary.files import GlossaryFile
from raytm.glossary.matching import Matcher
from raytm.glossary.merging import entries_of, overridden, rows_of, tidy
from raytm.glossary.names import as_advice, settled
from raytm.glossary.snapshots import Snapshot
from raytm.languages.language import Language
from raytm.languages.tags import same_language


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes millions of objects, which the cycle collector would keep scanning."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Glossary:
    """Source terms and their translations.

    >>> glossary = Glossary({"fever": "fièvre", "cough": ["toux", "quinte"]}, "en", "fr")
    >>> [match.entry.targets for match in glossary.match("She has a fever.")]
    [('fièvre',)]
    """

    def __init__(
        self, entries: Iterable[Entry] | Mapping[str, str | Sequence[str]], source: str, target: str
    ) -> None:
        if isinstance(entries, Mapping):
            entries = [
                Entry(term, (targets,) if isinstance(targets, str) else tuple(targets))
                for term, targets in entries.items()
                if targets
            ]
        pair = Language.of(source), Language.of(target)
        rows = (row for entry in entries for row in rows_of(settled(entry, *pair)))
        self.source = source
        self.target = target
        self.entries: tuple[Entry, ...] = (*entries_of(tidy(rows, source, target), *pair).values(),)
        self._domains: Domains = {}

    @classmethod
    def load(
        cls,
        files: str | Path | GlossaryFile | Iterable[str | Path | GlossaryFile],
        source: str,
        target: str,
        *,
        columns: Columns | None = None,
        encoding: str | None = None,
        domain: DomainNames = None,
    ) -> Self:
        """Read one file or several. A later file's entry replaces an earlier file's.

        `columns` and `encoding` apply to the files that do not give their own. `domain` is
        as for `within`.
        """
        if isinstance(files, str | GlossaryFile) or not isinstance(files, Iterable):
            files = [files]
        named = (GlossaryFile.model_validate(f).with_defaults(columns, encoding) for f in files)
        tables = ((file, file.sound_rows(source, target)) for file in named)
        return cls.from_rows(tables, source, target).within(domain)

    @classmethod
    def from_rows(
        cls, tables: Iterable[tuple[GlossaryFile, Sequence[Row]]], source: str, target: str
    ) -> Self:
        """From each file's tidy rows, with the later files first in rank."""
        languages, entries = (Language.of(source), Language.of(target)), dict[str, Entry]()
        domains: dict[str, dict[str, Entry]] = {}
        with collector_paused():
            for file, rows in tables:
                later, parts = file.entries(rows, source, target), rows_by_domain(rows)
                own = {name: entries_of(part, *languages) for name, part in parts.items()}
                if own or domains:
                    domains = domains or {GENERAL: entries}
                    for name, part in (own or {GENERAL: later}).items():
                        domains[name] = overridden(domains.get(name, {}), part)
                entries = overridden(entries, later)
        listed = {name: [*part.values()] for name, part in domains.items() if part}
        return cls._restore(Snapshot(source, target, [*entries.values()], listed))

    @classmethod
    def of(cls, given: "GlossarySource", source: str, target: str) -> "Glossary":
        """A glossary for these languages, from itself, from a mapping of terms, or from files."""
        if isinstance(given, Mapping):
            return cls(given, source, target)
        if not isinstance(given, Glossary):
            return cls.load(given, source, target)
        if not (same_language(given.source, source) and same_language(given.target, target)):
            raise InputError(
                f"the glossary is from {given.source} to {given.target}, and not from {source} "
                f"to {target}.\nLoad it for the same languages."
            )
        return given

    @classmethod
    def _restore(cls, snapshot: Snapshot) -> Self:
        glossary = cls((), snapshot.source, snapshot.target)
        glossary.entries, glossary._domains = tuple(snapshot.entries), snapshot.domains
        return glossary

    @property
    def domains(self) -> list[str]:
        """The names that `within` takes, in lower case."""
        return sorted(self._domains.keys() - {GENERAL})

    def within(self, domain: DomainNames, *, optional: Iterable[str] = ()) -> Self:
        """The glossary as it applies in one domain or several. For None, it stays as it is.

        The entries of other domains are left out, and those with no domain stay. An entry of the
        domain replaces a general one for the same source. An unknown domain is an error, unless
        it is among the `optional` ones.
        """
        names = tuple(chosen_domains(domain))
        check_domains(names, [*self._domains, *optional])
        if not (names and self._domains):
            return self
        if names not in self._parts:
            entries = entries_in(names, self._domains, Language.of(self.source))
            part = self._restore(Snapshot(self.source, self.target, [*entries], self._domains))
            part._parts, self._parts[names] = self._parts, part
        return self._parts[names]

    @cached_property
    def _parts(self) -> dict[tuple[str, ...], Self]:
        """What `within` gave before, so that a matcher is built once for each choice."""
        return {}

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher(self.entries, Language.of(self.source), Language.of(self.target))

    @cached_property
    def blacklist(self) -> tuple[str, ...]:
        """The words that no translation may have, whatever its source."""
        return tuple(word for entry in self.entries if not entry.source for word in entry.forbidden)

    def match(self, text: str) -> list[Match]:
        """The entries that occur in a source text, from left to right."""
        matches = self.matcher.match(text) if self.entries else []
        if matches and text.isupper():
            return [as_advice(match, self.matcher.source) for match in matches]
        return matches

    def to_json(self, *, wording_only: bool = False) -> str:
        """A snapshot that `from_json` restores. Equal glossaries give equal text.

        `wording_only` leaves out the domains, and the marks that keep a word of both languages
        from inflecting. It is for fingerprints that must be the same as in raytm 0.2.
        """
        return Snapshot(self.source, self.target, self.entries, self._domains).to_json(wording_only)

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls._restore(Snapshot.from_json(text))

    @cached_property
    def _terms(self) -> int:
        return sum(not entry.is_no_term for entry in self.entries)

    def __len__(self) -> int:
        """The number of entries, without the phrases that are no term."""
        return self._terms

    def __bool__(self) -> bool:
        return bool(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __repr__(self) -> str:
        return f"<Glossary from {self.source} to {self.target}, {len(self):,} entries>"

    def __getstate__(self) -> dict[str, Any]:
        # Each worker builds its own matcher: it is much larger than the entries.
        return {key: value for key, value in vars(self).items() if key not in ("matcher", "_parts")}


GlossarySource = (
    Glossary | Mapping[str, str | Sequence[str]] | str | Path | Iterable[str | Path | GlossaryFile]
)
