"""A Hugging Face model as raytm sees it: its vocabulary with our tags, and its language codes."""

import base64
import json
from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Any

from raytm.core.errors import InputError
from raytm.core.stages import digest
from raytm.model import hub
from raytm.model.cache import cached_folder
from raytm.model.language_tokens import find_token, tokens_among
from raytm.model.model import Model
from raytm.model.pretrained_vocabulary import PieceTable
from raytm.model.spec import ModelSpec
from raytm.model.subwords import SPACE, TAG_PIECES
from raytm.model.vocabulary import Vocabulary
from raytm.nn.controls import Controls

if TYPE_CHECKING:
    from raytm.nn.network import Network

_BYTES = frozenset(f"<0x{byte:02X}>" for byte in range(256))


class Pretrained(Model):
    def __init__(self, spec: ModelSpec) -> None:
        self._spec, self.description = spec, hub.describe(spec)
        self._name = str(hub.local_folder(spec) or spec.hf)

    @cached_property
    def network(self) -> "Network":
        from raytm.model.seq2seq import Seq2Seq

        network = Seq2Seq.load(self._name, self._spec.revision)
        network.add_tags(self.vocabulary.controls.tags)
        return network

    @cached_property
    def identity(self) -> object:
        if folder := hub.local_folder(self._spec):
            return {path.name: digest(path) for path in folder.iterdir() if path.is_file()}
        return self._spec.hf, self._spec.revision

    @cached_property
    def vocabulary(self) -> Vocabulary:
        """Making it takes transformers, so it is kept on disk."""
        languages = self.description.source, self.description.target
        key = self.identity, languages, self._spec.prefix
        with cached_folder("vocabulary", key, lambda to: self._make_vocabulary().save(to)) as kept:
            return Vocabulary.load(kept, *languages, moses=False)

    def _make_vocabulary(self) -> Vocabulary:
        spec, source, target = self._spec, self.description.source, self.description.target
        config, network = hub.read_config(spec), self.description.network
        with hub.loading(spec):
            from transformers import AutoTokenizer

            tokenizer: Any = AutoTokenizer.from_pretrained(
                self._name, revision=spec.revision, trust_remote_code=False
            )
            ids: dict[str, int] = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
            codes = {piece: ids[piece] for piece in tokens_among(ids, network)}
            models = _splitters(tokenizer, codes, spec)
        if network == "mbart" and not type(tokenizer).__name__.startswith("MBart50"):
            raise InputError(
                f"{spec} is not an mBART-50 model, and marks its languages in another way.\n"
                "Use an mBART-50 model, or run this one as a command."
            )
        names, size = {index: piece for piece, index in ids.items()}, config["vocab_size"]
        pieces = [names.get(index, f"<unused{index}>") for index in range(size)]
        pieces += [f"{piece}{size}" if piece in ids else piece for piece in TAG_PIECES]
        special = {*tokenizer.all_special_ids, *codes.values()}
        silent = (i for i in range(len(pieces)) if i in special or i >= size or i not in names)
        controls = Controls(
            end=tokenizer.eos_token_id,
            unknown=tokenizer.unk_token_id,
            never_written=tuple(index for index in silent if index != tokenizer.eos_token_id),
            tags=tuple(range(size, len(pieces))),
        )
        table = PieceTable(
            splitter="sentencepiece", source=pieces, target=pieces, controls=controls
        )

        first = config.get("decoder_start_token_id") or (controls.end if network == "mbart" else 0)
        prompt, start = hub.find_prompt(spec), [first]
        prefix = Vocabulary.pretrained(table, models, source, target).source.encode(prompt)
        if network in ("m2m_100", "mbart"):
            prefix.insert(0, codes[find_token(source, codes, spec)])
            start.append(codes[find_token(target, codes, spec)])
        elif (token := prompt.strip()) in codes:
            # MADLAD-400 was trained with its token as the text's first word, which a space starts.
            prefix = [ids[SPACE], codes[token]] if network == "t5" else [codes[token]]
        elif network == "marian" and codes and spec.prefix is None:
            prefix = [codes[find_token(target, codes, spec)]]
        table.controls = controls._replace(prefix=tuple(prefix), start=tuple(start))
        return Vocabulary.pretrained(table, models, source, target)


def _splitters(tokenizer: Any, codes: Collection[str], spec: ModelSpec) -> list[bytes]:
    """The SentencePiece models. Hugging Face's own splitting would let text spell </s>."""
    if not getattr(tokenizer, "separate_vocabs", False):
        for names in ("spm_source", "spm_target"), ("sp_model",):
            if hasattr(tokenizer, names[0]):
                return [getattr(tokenizer, name).serialized_model_proto() for name in names]
        state = json.loads(tokenizer.backend_tokenizer.to_str())
        if "Metaspace" in json.dumps(state["pre_tokenizer"]):
            return [_as_sentencepiece(state, codes)]
    raise InputError(
        f"{spec} does not have one SentencePiece vocabulary for both languages.\n"
        "Use another model, or run this one as a command."
    )


def _as_sentencepiece(state: dict[str, Any], codes: Collection[str]) -> bytes:
    """The SentencePiece model that a tokenizer.json was converted from."""
    from sentencepiece import sentencepiece_model_pb2

    kind: Any = sentencepiece_model_pb2.ModelProto  # type: ignore[attr-defined]
    proto, model = kind(), state["model"]
    if model["type"] == "BPE":
        # An earlier piece is an earlier merge.
        scores = [(piece, -index) for piece, index in model["vocab"].items()]
        proto.trainer_spec.model_type = proto.trainer_spec.BPE
    else:
        scores = model["vocab"]
    special = {token["content"] for token in state["added_tokens"] if token["special"]}
    special.update(codes)
    if has_bytes := _BYTES.issubset(piece for piece, _ in scores):
        proto.trainer_spec.byte_fallback = True
    proto.pieces.add(piece="<unk>", type=kind.SentencePiece.UNKNOWN)
    for piece, score in scores:
        if has_bytes and piece in _BYTES:
            proto.pieces.add(piece=piece, type=kind.SentencePiece.BYTE)
        elif piece not in special:
            proto.pieces.add(piece=piece, score=score)
    normaliser = state["normalizer"] or {}
    for step in normaliser.get("normalizers", [normaliser]):
        if rules := step.get("precompiled_charsmap"):
            proto.normalizer_spec.precompiled_charsmap = base64.b64decode(rules)
    return proto.SerializeToString()
