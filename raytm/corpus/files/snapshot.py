"""The run's copy of the glossary, as the workers read it. Each builds its matchers once."""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.records import reading
from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.glossary.matching import Matcher
from raytm.languages.language import Language


@lru_cache(1)
def read_snapshot(path: Path) -> Glossary:
    with reading(path, InputError, UnicodeError):
        return Glossary.from_json(path.read_text(encoding="utf-8"))


@lru_cache(1)
def target_matcher(path: Path) -> Matcher:
    """Finds the targets in target text. A match's `targets` are the terms that it translates."""
    glossary, sources = read_snapshot(path), defaultdict(list)
    for entry in glossary:
        for target in entry.targets:
            sources[target.casefold()].append(replace(entry, targets=(target,)))
    entries = [
        Entry(
            first.targets[0],
            tuple(each.source for each in (first, *rest)),
            case_sensitive=first.case_sensitive,
            match=first.match,
            keep=first.keep,
        )
        for first, *rest in sources.values()
    ]
    return Matcher(entries, Language.of(glossary.target), Language.of(glossary.source))
