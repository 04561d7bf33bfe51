"""Subwords that came with another program's model: its splitter, and its table of ids."""

import io
import re
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from pydantic import BaseModel

from raytm.languages import moses
from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.model.subwords import SPACE, UNKNOWN_MARK, Subwords
from raytm.model.trained_vocabulary import SentencePieces
from raytm.nn.controls import Controls

MOSES_ESCAPES = {"'": "&apos;", '"': "&quot;", "|": "&#124;", "[": "&#91;", "]": "&#93;"}
MOSES_HYPHEN = "@-@"
_ESCAPING = str.maketrans(MOSES_ESCAPES | {"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_UNESCAPES = {entity: chr(character) for character, entity in _ESCAPING.items()}
_INNER_HYPHEN = re.compile(r"(?<=[^\W_])-(?=[^\W_])")
# One character stands for @-@ until the text is cut, so that the cuts can be counted.
_HYPHEN = "\ufdd1"


class PieceTable(BaseModel):
    """pieces.json"""

    splitter: Literal["sentencepiece", "bpe"]
    source: list[str]
    target: list[str]
    controls: Controls
    moses: bool = False
    escapes: bool = False
    """Whether Moses wrote &apos; for an apostrophe."""
    hyphens: bool = False
    """Whether Moses split words at hyphens."""


class _PretrainedSubwords(Subwords):
    pretrained = True

    def __init__(
        self, table: PieceTable, pieces: list[str], model: bytes, language: Language
    ) -> None:
        self._table, self.pieces, self.model, self.language = table, pieces, model, language
        self.controls = controls = table.controls
        self._ids = {piece: index for index, piece in enumerate(pieces)}
        reserved = [table.target[index] for index in (controls.end, *controls.never_written)]
        for piece in *reserved, *(table.source[index] for index in controls.tags):
            self._ids.pop(piece, None)

    def _look_up(self, pieces: Sequence[str]) -> list[int]:
        return [self._ids.get(piece, self.controls.unknown) for piece in pieces]

    def _tokenise(self, text: str) -> str:
        text = tidy(text)
        if self._table.hyphens:
            return _INNER_HYPHEN.sub(f" {_HYPHEN} ", moses.tokenize(text, self.language))
        return moses.tokenize(text, self.language) if self._table.moses else text

    def _escape(self, spelled: str) -> str:
        spelled = spelled.replace(_HYPHEN, MOSES_HYPHEN)
        return spelled.translate(_ESCAPING) if self._table.escapes else spelled

    def _detokenise(self, text: str, keep: Sequence[str]) -> str:
        text = tidy(text.replace(SPACE, " "))
        if self._table.escapes:
            text = re.sub("|".join(_UNESCAPES), lambda entity: _UNESCAPES[entity[0]], text)
        if self._table.hyphens:
            text = re.sub(f" ?{MOSES_HYPHEN} ?", "-", text)
        return moses.detokenize(text, self.language, keep) if self._table.moses else text


class _SentencePiece(_PretrainedSubwords):
    def __init__(
        self, table: PieceTable, pieces: list[str], model: bytes, language: Language
    ) -> None:
        super().__init__(table, pieces, model, language)
        self._splitter = SentencePieces.of(model)

    @cached_property
    def spellings(self) -> list[str]:
        return list(map(self._splitter.spell, self.pieces))

    def _normalise(self, text: str) -> str:
        return self._splitter.whole.Normalize(self._tokenise(text))

    def _count_visible(self, text: str) -> int:
        # This normaliser may also turn … into three dots.
        return len(self._VISIBLE.findall(self._splitter.whole.Normalize(tidy(text))))

    def _split(self, spelled: str) -> list[int]:
        return self._look_up(self._splitter.bare.EncodeAsPieces(self._escape(spelled)))

    def decode(self, ids: Sequence[int], keep: Sequence[str] = ()) -> str:
        pieces = [
            UNKNOWN_MARK if each == self.controls.unknown else self.pieces[each] for each in ids
        ]
        return self._detokenise(self._splitter.whole.DecodePieces(pieces), keep)


class _Bpe(_PretrainedSubwords):
    """subword-nmt marks the pieces that go on, so here a space belongs to the word before it."""

    _VISIBLE = re.compile(rf"[^\s{SPACE}]{SPACE}?")

    def __init__(
        self, table: PieceTable, pieces: list[str], model: bytes, language: Language
    ) -> None:
        from subword_nmt.apply_bpe import BPE

        super().__init__(table, pieces, model, language)
        self._splitter = BPE(io.StringIO(model.decode()))

    @cached_property
    def spellings(self) -> list[str]:
        return [p[:-2] if p[1:].endswith("@@") else p + SPACE for p in self.pieces]

    def _normalise(self, text: str) -> str:
        return "".join(word + SPACE for word in self._tokenise(text).split())

    def _split(self, spelled: str) -> list[int]:
        pieces = self._splitter.segment_tokens(self._escape(spelled).split(SPACE))
        if pieces and not spelled.endswith(SPACE):
            last = pieces.pop()
            pieces += [f"{part}@@" for part in ([last] if f"{last}@@" in self._ids else last)]
        return self._look_up(pieces)

    def decode(self, ids: Sequence[int], keep: Sequence[str] = ()) -> str:
        return self._detokenise("".join(self.spellings[index] for index in ids), keep)


def pretrained_subwords(
    table: PieceTable, pieces: list[str], model: bytes, language: Language
) -> Subwords:
    return (_Bpe if table.splitter == "bpe" else _SentencePiece)(table, pieces, model, language)
