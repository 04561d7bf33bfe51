"""The one matcher, for preparation, translation and scoring.

Text is cut into tokens that add up to the original, so offsets need no mapping back. Each token
has readings: its folded spelling, and the dictionary forms that it may inflect. A term stands
where each of its tokens is a reading of the text's.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, count
from operator import not_
from os.path import commonprefix
from typing import NamedTuple, TypeVar

from raytm.glossary.entries import Entry, Found, Match
from raytm.text.capitals import is_acronym
from raytm.text.language import Language
from raytm.text.words import plain

T = TypeVar("T")


class _Memo(dict[str, T]):
    """A function's results by token. A look-up costs a third of what lru_cache's does."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, token: str) -> T:
        if len(self) >= 200_000:
            self.clear()
        result = self[token] = self._function(token)
        return result


class _Lexicon:
    """What is remembered about one language's tokens."""

    def __init__(self, language: Language) -> None:
        self.tokens = language.tokens
        self.readings = _Memo(lambda token: language.readings(token.strip()))
        self.keys = _Memo(lambda token: " " * token[0].isspace() + language.fold(token.strip()))


_lexicon = cache(_Lexicon)


class _Sentence:
    __slots__ = ("readings", "text", "tokens")

    def __init__(self, text: str, lexicon: _Lexicon) -> None:
        self.text = text
        self.tokens = lexicon.tokens(text)
        self.readings = list(map(lexicon.readings.__getitem__, self.tokens))


class _Term(NamedTuple):
    text: str
    inflects: bool
    case_sensitive: bool


class _Hit(NamedTuple):
    term: int
    start: int
    end: int
    inflected: bool


class _Index:
    """Terms in a trie of tokens, kept flat: one dict of prefixes is far smaller than nested ones."""

    def __init__(self, terms: Sequence[_Term], language: Language) -> None:
        self.terms = terms
        self.lexicon = lexicon = _lexicon(language)
        self._firsts: set[str] = set()
        self._prefixes: set[str] = set()
        self._ends: dict[str, tuple[int, ...]] = {}
        key_of = lexicon.keys.__getitem__
        for number, term in enumerate(terms):
            path = list(accumulate(map(key_of, lexicon.tokens(term.text.strip()))))
            if path:
                self._firsts.add(path[0])
                self._prefixes.update(path)
                self._ends[path[-1]] = (*self._ends.get(path[-1], ()), number)

    def search(self, sentence: _Sentence) -> Iterator[_Hit]:
        """The leftmost-longest occurrences that do not overlap."""
        tokens, readings = sentence.tokens, sentence.readings
        prefixes, ends, size = self._prefixes, self._ends, len(tokens)
        offsets = None
        free = 0
        for first in compress(count(), map(not_, map(self._firsts.isdisjoint, readings))):
            if first < free:
                continue
            candidates = []
            paths = [
                (key, first + 1, key != readings[first][0])
                for key in readings[first]
                if key in prefixes
            ]
            for key, stop, inflected in paths:
                if key in ends:
                    candidates.append((-stop, inflected, key))
                if stop < size:
                    head = key + " " if tokens[stop][0].isspace() else key
                    for rank, reading in enumerate(readings[stop]):
                        if head + reading in prefixes:
                            paths.append((head + reading, stop + 1, inflected or rank > 0))
            for negated, inflected, key in sorted(candidates):
                offsets = offsets or [0, *accumulate(map(len, tokens))]
                written = sentence.text[offsets[first] : offsets[-negated]].lstrip()
                start = offsets[-negated] - len(written)
                written = written.rstrip()
                number = self._choose(ends[key], written, inflected, sentence.text)
                if number is not None:
                    yield _Hit(number, start, start + len(written), inflected)
                    free = -negated
                    break

    def _choose(
        self, numbers: tuple[int, ...], written: str, inflected: bool, text: str
    ) -> int | None:
        chosen = None
        for number in numbers:
            term = self.terms[number]
            if term.text == written:
                return number
            if chosen is not None or (inflected and not term.inflects):
                continue
            if term.case_sensitive and not self._same_case(term.text, written):
                continue
            # AIDS is no plural of aid, except in a heading.
            if inflected and written.isupper() and is_acronym(written) and not text.isupper():
                continue
            chosen = number
        return chosen

    def _same_case(self, term: str, written: str) -> bool:
        for listed, seen in zip(
            self.lexicon.tokens(term), self.lexicon.tokens(written), strict=False
        ):
            listed, seen = plain(listed.strip()), plain(seen.strip())
            shared = len(commonprefix([listed, seen]))
            rest = listed[shared:] + seen[shared:]
            if rest != rest.lower():
                return False
        return True


def is_case_sensitive(entry: Entry) -> bool:
    """Whether capitals must agree: as the entry says, or else only for an acronym."""
    return is_acronym(entry.source) if entry.case_sensitive is None else entry.case_sensitive


def _inflects(entry: Entry) -> bool:
    return entry.match == "inflected" if entry.match else not entry.verbatim


@lru_cache(maxsize=20_000)
def _index_forms(
    forms: tuple[str, ...], language: Language, inflected: bool, case_sensitive: bool
) -> _Index:
    return _Index(
        [_Term(f, inflected, case_sensitive or (len(f) < 4 and is_acronym(f))) for f in forms],
        language,
    )


def _index_targets(entry: Entry, language: Language) -> _Index:
    case_sensitive = is_case_sensitive(entry) if entry.verbatim else bool(entry.case_sensitive)
    return _index_forms(entry.targets, language, _inflects(entry), case_sensitive)


def _find(index: _Index, sentence: _Sentence) -> Iterator[Found]:
    for hit in index.search(sentence):
        yield Found(index.terms[hit.term].text, hit.start, hit.end, hit.inflected)


def find_forms(
    forms: Sequence[str],
    text: str,
    language: Language,
    *,
    inflected: bool = True,
    case_sensitive: bool = False,
) -> list[Found]:
    """The leftmost-longest whole-word occurrences of any of a few forms."""
    index = _index_forms(tuple(forms), language, inflected, case_sensitive)
    return list(_find(index, _Sentence(text, index.lexicon)))


def find_targets(entry: Entry, text: str, language: Language) -> list[Found]:
    """The occurrences of the entry's allowed targets, under the entry's own settings."""
    index = _index_targets(entry, language)
    return list(_find(index, _Sentence(text, index.lexicon)))


class Matcher:
    """Finds a glossary's entries in sentences. Build it once for each worker."""

    def __init__(self, entries: Sequence[Entry], source: Language, target: Language) -> None:
        self.entries, self.source, self.target = entries, source, target
        terms = [_Term(e.source, _inflects(e), is_case_sensitive(e)) for e in entries]
        self._index = _Index(terms, source)

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Matcher, (self.entries, self.source, self.target)

    def match(self, text: str) -> list[Match]:
        """The leftmost-longest occurrences of entries, which do not overlap."""
        hits = self._index.search(_Sentence(text, self._index.lexicon))
        return [Match(self.entries[number], start, end) for number, start, end, _ in hits]

    def ground(self, source: str, target: str) -> list[tuple[Match, Found]]:
        """The matches that the target sentence translates as the glossary says, each with where."""
        matches = self.match(source)
        if not matches:
            return []
        sentence = _Sentence(target, _lexicon(self.target))
        grounded: list[tuple[Match, Found]] = []
        for match in matches:
            for found in _find(_index_targets(match.entry, self.target), sentence):
                if all(found.end <= t.start or t.end <= found.start for _, t in grounded):
                    grounded.append((match, found))
                    break
        return grounded
