"""The subwords of both languages, and the one function that writes tags into a source."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from raytm.model.settings import SubwordSettings, TagStyle
from raytm.model.subwords import (
    EOS,
    MASK,
    TARGET_START,
    TERM_END,
    TERM_START,
    Subwords,
    learn_subwords,
)
from raytm.runtime.storage import write_bytes
from raytm.text.language import Language
from raytm.text.moses import tokenize

SOURCE_FILE, TARGET_FILE = "source.spm", "target.spm"


@dataclass(frozen=True, slots=True)
class Tag:
    """A span of a source sentence, and the target that the model should write for it."""

    start: int
    end: int
    target: str


def _count_words(term: str, language: Language) -> int:
    return max(1, len(term.split() if language.spaced else language.words(term)))


def show_tags(text: str, tags: Sequence[Tag], style: TagStyle, language: Language) -> str:
    """The tagged sentence in the paper's notation, for people to read."""
    for tag in reversed(tags):
        term = text[tag.start : tag.end]
        if style == "mask":
            term = " ".join(["MASK"] * _count_words(term, language))
        text = f"{text[: tag.start]}<S> {term} <C> {tag.target} </C>{text[tag.end :]}"
    return text


class Vocabulary:
    def __init__(self, source: Subwords, target: Subwords) -> None:
        self.source, self.target = source, target
        # A tag holds target pieces, so the encoder knows those as well as the source's own.
        self.input_pieces = list(dict.fromkeys(source.pieces + target.pieces))
        input_ids = {piece: index for index, piece in enumerate(self.input_pieces)}
        self._as_input = [input_ids[piece] for piece in target.pieces]
        self.sizes = len(self.input_pieces), len(target.pieces)

    @classmethod
    def load(cls, folder: Path, source: str, target: str, moses: bool) -> Self:
        return cls(
            Subwords((folder / SOURCE_FILE).read_bytes(), Language.of(source), moses),
            Subwords((folder / TARGET_FILE).read_bytes(), Language.of(target), moses),
        )

    def save(self, folder: Path) -> None:
        write_bytes(folder / SOURCE_FILE, self.source.model)
        write_bytes(folder / TARGET_FILE, self.target.model)

    def encode_source(
        self, text: str, tags: Sequence[Tag], style: TagStyle
    ) -> tuple[list[int], list[int]]:
        """The network's input for a sentence, and where in it each tag's target starts."""
        parts = self.source.encode_around(text, [(tag.start, tag.end) for tag in tags])
        ids, starts = parts[0], []
        for tag, term, after in zip(tags, parts[1::2], parts[2::2], strict=True):
            if style == "mask":
                term = [MASK] * _count_words(text[tag.start : tag.end], self.source.language)
            ids += [TERM_START, *term, TARGET_START]
            starts.append(len(ids))
            ids += [self._as_input[piece] for piece in self.target.encode_term(tag.target)]
            ids += [TERM_END, *after]
        return [*ids, EOS], starts


def learn_vocabulary(
    sources: list[str],
    targets: list[str],
    source: Language,
    target: Language,
    settings: SubwordSettings,
    pairs: int,
) -> Vocabulary:
    """Learn subwords from a sample of a corpus that has `pairs` pairs in all."""
    size = settings.size or (4096 if pairs < 200_000 else 16_000 if pairs < 2_000_000 else 32_000)
    if not settings.size and not (source.spaced and target.spaced):
        # Chinese needs thousands of pieces for its single characters.
        size += 4096
    if settings.moses:
        sources = [tokenize(text, source) for text in sources]
        targets = [tokenize(text, target) for text in targets]
    sides = [sources + targets] if settings.joint else [sources, targets]
    models = [learn_subwords(sentences, size, settings) for sentences in sides]
    return Vocabulary(
        Subwords(models[0], source, settings.moses), Subwords(models[-1], target, settings.moses)
    )
