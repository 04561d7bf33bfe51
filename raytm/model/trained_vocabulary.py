"""The subwords that raytm learns: a SentencePiece model that spells any text, and changes none."""

import io
import re
import tempfile
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import sentencepiece

from raytm.core.errors import InputError
from raytm.languages import moses
from raytm.languages.language import Language
from raytm.languages.spacing import tidy
from raytm.model.settings import SubwordSettings
from raytm.model.subwords import SPACE, TAG_PIECES, Subwords
from raytm.nn.controls import BOS, EOS, PAD, UNK, Controls

if TYPE_CHECKING:
    import polars as pl

    from raytm.model.word_ids import WordIds

# Protobuf merges a message that is appended. This normalizer_spec has an empty
# precompiled_charsmap, and neither add_dummy_prefix nor remove_extra_whitespaces.
_NO_NORMALISER = b"\x1a\x06\x12\x00\x18\x00\x20\x00"
_GLUED_TO_WORDS = "'’([“-/"


def _write_rules(path: Path, rules: dict[str, str]) -> Path:
    def codes(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    path.write_text("".join(f"{codes(old)}\t{codes(new)}\n" for old, new in rules.items()))
    return path


def _training_input(texts: "pl.Series", settings: SubwordSettings, folder: Path) -> dict[str, Any]:
    from raytm.model.word_ids import write_word_counts

    if settings.kind != "bpe":
        return {"sentence_iterator": iter(texts.to_list())}
    # BPE starts from the words' counts, which SentencePiece itself is slow to make.
    counts = write_word_counts(texts, _GLUED_TO_WORDS, folder / "words.tsv")
    return {"input": counts, "input_format": "tsv"}


def learn_subwords(texts: "pl.Series", size: int, settings: SubwordSettings) -> bytes:
    """From tidy texts, train a SentencePiece model that gives back exactly the text it is given."""
    from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

    # A word must have the same pieces after l' or ( as after a space, or a tag cannot be copied.
    # So the space after such a mark is added if absent and dropped if present. Doing so twice
    # restores the text, and the rules travel inside the model file.
    rules: dict[str, str] = {}
    for mark in "" if settings.moses else _GLUED_TO_WORDS:
        rules |= {mark: f"{mark} ", f"{mark} ": mark}
    model = io.BytesIO()
    with tempfile.TemporaryDirectory() as folder:
        # SentencePiece would read a user's own ▁ as a space, so it travels as a noncharacter.
        forth = _write_rules(Path(folder, "forth.tsv"), rules | {SPACE: "\ufdd0"})
        back = _write_rules(Path(folder, "back.tsv"), rules | {"\ufdd0": SPACE})
        try:
            sentencepiece.SentencePieceTrainer.Train(
                **_training_input(texts, settings, Path(folder)),
                model_writer=model,
                model_type=settings.kind,
                vocab_size=size,
                hard_vocab_limit=False,
                byte_fallback=True,
                character_coverage=0.9999,
                split_digits=True,
                normalization_rule_tsv=forth,
                denormalization_rule_tsv=back,
                bos_id=BOS,
                pad_id=PAD,
                eos_id=EOS,
                unk_id=UNK,
                control_symbols=list(TAG_PIECES),
                max_sentence_length=1 << 16,
                num_threads=1,
                minloglevel=2,
            )
        except (RuntimeError, ValueError) as error:
            needed = re.search(r"required_chars\. \d+ vs (\d+)", str(error))
            if not needed:
                raise
            raise InputError(
                f"the corpus has too many different characters for {size:,} subwords.\n"
                f"Set subwords.size to more than {needed[1]}."
            ) from None
    proto = ModelProto.FromString(model.getvalue())
    # The scratch paths would make two runs' models differ.
    proto.trainer_spec.ClearField("input")
    proto.trainer_spec.ClearField("input_format")
    proto.normalizer_spec.ClearField("normalization_rule_tsv")
    proto.denormalizer_spec.ClearField("normalization_rule_tsv")
    return proto.SerializeToString()


class SentencePieces:
    """A SentencePiece model, as the two steps that a sentence may be cut between."""

    def __init__(self, model: bytes) -> None:
        self.whole = sentencepiece.SentencePieceProcessor(model_proto=model)
        self.bare = sentencepiece.SentencePieceProcessor(model_proto=model + _NO_NORMALISER)
        """The same pieces without the normaliser."""

    @classmethod
    @lru_cache(1)
    def of(cls, model: bytes) -> Self:
        """Both languages often have one model."""
        return cls(model)

    def spell(self, piece: str) -> str:
        if piece.startswith("<0x") and self.whole.IsByte(self.whole.PieceToId(piece)):
            return bytes.fromhex(piece[3:5]).decode(errors="surrogateescape")
        return piece


def _size(text: str) -> int:
    return len(text.replace(" ", "").encode(errors="surrogateescape"))


class TrainedSubwords(Subwords):
    controls, pretrained = Controls(), False

    def __init__(self, model: bytes, language: Language, use_moses: bool) -> None:
        self.model, self.language, self._moses = model, language, use_moses
        self._splitter = SentencePieces.of(model)
        whole = self._splitter.whole
        self.pieces = whole.IdToPiece(list(range(whole.GetPieceSize())))

    @cached_property
    def spellings(self) -> list[str]:
        return list(map(self._splitter.spell, self.pieces))

    def _normalise(self, text: str) -> str:
        text = tidy(text)
        return self._splitter.whole.Normalize(
            moses.tokenize(text, self.language) if self._moses else text
        )

    def _split(self, spelled: str) -> list[int]:
        return self._splitter.bare.Encode(spelled)

    def encode_column(self, texts: "pl.Series") -> "pl.Series":
        from raytm.languages.columns import map_all

        if not (self.language.spaced or self._moses):
            return super().encode_column(texts)
        if self._moses:
            texts = map_all(texts, partial(moses.tokenize, language=self.language))
        return self._word_ids(texts)

    @cached_property
    def _word_ids(self) -> "WordIds":
        from raytm.model.word_ids import WordIds

        return WordIds(self._splitter.whole.Encode, _GLUED_TO_WORDS)

    def encode_around(
        self, text: str, spans: Sequence[tuple[int, int]], whole: list[int] | None = None
    ) -> list[list[int]]:
        if whole and spans and self.language.spaced:
            # Splitting moves only spaces, so counting the other bytes finds each cut again.
            ends = list(accumulate(map(self._sizes.__getitem__, whole), initial=0))
            sizes = [_size(text[:edge].rstrip()) for span in spans for edge in span]
            if ends[-1] == _size(text) and set(sizes).issubset(ends):
                cuts = [0, *map(ends.index, sizes), len(whole)]
                return [whole[start:end] for start, end in pairwise(cuts)]
        return super().encode_around(text, spans, whole)

    @cached_property
    def _sizes(self) -> list[int]:
        return [_size(spelling.replace(SPACE, "")) for spelling in self.spellings]

    def can_spell(self, term: str) -> bool:
        return True

    def decode(self, ids: Sequence[int], keep: Sequence[str] = ()) -> str:
        text = tidy(self._splitter.whole.Decode(list(ids)))
        return moses.detokenize(text, self.language, keep) if self._moses else text
