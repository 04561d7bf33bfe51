"""One language's SentencePiece model: text to ids and back."""

import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from raytm.model.settings import SubwordSettings
from raytm.runtime.errors import InputError
from raytm.text import moses
from raytm.text.language import Language
from raytm.text.spacing import tidy

# The first four are fairseq's. SentencePiece never makes a control id from text.
BOS, PAD, EOS, UNK, TERM_START, TARGET_START, TERM_END, MASK = range(8)
NEVER_WRITTEN = (BOS, PAD, UNK, TERM_START, TARGET_START, TERM_END, MASK)
_TAG_PIECES = ["<S>", "<C>", "</C>", "<MASK>"]
SPACE = "▁"
_GLUED_TO_WORDS = "'’([“-/"
_VISIBLE = re.compile(rf"[^\s{SPACE}]")


def _write_rules(path: Path, rules: dict[str, str]) -> Path:
    def codes(text: str) -> str:
        return " ".join(f"{ord(character):X}" for character in text)

    path.write_text("".join(f"{codes(old)}\t{codes(new)}\n" for old, new in rules.items()))
    return path


def learn_subwords(sentences: Iterable[str], size: int, settings: SubwordSettings) -> bytes:
    """Train a SentencePiece model that gives back exactly the text it was given."""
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
                sentence_iterator=iter(sentences),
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
                control_symbols=_TAG_PIECES,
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
    proto.normalizer_spec.ClearField("normalization_rule_tsv")
    proto.denormalizer_spec.ClearField("normalization_rule_tsv")
    return proto.SerializeToString()


class Subwords:
    def __init__(self, model: bytes, language: Language, use_moses: bool) -> None:
        self.model, self.language, self._moses = model, language, use_moses
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=model)
        # The same pieces without the normaliser, for text that is cut after normalising.
        proto = ModelProto.FromString(model)
        proto.normalizer_spec.precompiled_charsmap = b""
        proto.normalizer_spec.add_dummy_prefix = False
        proto.normalizer_spec.remove_extra_whitespaces = False
        self._bare = sentencepiece.SentencePieceProcessor(model_proto=proto.SerializeToString())
        self.pieces: list[str] = [piece.piece for piece in proto.pieces]

    @cached_property
    def spellings(self) -> list[str]:
        """What each id writes. A byte of a rare character is a lone surrogate."""
        return [
            bytes.fromhex(piece[3:5]).decode(errors="surrogateescape")
            if self._processor.IsByte(index)
            else piece
            for index, piece in enumerate(self.pieces)
        ]

    def _normalise(self, text: str) -> str:
        text = tidy(text)
        return self._processor.Normalize(
            moses.tokenize(text, self.language) if self._moses else text
        )

    def encode(self, text: str) -> list[int]:
        return self._bare.Encode(self._normalise(self.language.convert(text)))

    def encode_term(self, term: str) -> list[int]:
        """The ids of a term as it stands inside a sentence."""
        spelled = self._normalise(term)
        return self._bare.Encode(spelled if self.language.spaced else spelled.lstrip(SPACE))

    def encode_around(self, text: str, spans: Sequence[tuple[int, int]]) -> list[list[int]]:
        """Ids for the text before each span, for the span, and last for the rest."""
        if not spans:
            return [self.encode(text)]
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        parts = [self.language.convert(text[start:end]) for start, end in pairwise(edges)]
        spelled = self._normalise("".join(parts))
        # Normalising moves only spaces, so counting the other characters finds each cut again.
        ends = [0, *(visible.end() for visible in _VISIBLE.finditer(spelled))]
        cuts, count = [0], 0
        for part in parts[:-1]:
            count += len("".join(tidy(part).split()))
            cuts.append(ends[min(count, len(ends) - 1)])
        if not self.language.spaced:
            for index in range(1, len(cuts), 2):
                cuts[index] += spelled.startswith(SPACE, cuts[index])
        return [self._bare.Encode(spelled[a:b]) for a, b in pairwise([*cuts, len(spelled)])]

    def decode(self, ids: Sequence[int], keep: Sequence[str] = ()) -> str:
        """The text of `ids`. Moses leaves the strings of `keep` as they are written."""
        text = tidy(self._processor.Decode(list(ids)))
        return moses.detokenize(text, self.language, keep) if self._moses else text
