"""What every kind of subwords does for one language: text to ids and back."""

import re
from abc import ABC, abstractmethod
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.languages.words import plain
from raytm.nn.controls import Controls

if TYPE_CHECKING:
    import polars as pl

TAG_PIECES = ("<S>", "<C>", "</C>", "<MASK>")
SPACE = "▁"
UNKNOWN_MARK = "\ufffd"
"""What stands in decoded text for the unknown id."""
_ENDING = 3
"""The letters at the end of a longer word that its other forms may not share."""
_MOST_SPELLINGS = 64


class Subwords(ABC):
    language: Language
    controls: Controls
    pieces: list[str]
    model: bytes
    """The file that splits words."""
    pretrained: bool
    """Whether another program made it. A word then has other pieces after l' than after a space."""
    _VISIBLE = re.compile(rf"[^\s{SPACE}]")

    @cached_property
    @abstractmethod
    def spellings(self) -> list[str]:
        """What each id writes, with ▁ for a space. A byte of a character is a lone surrogate."""

    @abstractmethod
    def _normalise(self, text: str) -> str:
        """The text as it is split, with ▁ for a space."""

    @abstractmethod
    def _split(self, spelled: str) -> list[int]:
        """The ids of normalised text, or of a part of it."""

    @abstractmethod
    def decode(self, ids: Sequence[int], keep: Sequence[str] = ()) -> str:
        """The text of `ids`. Moses leaves the strings of `keep` as they are written."""

    def _count_visible(self, text: str) -> int:
        return len("".join(tidy(text).split()))

    def encode(self, text: str) -> list[int]:
        return self._split(self._normalise(self.language.convert(text)))

    def encode_column(self, texts: "pl.Series") -> "pl.Series":
        """The ids of each tidy text."""
        import polars as pl

        return pl.Series([*map(self.encode, texts.to_list())], dtype=pl.List(pl.Int32))

    def encode_term(self, term: str) -> list[int]:
        """The ids of a term as it stands inside a sentence."""
        spelled = self._normalise(term)
        return self._split(spelled if self.language.spaced else spelled.lstrip(SPACE))

    def starts_of(self, word: str) -> list[tuple[int, ...]]:
        """The likeliest runs of ids that spell a word's start, after a space or an apostrophe.

        A model that is denied one spelling takes another. One that is denied only the last id
        misspells the word, or inflects it.
        """
        spelled, starts = self._normalise(word), [tuple(self.encode_term(word))]
        ending = _ENDING if len(word) >= 2 * _ENDING else 0
        waiting = deque[tuple[str, tuple[int, ...]]](
            (rest, ()) for rest in dict.fromkeys([spelled, spelled.lstrip(SPACE)])
        )
        for _ in range(_MOST_SPELLINGS):
            if not waiting:
                break
            rest, ids = waiting.popleft()
            for size in range(len(rest), 0, -1):
                if (piece := self._id_of_spelling.get(rest[:size])) is None:
                    continue
                if len(rest) - size <= ending:
                    starts.append((*ids, piece))
                else:
                    waiting.append((rest[size:], (*ids, piece)))
        return [each for each in dict.fromkeys(starts) if each]

    @cached_property
    def _id_of_spelling(self) -> dict[str, int]:
        return {spelling: piece for piece, spelling in enumerate(self.spellings)}

    def can_spell(self, term: str) -> bool:
        """Whether the term has ids that write it, and not 106 for 10⁶."""
        ids = self.encode_term(term)
        if not ids or self.controls.unknown in ids:
            return False
        return plain(self.decode(ids, [term])).split() == plain(tidy(term)).split()

    def encode_words(
        self, text: str, words: Sequence[tuple[int, int]]
    ) -> tuple[list[int], list[int]]:
        """The ids of a text, and for each the number of the word that it helps to spell."""
        # Cutting only at spaces leaves each id as it is in the whole text.
        starts = [at for at, (start, _) in enumerate(words) if not at or words[at - 1][1] < start]
        groups = list(pairwise([*starts, len(words)]))
        parts = self.encode_around(text, [(words[a][0], words[b - 1][1]) for a, b in groups])
        ids, owners = [], []
        for (first, last), before, spelling in zip(groups, parts[::2], parts[1::2], strict=False):
            pieces = before + spelling
            ends = list(accumulate(end - start for start, end in words[first:last]))
            sizes = [
                1 if piece == self.controls.unknown else len(self.spellings[piece].strip(SPACE))
                for piece in pieces
            ]
            scale = ends[-1] / max(1, sum(sizes))
            for size, end in zip(sizes, accumulate(sizes), strict=True):
                word = bisect_right(ends, (end - size / 2) * scale)
                owners.append(min(first + word, last - 1))
            ids += pieces
        return ids, owners

    def encode_around(
        self, text: str, spans: Sequence[tuple[int, int]], whole: list[int] | None = None
    ) -> list[list[int]]:
        """Ids for the text before each span, for the span, and last for the rest.

        `whole` may give the ids of the text, where they are known, to save splitting it again.
        """
        if not spans:
            return [list(whole or self.encode(text))]
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        parts = [self.language.convert(text[start:end]) for start, end in pairwise(edges)]
        spelled = self._normalise("".join(parts))
        # Normalising moves spaces, so counting the other characters finds each cut again.
        ends = [0, *(visible.end() for visible in self._VISIBLE.finditer(spelled))]
        cuts, count = [0], 0
        for part in parts[:-1]:
            count += self._count_visible(part)
            cuts.append(ends[min(count, len(ends) - 1)])
        if not self.language.spaced:
            for index in range(1, len(cuts), 2):
                cuts[index] += spelled.startswith(SPACE, cuts[index])
        return [self._split(spelled[a:b]) for a, b in pairwise([*cuts, len(spelled)])]
