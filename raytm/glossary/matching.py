"""The one matcher, for preparation, translation and scoring.

Text is cut into tokens that add up to the original, so offsets need no mapping back. Each token
has readings: its folded spelling, and the dictionary forms that it may inflect. A term stands
where each of its tokens is a reading of the text's.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import accumulate, chain, compress, count
from operator import itemgetter, not_
from sys import intern
from typing import Any

from raytm.glossary.assignment import assign_places
from raytm.glossary.entries import Entry, Found, Match
from raytm.languages.capitals import capitalise, is_acronym
from raytm.languages.language import Language
from raytm.languages.words import plain

_Node = dict[str, Any]

_REMEMBERED_TOKENS = 200_000
_SENTENCE_START = re.compile(r"(^|[.!?]\s)\W{0,8}$")


def token_key(token: str, form: str) -> str:
    # A token that folds to nothing, as a soft hyphen does, must not take the entries' key.
    # Interned keys compare by address, which spares a cache miss in a large trie.
    return intern((" " if token[0].isspace() else "") + (form or token))


class _Readings(dict[str, tuple[str, ...]]):
    """Each token's readings, as keys of the trie. A hit is a bare dict look-up."""

    def __init__(self, language: Language) -> None:
        self._language = language

    def __missing__(self, token: str) -> tuple[str, ...]:
        if len(self) >= _REMEMBERED_TOKENS:
            self.clear()
        readings = tuple(token_key(token, form) for form in self._language.readings(token.strip()))
        self[token] = readings
        return readings


readings_of = cache(_Readings)


class _Sentence:
    __slots__ = ("readings", "text", "tokens")

    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.tokens = language.tokens(text)
        # The last, empty one stops a walk through the trie at the end of the text.
        self.readings = [*map(readings_of(language).__getitem__, self.tokens), ()]


class _Index:
    """A trie of tokens. A node holds its children by token, and its entries under ""."""

    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        self._language = language
        self.root: _Node = {}
        keys: dict[str, str] = {}
        for entry in entries:
            node = self.root
            for token in language.tokens(entry.source.strip()):
                if token not in keys:
                    keys[token] = token_key(token, language.fold(token.strip()))
                node = node.setdefault(keys[token], {})
            node[""] = (*node.get("", ()), entry)
        self.root.pop("", None)
        # A term may or may not follow a space.
        self.root |= {intern(f" {key}"): node for key, node in self.root.items()}

    def search(self, sentence: _Sentence) -> list[tuple[Entry, int, int, bool]]:
        """The leftmost-longest occurrences: entry, start, end, and whether it is inflected."""
        text, readings, root = sentence.text, sentence.readings, self.root
        hits = []
        offsets: list[int] = []
        free = 0
        # Most tokens start no term, and these iterators pass over them without running Python.
        for first in compress(count(), map(not_, map(root.keys().isdisjoint, readings))):
            if first < free:
                continue
            # Breadth first, so that of paths of one length the exact one comes first.
            paths = [(root, first, True)]
            for node, at, exact in paths:
                for reading in readings[at]:
                    if reading in node:
                        paths.append((node[reading], at + 1, exact))
                    # Only a token's first reading is its own spelling.
                    exact = False
            del paths[0]
            if len(paths) > 1:
                paths.sort(key=itemgetter(1), reverse=True)
            for node, stop, exact in paths:
                if "" not in node:
                    continue
                offsets = offsets or [0, *accumulate(map(len, sentence.tokens))]
                end = offsets[stop]
                written = text[offsets[first] : end].lstrip()
                start = end - len(written)
                written = written.rstrip()
                entry = node[""][0]
                if entry.source == written or (entry := self._choose(node[""], written, exact)):
                    hits.append((entry, start, start + len(written), not exact))
                    free = stop
                    break
        return hits

    def _choose(self, entries: tuple[Entry, ...], written: str, exact: bool) -> Entry | None:
        """Of entries with the same words, the one spelt as written, else the first that fits."""
        for entry in entries:
            if entry.source == written:
                return entry
        # AIDS is no plural of aid.
        if not exact and written.isupper() and is_acronym(written):
            return None
        for entry in entries:
            if (exact or _inflects(entry)) and self._capitals_fit(entry, written):
                return entry
        return None

    def _capitals_fit(self, entry: Entry, written: str) -> bool:
        term = entry.source
        if not is_case_sensitive(entry):
            if entry.case_sensitive is False or term.islower() or term.isupper():
                return True
            # An acronym keeps its meaning in a phrase: `who reports` is no `WHO report`.
            return not any(
                len(listed) > 1 and is_acronym(listed) and seen.islower()
                for listed, seen in zip(term.split(), written.split(), strict=False)
            )
        # Each word has its capitals in the same places, so an ending may add none.
        listed, seen = (
            [
                [at for at, letter in enumerate(plain(token.strip())) if letter.isupper()]
                for token in self._language.tokens(text.strip())
            ]
            for text in (term, written)
        )
        return listed == seen


def is_case_sensitive(entry: Entry) -> bool:
    """Whether capitals must agree: as the entry says, or else only for an acronym."""
    return is_acronym(entry.source) if entry.case_sensitive is None else entry.case_sensitive


def _inflects(entry: Entry) -> bool:
    return entry.match == "inflected" if entry.match else not entry.verbatim


@lru_cache(maxsize=50_000)
def _index_forms(
    forms: tuple[str, ...],
    language: Language,
    inflected: bool,
    case_sensitive: bool,
    may_open_sentence: bool,
) -> _Index:
    """An entry for each spelling to look for, whose target is the form that it stands for."""
    entries = []
    for form in forms:
        # Longer acronyms turn into words (sida, ovni); shorter ones collide with words (OU, ET).
        sensitive = case_sensitive or (len(form) < 4 and is_acronym(form))
        entry = Entry(
            form, (form,), case_sensitive=sensitive, match="inflected" if inflected else "exact"
        )
        entries.append(entry)
        if sensitive and may_open_sentence and capitalise(form) != form:
            entries.append(replace(entry, source=capitalise(form)))
    return _Index(entries, language)


def _index_targets(entry: Entry, language: Language) -> _Index:
    # An acronym's translation is ordinary text, but its copy is still the acronym.
    case_sensitive = is_case_sensitive(entry) if entry.verbatim else bool(entry.case_sensitive)
    return _index_forms(
        entry.targets, language, _inflects(entry), case_sensitive, not entry.verbatim
    )


def _find(index: _Index, sentence: _Sentence) -> list[Found]:
    return [
        Found(entry.targets[0], start, end, inflected)
        for entry, start, end, inflected in index.search(sentence)
        # A case-sensitive form may gain a capital only by opening a sentence.
        if entry.source == entry.targets[0] or _SENTENCE_START.search(sentence.text, 0, start)
    ]


def find_forms(
    forms: Sequence[str],
    text: str,
    language: Language,
    *,
    inflected: bool = True,
    case_sensitive: bool = False,
) -> list[Found]:
    """The leftmost-longest whole-word occurrences of any of a few forms."""
    index = _index_forms(tuple(forms), language, inflected, case_sensitive, False)
    return _find(index, _Sentence(text, language))


def find_targets(entry: Entry, text: str, language: Language) -> list[Found]:
    """The occurrences of the entry's allowed targets, under the entry's own settings."""
    index = _index_targets(entry, language)
    return _find(index, _Sentence(text, language))


class Matcher:
    """Finds a glossary's entries in sentences. Build it once for each worker."""

    def __init__(self, entries: Sequence[Entry], source: Language, target: Language) -> None:
        self.source, self.target = source, target
        self._index = _Index(entries, source)

    def match(self, text: str) -> list[Match]:
        """The leftmost-longest occurrences of entries, which do not overlap."""
        hits = self._index.search(_Sentence(text, self.source))
        return [Match(entry, start, end) for entry, start, end, _ in hits]

    def ground(self, source: str, target: str) -> list[tuple[Match, Found]]:
        """The matches whose target is in the translation, each with the leftmost free place."""
        matches = self.match(source)
        if not matches:
            return []
        sentence = _Sentence(target, self.target)
        present = set(chain.from_iterable(sentence.readings))
        plausible, candidates = [], []
        for match in matches:
            index = _index_targets(match.entry, self.target)
            if not present.isdisjoint(index.root):
                plausible.append(match)
                candidates.append(_find(index, sentence))
        places = assign_places(candidates)
        return [(match, place) for match, place in zip(plausible, places, strict=True) if place]
