"""A fine-tuned model as a folder that transformers loads, with a tokenizer of the same pieces."""

import base64
from pathlib import Path
from typing import Any

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from raytm.core.errors import InputError
from raytm.core.storage import copy_file, read_json, write_json
from raytm.model.folder import ModelFolder
from raytm.model.subwords import SPACE
from raytm.model.vocabulary import Vocabulary

_NEVER_SPLIT_INTO = -1e4
"""The score of a piece that only the target language has."""


def export_hf(model: ModelFolder, folder: Path) -> None:
    if model.description.network == "raytm":
        raise InputError(
            f"{model.path} holds a network of raytm's own, which transformers has no class for.\n"
            "Export it to CTranslate2 or fairseq, or fine-tune a Hugging Face model."
        )
    vocabulary, config = model.vocabulary, read_json(model.path / "config.json")
    pieces, controls = vocabulary.target.pieces, vocabulary.controls
    for name in (each for each in model.description.digests if ".safetensors" in each):
        copy_file(model.path / name, folder / name)
    write_json(folder / "config.json", config | {"tokenizer_class": "PreTrainedTokenizerFast"})
    write_json(folder / "tokenizer.json", _tokenizer(vocabulary))
    write_json(
        folder / "tokenizer_config.json",
        {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "model_input_names": ["input_ids", "attention_mask"],
            "eos_token": pieces[controls.end],
            "unk_token": pieces[controls.unknown],
            "pad_token": pieces[config["pad_token_id"]],
        },
    )
    language = controls.start[1] if controls.start[1:] else None
    write_json(
        folder / "generation_config.json",
        {
            "decoder_start_token_id": controls.start[0],
            "forced_bos_token_id": language,
            "eos_token_id": controls.end,
            "pad_token_id": config["pad_token_id"],
            "suppress_tokens": [each for each in controls.never_written if each != language],
            "num_beams": 5,
            "max_new_tokens": 256,
        },
    )


def _tokenizer(vocabulary: Vocabulary) -> dict[str, Any]:
    """It adds the model's prompt or language token itself."""
    pieces, controls = vocabulary.source.pieces, vocabulary.controls
    proto = ModelProto.FromString(vocabulary.source.model)
    special = sorted({controls.end, controls.unknown, *controls.never_written})
    rules = base64.b64encode(proto.normalizer_spec.precompiled_charsmap).decode()
    spaces = {"type": "Metaspace", "replacement": SPACE, "prepend_scheme": "always"}
    ends = {"prefix": controls.prefix, "end": (controls.end,)}
    prefix, end = ({"SpecialToken": {"id": name, "type_id": 0}} for name in ends)
    first, second = ({"Sequence": {"id": name, "type_id": 0}} for name in "AB")
    plain = dict.fromkeys(("single_word", "lstrip", "rstrip", "normalized"), False)
    return {
        "version": "1.0",
        "added_tokens": [
            {"id": at, "content": pieces[at], "special": True} | plain for at in special
        ],
        "normalizer": {"type": "Precompiled", "precompiled_charsmap": rules} if rules else None,
        "pre_tokenizer": {
            "type": "Sequence",
            "pretokenizers": [{"type": "WhitespaceSplit"}, spaces],
        },
        "post_processor": {
            "type": "TemplateProcessing",
            "single": [prefix, first, end],
            "pair": [prefix, first, second, end],
            "special_tokens": {
                name: {"id": name, "ids": [*ids], "tokens": [pieces[at] for at in ids]}
                for name, ids in ends.items()
            },
        },
        "decoder": {"type": "Sequence", "decoders": [{"type": "ByteFallback"}, spaces]},
        "model": _splitter(proto, pieces, controls.unknown),
    }


def _splitter(proto: Any, pieces: list[str], unknown: int) -> dict[str, Any]:
    scores = {each.piece: each.score for each in proto.pieces if each.type == each.NORMAL}
    common = {"byte_fallback": proto.trainer_spec.byte_fallback}
    if proto.trainer_spec.model_type != proto.trainer_spec.BPE:
        listed = [(piece, scores.get(piece, _NEVER_SPLIT_INTO)) for piece in pieces]
        return common | {"type": "Unigram", "unk_id": unknown, "vocab": listed}
    ids = {piece: at for at, piece in enumerate(pieces)}
    merges = [
        (piece[:at], piece[at:])
        for piece in sorted(scores, key=lambda each: -scores[each])
        for at in range(1, len(piece))
        if piece in ids and piece[:at] in ids and piece[at:] in ids
    ]
    unknowns = {"unk_token": pieces[unknown], "fuse_unk": True}
    return common | unknowns | {"type": "BPE", "vocab": ids, "merges": merges}
