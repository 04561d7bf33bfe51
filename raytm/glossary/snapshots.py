"""A glossary as JSON, which model folders store and fingerprints are made of."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from raytm.core.errors import InputError
from raytm.formats.grammar import Grammar
from raytm.glossary.domains import Domains
from raytm.glossary.entries import Entry
from raytm.glossary.names import settled
from raytm.languages.language import Language

_VERSION = 1


class Snapshot(NamedTuple):
    source: str
    target: str
    entries: Sequence[Entry]
    domains: Domains

    def to_json(self, wording_only: bool) -> str:
        """A key that has its default is left out, so that a new key changes no fingerprint."""
        stored: dict[str, object] = {
            "version": _VERSION,
            "source": self.source,
            "target": self.target,
            "entries": [_stored(entry, wording_only) for entry in self.entries],
        }
        if self.domains and not wording_only:
            # Most entries of a domain are in `entries` too, and their numbers stand for them.
            numbers = {entry: number for number, entry in enumerate(self.entries)}
            stored["domains"] = {
                name: [numbers[each] if each in numbers else _stored(each) for each in entries]
                for name, entries in sorted(self.domains.items())
            }
        return json.dumps(stored, ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> "Snapshot":
        try:
            stored = json.loads(text)
            if stored["version"] != _VERSION:
                raise InputError(
                    f"The glossary snapshot has version {stored['version']}, and this raytm "
                    f"reads version {_VERSION}.\nUpgrade raytm."
                )
            pair = Language.of(stored["source"]), Language.of(stored["target"])
            entries = [settled(_entry(each), *pair) for each in stored["entries"]]
            domains = {
                name: [entries[e] if isinstance(e, int) else settled(_entry(e), *pair) for e in own]
                for name, own in stored.get("domains", {}).items()
            }
            return cls(stored["source"], stored["target"], entries, domains)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(
                f"The glossary snapshot is damaged ({error!r}).\nCopy or write it again."
            ) from None


def _stored(entry: Entry, wording_only: bool = False) -> dict[str, object]:
    return {
        "source": entry.source,
        "targets": entry.targets,
        **({"forbidden": entry.forbidden} if entry.forbidden else {}),
        **({"preferred": entry.preferred} if entry.preferred else {}),
        **({} if entry.case_sensitive is None else {"case_sensitive": entry.case_sensitive}),
        **({"match": entry.match} if entry.match else {}),
        **({"grammar": entry.grammar} if entry.grammar else {}),
        **({"advisory": True} if entry.advisory else {}),
        **({"keep": True} if entry.keep and not wording_only else {}),
    }


def _entry(stored: dict[str, Any]) -> Entry:
    fields = dict(stored)
    fields.update((key, tuple(stored.get(key, ()))) for key in ("targets", "forbidden"))
    fields["grammar"] = tuple(
        (target, Grammar(part, gender, tuple(forms)))
        for target, (part, gender, forms) in stored.get("grammar", ())
    )
    return Entry(**fields)
