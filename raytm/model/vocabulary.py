"""The subwords of both languages, and the one function that writes tags into a source."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import partial
from pathlib import Path
from typing import Self

from raytm.core.storage import write_bytes
from raytm.languages.language import Language
from raytm.languages.moses import tokenize
from raytm.model.pretrained_vocabulary import PieceTable, pretrained_subwords
from raytm.model.settings import SubwordSettings, TagStyle
from raytm.model.subwords import Subwords
from raytm.model.trained_vocabulary import TrainedSubwords, learn_subwords

MAX_SOURCE_IDS = 256
SOURCE_FILE, TARGET_FILE, TABLE_FILE = "source.spm", "target.spm", "pieces.json"
_MODEL_FILES = {"sentencepiece": (SOURCE_FILE, TARGET_FILE), "bpe": ("source.bpe", "target.bpe")}
VOCABULARY_FILES = {TABLE_FILE, *(name for names in _MODEL_FILES.values() for name in names)}


@dataclass(frozen=True, slots=True)
class Tag:
    """A span of a source sentence, and the target that the model should write for it."""

    start: int
    end: int
    target: str


def _count_words(term: str, language: Language) -> int:
    return max(1, len(term.split() if language.spaced else language.words(term)))


class Vocabulary:
    def __init__(self, source: Subwords, target: Subwords, table: PieceTable | None = None) -> None:
        self.source, self.target, self.table = source, target, table
        self.controls = target.controls
        # A tag holds target pieces, so the encoder knows those as well as the source's own.
        self.input_pieces = list(dict.fromkeys(source.pieces + target.pieces))
        input_ids = {piece: index for index, piece in enumerate(self.input_pieces)}
        self._as_input = [input_ids[piece] for piece in target.pieces]
        self.sizes = len(self.input_pieces), len(target.pieces)

    @classmethod
    def pretrained(
        cls, table: PieceTable, models: Sequence[bytes], source: str, target: str
    ) -> Self:
        """Another program's vocabulary, with one model for both languages or one for each."""
        return cls(
            pretrained_subwords(table, table.source, models[0], Language.of(source)),
            pretrained_subwords(table, table.target, models[-1], Language.of(target)),
            table,
        )

    @classmethod
    def load(cls, folder: Path, source: str, target: str, moses: bool) -> Self:
        if (folder / TABLE_FILE).exists():
            table = PieceTable.model_validate_json((folder / TABLE_FILE).read_bytes())
            models = [(folder / name).read_bytes() for name in _MODEL_FILES[table.splitter]]
            return cls.pretrained(table, models, source, target)
        return cls(
            TrainedSubwords((folder / SOURCE_FILE).read_bytes(), Language.of(source), moses),
            TrainedSubwords((folder / TARGET_FILE).read_bytes(), Language.of(target), moses),
        )

    def save(self, folder: Path) -> None:
        names = _MODEL_FILES[self.table.splitter if self.table else "sentencepiece"]
        for name, subwords in zip(names, (self.source, self.target), strict=True):
            write_bytes(folder / name, subwords.model)
        if self.table:
            write_bytes(folder / TABLE_FILE, self.table.model_dump_json().encode())

    def as_input(self, pieces: Iterable[int]) -> list[int]:
        """The encoder's ids for pieces of the target language."""
        return [self._as_input[piece] for piece in pieces]

    def encode_source(
        self, text: str, tags: Sequence[Tag], style: TagStyle, whole: list[int] | None = None
    ) -> tuple[list[int], list[int]]:
        """The network's input for a sentence, and where in it each tag's target starts."""
        parts = self.source.encode_around(text, [(tag.start, tag.end) for tag in tags], whole)
        term_start, target_start, term_end, mask = self.controls.tags
        ids, starts = [*self.controls.prefix, *parts[0]], []
        for tag, term, after in zip(tags, parts[1::2], parts[2::2], strict=True):
            if style == "mask":
                term = [mask] * _count_words(text[tag.start : tag.end], self.source.language)
            ids += [term_start, *term, target_start]
            starts.append(len(ids))
            ids += self.as_input(self.target.encode_term(tag.target))
            ids += [term_end, *after]
        return [*ids, self.controls.end], starts

    def with_match(
        self, ids: list[int], text: str, match: tuple[str, str]
    ) -> tuple[list[int], int]:
        """A sentence's input with a near match if there is room, and where the sentence now starts.

        The match is written like a tag. In the term's place are the old source's words that are
        gone, a mask, and the words that are new.
        """
        old, new = (self.source.language.tokens(f" {each}") for each in (match[0], text))
        edits = [
            op for op in SequenceMatcher(None, old, new, False).get_opcodes() if op[0] != "equal"
        ]
        gone = self.source.encode(" ".join("".join(old[a:b]) for _, a, b, _, _ in edits))
        added = self.source.encode(" ".join("".join(new[a:b]) for *_, a, b in edits))
        term_start, target_start, term_end, mask = self.controls.tags
        target = self.as_input(self.target.encode(match[1]))
        change, stored = [term_start, *gone, mask, *added], [target_start, *target, term_end]
        if len(ids) + len(change) + len(stored) > MAX_SOURCE_IDS:
            return ids, 0
        if self.target.pretrained:
            return [*ids[:-1], *change, *stored, ids[-1]], 0
        # A new model soon learns to copy from the place that it has reached in its own text.
        return [*stored, *ids[:-1], *change, ids[-1]], len(stored)


def learn_vocabulary(
    sources: Iterable[str],
    targets: Iterable[str],
    source: Language,
    target: Language,
    settings: SubwordSettings,
    pairs: int,
) -> Vocabulary:
    """Learn subwords from a tidy sample of a corpus that has `pairs` pairs in all."""
    import polars as pl

    from raytm.languages.columns import map_all

    size = settings.size or (4096 if pairs < 200_000 else 16_000 if pairs < 2_000_000 else 32_000)
    if not settings.size and not (source.spaced and target.spaced):
        # Chinese needs thousands of pieces for its single characters.
        size += 4096
    sides = [pl.Series(values=texts, dtype=pl.String) for texts in (sources, targets)]
    if settings.moses:
        sides = [
            map_all(texts, partial(tokenize, language=language))
            for texts, language in zip(sides, (source, target), strict=True)
        ]
    sides = [pl.concat(sides)] if settings.joint else sides
    models = [learn_subwords(sentences, size, settings) for sentences in sides]
    return Vocabulary(
        TrainedSubwords(models[0], source, settings.moses),
        TrainedSubwords(models[-1], target, settings.moses),
    )
