"""A trie of terms, and the search for them: a term stands where each of its tokens is a reading."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, compress, count
from operator import itemgetter, not_
from sys import intern
from typing import Any

from raytm.glossary.entries import Entry
from raytm.glossary.names import needs_its_capitals
from raytm.glossary.sentence import HYPHENS, Sentence, joins_words, term_tokens, token_key
from raytm.languages.capitals import is_acronym
from raytm.languages.forms import relation_of
from raytm.languages.language import Language
from raytm.languages.words import WORD, plain

Hit = tuple[Entry, int, int, bool]
"""An entry, its start and end, and whether it is inflected there."""
_Node = dict[str, Any]
_Choice = tuple[Entry | None, bool]
"""The entry that fits, if any does, and whether it stands exactly."""
_REMEMBERED_CHOICES = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class _Variant(Entry):
    """Another spelling of an entry's source, which counts as an inflection of it."""

    original: Entry


def is_case_sensitive(entry: Entry) -> bool:
    """Whether capitals must agree: as the entry says, or else only for an acronym."""
    return is_acronym(entry.source) if entry.case_sensitive is None else entry.case_sensitive


def inflects(entry: Entry) -> bool:
    """Whether its source and targets may take endings: as it says, or else unless it is a name."""
    return entry.match == "inflected" if entry.match else not entry.verbatim


class Trie:
    """A node holds its children by token, and its entries under ""."""

    def __init__(
        self,
        entries: Iterable[Entry],
        language: Language,
        conjugates: Callable[[Entry], bool],
        variants: Callable[[str], Iterable[str]],
    ) -> None:
        """`conjugates` says whether an entry matches a form that only a verb has.

        `variants` gives other spellings of a term, which count as its inflections.
        """
        self._language, self._conjugates = language, conjugates
        self.root: _Node = {}
        self._chosen: dict[tuple[str, str, bool], _Choice] = {}
        self._depth = 0
        varied, keys = [], dict[str, str]()
        for entry in entries:
            self._add(entry, keys)
            varied += [(spelling, entry) for spelling in variants(entry.source) if inflects(entry)]
        for spelling, entry in varied:
            sensitive = is_case_sensitive(entry)
            self._add(
                _Variant(
                    spelling,
                    entry.targets,
                    case_sensitive=sensitive,
                    match="inflected",
                    grammar=entry.grammar,
                    original=entry,
                ),
                keys,
            )

    @cached_property
    def words(self) -> set[str]:
        """Each word of any term."""
        nodes, words = [self.root], set[str]()
        for node in nodes:
            # The root has each child twice.
            keys = [key for key in node if key and (node is not self.root or key[0] == " ")]
            words.update(key.lstrip(" ") for key in keys)
            nodes += map(node.__getitem__, keys)
        return words

    def _add(self, entry: Entry, keys: dict[str, str]) -> None:
        node, tokens = self.root, term_tokens(entry.source, self._language)
        for token in tokens:
            if token not in keys:
                keys[token] = token_key(token, self._language.fold(token.strip()))
            node = node.setdefault(keys[token], {})
        if tokens:
            node[""] = (*node.get("", ()), entry)
            # A term may or may not follow a space.
            self.root[intern(f" {keys[tokens[0]]}")] = self.root[keys[tokens[0]]]
            self._depth = max(self._depth, len(tokens))

    def search(self, sentence: Sentence) -> list[Hit]:
        """The leftmost-longest occurrences as whole words."""
        text, tokens, readings, root = sentence.text, sentence.tokens, sentence.readings, self.root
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
                keys = readings[at]
                if keys == ("-",) and node is not root and joins_words(tokens, at):
                    keys, at = tuple(f" {key}" for key in readings[at + 1]), at + 1
                for key in keys:
                    if key in node:
                        paths.append((node[key], at + 1, exact))
                    # Only a token's first reading is its own spelling.
                    exact = False
            del paths[0]
            if len(paths) > 1:
                paths.sort(key=itemgetter(1), reverse=True)
            for node, stop, exact in paths:
                if "" not in node:
                    continue
                offsets = offsets or [*accumulate(map(len, tokens), initial=sentence.start)]
                end = offsets[stop]
                written = text[offsets[first] : end].lstrip()
                start = end - len(written)
                written = written.rstrip()
                entry = node[""][0]
                if not (exact and entry.source == written) or isinstance(entry, _Variant):
                    question = entry.source, written, exact
                    entry, exact = self._chosen.get(question) or self._remember(question, node[""])
                if entry:
                    hits.append((entry, start, start + len(written), not exact))
                    free = stop
                    break
        return hits

    def with_parts(self, hits: list[Hit], sentence: Sentence, chosen: Iterable[int]) -> list[Hit]:
        """The hits of `search`, and those that start or end with a part of a chosen token."""
        if not (inside := [*self._search_parts(sentence, chosen)]):
            return hits
        # Of two ends for one term the nearer is right, or `Zeichen` would take the s of `satz`.
        ordered = sorted(hits + inside, key=lambda hit: (hit[1], -len(hit[0].source), hit[2]))
        kept: list[Hit] = []
        for hit in ordered:
            if not kept or kept[-1][2] <= hit[1]:
                kept.append(hit)
        return kept

    def _search_parts(self, sentence: Sentence, chosen: Iterable[int]) -> Iterator[Hit]:
        offsets: list[int] = []
        for at in chosen:
            for part in sentence.parts(at):
                if not self.words.isdisjoint(part.readings):
                    offsets = offsets or [0, *accumulate(map(len, sentence.tokens))]
                    # Each of a term's tokens may have a hyphen beside it.
                    near = sentence.split(at, offsets[at], part, 2 * self._depth - 2)
                    start, end = offsets[at : at + 2]
                    yield from (hit for hit in self.search(near) if hit[1] < end and start < hit[2])

    def _remember(self, question: tuple[str, str, bool], entries: tuple[Entry, ...]) -> _Choice:
        if len(self._chosen) >= _REMEMBERED_CHOICES:
            self._chosen.clear()
        self._chosen[question] = choice = self.choose(entries, *question[1:])
        return choice

    def choose(self, entries: tuple[Entry, ...], written: str, exact: bool) -> _Choice:
        """Which of a node's entries stands in these words. `exact` if none was read as another."""
        entry, exact = self._choose(entries, written, exact)
        return (entry.original, False) if isinstance(entry, _Variant) else (entry, exact)

    def _choose(self, entries: tuple[Entry, ...], written: str, exact: bool) -> _Choice:
        """Of entries with the same words, the one spelt as written, else the first that fits."""
        for entry in entries:
            if entry.source == written and (exact or inflects(entry)):
                return entry, exact
        # AIDS is no plural of aid.
        if not exact and written.isupper() and is_acronym(written):
            return None, False
        for entry in entries:
            same = exact and _hyphens(written) == _hyphens(entry.source)
            if (same or self._inflects_to(entry, written)) and self._capitals_fit(entry, written):
                return entry, same
        return None, False

    def _inflects_to(self, entry: Entry, written: str) -> bool:
        relation = inflects(entry) and relation_of(written, entry.source, self._language)
        if relation == "conjugated":
            return self._conjugates(entry)
        return bool(relation)

    def _capitals_fit(self, entry: Entry, written: str) -> bool:
        term = entry.source
        if not is_case_sensitive(entry):
            is_lowered = entry.verbatim and _lacks_a_capital(written, term)
            if is_lowered and needs_its_capitals(entry, self._language):
                return False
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
                for token in term_tokens(text, self._language)
            ]
            for text in (term, written)
        )
        return listed == seen


def _lacks_a_capital(written: str, term: str) -> bool:
    return any(
        listed.isupper() and seen.islower()
        for words in zip(WORD.findall(term), WORD.findall(written), strict=False)
        for listed, seen in zip(*words, strict=False)
    )


def _hyphens(text: str) -> int:
    return text.count("-") if text.isascii() else sum(map(plain(text).count, HYPHENS))
