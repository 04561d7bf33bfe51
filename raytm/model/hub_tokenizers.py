"""A Hugging Face model's pieces, read from its tokenizer's files as transformers reads them.

Only SentencePiece splits text here. Hugging Face's own splitting would let text spell </s>.
"""

import base64
import json
from typing import Any, NamedTuple

from sentencepiece import sentencepiece_model_pb2

from raytm.core.errors import InputError
from raytm.core.storage import read_json
from raytm.model import hub
from raytm.model.language_tokens import M2M_LANGUAGES, MBART_TOKENS, tokens_among
from raytm.model.spec import ModelSpec

END, UNKNOWN = "</s>", "<unk>"
_SPECIAL = frozenset(("<s>", "<pad>", END, UNKNOWN, "<mask>"))
_BYTES = frozenset(f"<0x{byte:02X}>" for byte in range(256))
_Proto: Any = sentencepiece_model_pb2.ModelProto  # type: ignore[attr-defined]
_Piece = _Proto.SentencePiece


class Pieces(NamedTuple):
    ids: dict[str, int]
    special: frozenset[str]
    """Those that are no text, beside the language tokens."""
    splitters: list[bytes]
    """One SentencePiece model for both languages, or one for each."""


def read_pieces(spec: ModelSpec) -> Pieces:
    config, settings = hub.read_config(spec), hub.read_tokenizer_config(spec)
    network = config["model_type"]
    kind = settings.get("tokenizer_class") or config.get("tokenizer_class") or ""
    if network == "mbart" and not kind.startswith("MBart50"):
        raise InputError(
            f"{spec} is not an mBART-50 model, and marks its languages in another way.\n"
            "Use an mBART-50 model, or run this one as a command."
        )
    if settings.get("separate_vocabs") or kind.startswith("ByT5"):
        raise _other_vocabulary(spec)
    with hub.loading(spec):
        if network == "marian":
            models = [hub.fetch(spec, f"{side}.spm").read_bytes() for side in ("source", "target")]
            return Pieces(read_json(hub.fetch(spec, "vocab.json")), _SPECIAL, models)
        if path := hub.find(spec, "tokenizer.json"):
            return _from_tokenizers(read_json(path), spec, network)
        name = "spiece.model" if "t5" in network else "sentencepiece.bpe.model"
        model = hub.fetch(spec, name).read_bytes()
        if network == "m2m_100":
            ids = read_json(hub.fetch(spec, "vocab.json"))
            languages = M2M_LANGUAGES[settings.get("language_codes", "m2m100")].split()
            tokens = {f"__{code}__": len(ids) + at for at, code in enumerate(languages)}
            return Pieces(ids | tokens, _SPECIAL, [model])
        return _from_sentencepiece(model, network, settings.get("extra_ids", 100))


def _other_vocabulary(spec: ModelSpec) -> InputError:
    return InputError(
        f"{spec} does not have one SentencePiece vocabulary for both languages.\n"
        "Use another model, or run this one as a command."
    )


def _from_sentencepiece(model: bytes, network: str, sentinels: int) -> Pieces:
    proto = _Proto.FromString(model)
    pieces = [each.piece for each in proto.pieces]
    tokens = {*tokens_among(pieces, network)}
    for each in (each for each in proto.pieces if each.piece in tokens):
        each.type = _Piece.CONTROL
    if network == "mbart":
        pieces = ["<s>", "<pad>", END, UNKNOWN, *pieces[3:], *MBART_TOKENS.split(), "<mask>"]
    else:
        pieces += (f"<extra_id_{number}>" for number in reversed(range(sentinels)))
    special = _SPECIAL | {piece for piece in pieces if "<extra_id_" in piece}
    return Pieces({p: at for at, p in enumerate(pieces)}, special, [proto.SerializeToString()])


def _from_tokenizers(state: dict[str, Any], spec: ModelSpec, network: str) -> Pieces:
    """With the SentencePiece model that this tokenizer.json was converted from."""
    if "Metaspace" not in json.dumps(state["pre_tokenizer"]):
        raise _other_vocabulary(spec)
    proto, scores = _Proto(), state["model"]["vocab"]
    if isinstance(scores, dict):
        # An earlier piece is an earlier merge.
        ids, scores = scores, [(piece, -index) for piece, index in scores.items()]
        proto.trainer_spec.model_type = proto.trainer_spec.BPE
    else:
        ids = {piece: index for index, (piece, _) in enumerate(scores)}
    ids |= {token["content"]: token["id"] for token in state["added_tokens"]}
    special = _SPECIAL | {token["content"] for token in state["added_tokens"] if token["special"]}
    unspelt = special.union(tokens_among(ids, network))
    if has_bytes := _BYTES.issubset(ids):
        proto.trainer_spec.byte_fallback = True
    proto.pieces.add(piece=UNKNOWN, type=_Piece.UNKNOWN)
    for piece, score in scores:
        if has_bytes and piece in _BYTES:
            proto.pieces.add(piece=piece, type=_Piece.BYTE)
        elif piece not in unspelt:
            proto.pieces.add(piece=piece, score=score)
    normaliser = state["normalizer"] or {}
    for step in normaliser.get("normalizers", [normaliser]):
        if rules := step.get("precompiled_charsmap"):
            proto.normalizer_spec.precompiled_charsmap = base64.b64decode(rules)
    return Pieces(ids, special, [proto.SerializeToString()])
