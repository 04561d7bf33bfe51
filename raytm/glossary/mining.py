"""Phrase pairs that co-occur in a corpus. Tagged like terms, they teach a model to copy."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import polars as pl
from scipy import sparse

from raytm.text.language import Language, is_word_character

MIN_ROWS, MIN_DICE, TARGETS_PER_PHRASE = 3, 0.4, 3
_JOINERS = {"", " ", "-", "'", "’"}
_LETTER = re.compile(r"[^\W\d]")
_SCHEMA = pl.Schema({"source": pl.String, "target": pl.String, "score": pl.Float64})

Span = tuple[int, int]


def _phrase_spans(
    text: str, words: Sequence[Span], language: Language
) -> Iterator[tuple[int, int]]:
    """The first and last word of each run of a few words with no punctuation between them."""
    shortest, longest = (1, 3) if language.spaced else (2, 5)
    first = 0
    for last, (start, _) in enumerate(words):
        if last and text[words[last - 1][1] : start] not in _JOINERS:
            first = last
        for begin in range(max(first, last - longest + 1), last - shortest + 2):
            yield begin, last


def _occurrences(texts: Sequence[str], language: Language) -> tuple[list[str], sparse.csc_array]:
    """The phrases that are frequent enough, and which rows hold each."""
    texts = [text.lower() for text in texts]
    spans = [language.words(text) for text in texts]
    words = [[text[a:b] for a, b in row] for text, row in zip(texts, spans, strict=True)]
    counts = Counter(word for row in words for word in set(row))
    # Terms neither start nor end with words such as "the", which we know by their frequency.
    ceiling = max(20, len(texts) * (0.05 if language.spaced else 0.25))
    edges = {w for w, count in counts.items() if MIN_ROWS <= count <= ceiling and _LETTER.search(w)}
    columns: dict[str, int] = {}
    cells, row_starts = [], [0]
    for text, places, row in zip(texts, spans, words, strict=True):
        phrases = dict.fromkeys(
            text[places[first][0] : places[last][1]]
            for first, last in _phrase_spans(text, places, language)
            if row[first] in edges and row[last] in edges
        )
        cells += [columns.setdefault(phrase, len(columns)) for phrase in phrases]
        row_starts.append(len(cells))
    shape = len(texts), len(columns)
    matrix = sparse.csr_array((np.ones(len(cells), np.int32), cells, row_starts), shape).tocsc()
    frequent = np.flatnonzero(matrix.sum(0) >= MIN_ROWS)
    names = list(columns)
    return [names[column] for column in frequent], matrix[:, frequent]


def mine_phrases(
    sources: Sequence[str], targets: Sequence[str], source: Language, target: Language
) -> pl.DataFrame:
    """Lower-case phrase pairs, scored by the Dice coefficient of the rows that hold them."""
    source_phrases, in_source = _occurrences(sources, source)
    target_phrases, in_target = _occurrences(targets, target)
    source_rows, target_rows, by_row = in_source.sum(0), in_target.sum(0), in_target.tocsr()
    pairs = []
    for start in range(0, len(source_phrases), 2000):
        together = (in_source[:, start : start + 2000].T @ by_row).tocoo()
        left, right = together.row + start, together.col
        dice = 2 * together.data / (source_rows[left] + target_rows[right])
        for index in np.flatnonzero((together.data >= MIN_ROWS) & (dice >= MIN_DICE)):
            phrase, translation = source_phrases[left[index]], target_phrases[right[index]]
            # Where a phrase and a part of it are in the same rows, the like length is the match.
            unlike = abs(np.log(len(translation) / len(phrase))) if target.spaced else 0.0
            pairs.append((phrase, translation, dice[index] - 0.1 * unlike))
    table = pl.DataFrame(pairs, _SCHEMA, orient="row")
    table = table.sort("score", "source", "target", descending=[True, False, False])
    return table.filter(pl.int_range(pl.len()).over("source") < TARGETS_PER_PHRASE)


class PhraseTable:
    def __init__(self, pairs: pl.DataFrame, source: Language) -> None:
        self._language = source
        self._targets: dict[str, list[tuple[str, float]]] = defaultdict(list)
        for phrase, translation, score in pairs.iter_rows():
            self._targets[phrase].append((translation, score))

    def align(self, source: str, target: str) -> list[tuple[Span, Span]]:
        """Spans of mined pairs in a sentence pair, in source order. None overlaps another."""
        left, right = source.lower(), target.lower()
        if not self._targets or (len(left), len(right)) != (len(source), len(target)):
            return []
        words, candidates = self._language.words(left), []
        for first, last in _phrase_spans(left, words, self._language):
            start, end = words[first][0], words[last][1]
            for translation, score in self._targets.get(left[start:end], ()):
                # A repeated phrase could be linked to the wrong one of its translations.
                if right.count(translation) == 1 and left.count(left[start:end]) == 1:
                    at = right.index(translation)
                    span = at, at + len(translation)
                    if not any(map(is_word_character, right[at - 1 : at] + right[span[1] :][:1])):
                        candidates.append((score + 0.15 * (last - first), (start, end), span))
        links: list[tuple[Span, Span]] = []
        for _, here, there in sorted(candidates, reverse=True):
            if not any(_overlap(here, one) or _overlap(there, other) for one, other in links):
                links.append((here, there))
        return sorted(links)


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
