"""A fairseq checkpoint, its dictionaries and its subwords, as a model folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from raytm.core.errors import InputError
from raytm.formats.compression import open_bytes
from raytm.formats.lines import read_lines
from raytm.glossary.glossary import Glossary
from raytm.model.description import Description
from raytm.model.fairseq.checkpoint import AS_COMMAND, read_checkpoint
from raytm.model.fairseq.dictionaries import read_dictionary
from raytm.model.fairseq.weights import PROJECTION, SOURCE_EMBEDDING, TARGET_EMBEDDING, layer_names
from raytm.model.folder import save_model
from raytm.model.pretrained_vocabulary import MOSES_ESCAPES, MOSES_HYPHEN, PieceTable
from raytm.model.settings import TagStyle
from raytm.model.subwords import SPACE, TAG_PIECES
from raytm.model.trained_vocabulary import SentencePieces
from raytm.model.vocabulary import Vocabulary
from raytm.nn.controls import BOS, PAD, UNK, Controls
from raytm.nn.shape import Shape
from raytm.nn.transformer import Transformer


@dataclass(frozen=True)
class FairseqModel:
    """Each list has one file for both languages, or the source's and then the target's."""

    checkpoint: Path
    source: str
    target: str
    dictionaries: Sequence[Path]
    sentencepiece: Sequence[Path] = ()
    bpe_codes: Sequence[Path] = ()
    moses: bool = False
    tags: TagStyle = "none"
    """The style of the tags that it was trained with."""


def import_fairseq(model: FairseqModel, folder: Path) -> None:
    shape, weights = read_checkpoint(model.checkpoint)
    source, target = (read_dictionary(model.dictionaries[side]) for side in (0, -1))
    for side, pieces, name in (0, source, SOURCE_EMBEDDING), (-1, target, TARGET_EMBEDDING):
        if len(pieces) != len(weights[name]):
            raise InputError(
                f"{model.dictionaries[side]} makes {len(pieces):,} symbols, but {model.checkpoint} "
                f"has {len(weights[name]):,}.\nGive the dictionaries that it was trained with."
            )
    if model.tags != "none" and TAG_PIECES[0] not in source:
        raise InputError(
            f"{model.dictionaries[0]} has no {TAG_PIECES[0]}, so the model knows no tags.\n"
            "Leave --tags out, and fine-tune it to teach them."
        )
    vocabulary = _vocabulary(model, source, target)
    network = Transformer(shape, *vocabulary.sizes)
    network.load_state_dict(_ours(model.checkpoint, shape, weights, vocabulary))
    description = Description(
        source=model.source,
        target=model.target,
        shape=shape,
        tokeniser="borrowed",
        tag_style=model.tags,
        choose="first",
    )
    glossary = Glossary({}, model.source, model.target).to_json().encode()
    save_model(folder, description, network, vocabulary, glossary)


def _read_codes(path: Path) -> bytes:
    """subword-nmt's codes. fastBPE's have a count on each line, and no version."""
    rows = [line.strip(" ").split(" ") for line in read_lines(path)]
    for number, row in enumerate(rows, 1):
        if len(row) not in (2, 3) and any(row):
            raise InputError(
                f"{path}, line {number}: this is not a merge of two symbols.\n"
                "Give the codes that subword-nmt or fastBPE learnt, or use --sentencepiece."
            )
    if len(rows := list(filter(any, rows))) < 2:
        raise InputError(
            f"{path} holds no merges.\nGive the codes that the model was trained with."
        )
    version = [["#version:", "0.2"]] if len(rows[0]) == 3 else []
    return "".join(f"{row[0]} {row[1]}\n" for row in version + rows).encode()


def _read_sentencepiece(path: Path) -> bytes:
    with open_bytes(path) as stream:
        model = stream.read()
    try:
        SentencePieces(model)
    except Exception:
        raise InputError(
            f"{path} is not a SentencePiece model.\nGive the .model file, and not the .vocab."
        ) from None
    return model


def _vocabulary(model: FairseqModel, source: list[str], target: list[str]) -> Vocabulary:
    splitters = [*map(_read_codes, model.bpe_codes), *map(_read_sentencepiece, model.sentencepiece)]
    if bool(model.sentencepiece) != any(piece.startswith(SPACE) for piece in source):
        right = "--bpe-codes" if model.sentencepiece else "--sentencepiece"
        raise InputError(f"{model.dictionaries[0]} holds another kind of subwords.\nUse {right}.")
    symbols = {*source, *target}
    escapes = any(entity in piece for piece in symbols for entity in MOSES_ESCAPES.values())
    hyphens = not symbols.isdisjoint([MOSES_HYPHEN, SPACE + MOSES_HYPHEN])
    if (escapes or hyphens) and not model.moses:
        raise InputError(
            f"{model.dictionaries[0]} has symbols such as &apos; or {MOSES_HYPHEN}, which Moses "
            "writes.\nAdd --moses."
        )
    source = list(dict.fromkeys([*source, *TAG_PIECES]))
    padding = (
        i for i, piece in enumerate(target) if piece.startswith("madeupword") or piece in TAG_PIECES
    )
    table = PieceTable(
        splitter="bpe" if model.bpe_codes else "sentencepiece",
        source=source,
        target=target,
        controls=Controls(
            never_written=(BOS, PAD, UNK, *padding), tags=tuple(map(source.index, TAG_PIECES))
        ),
        moses=model.moses,
        escapes=escapes,
        hyphens=hyphens,
    )
    return Vocabulary.pretrained(table, splitters, model.source, model.target)


def _ours(
    path: Path, shape: Shape, weights: dict[str, Tensor], vocabulary: Vocabulary
) -> dict[str, Tensor]:
    rest = dict(weights)
    source, target, output = map(rest.pop, (SOURCE_EMBEDDING, TARGET_EMBEDDING, PROJECTION))
    # The encoder gains the tags, and the target's pieces, which a tag holds.
    known = dict(zip(vocabulary.target.pieces, target, strict=True))
    chance = torch.Generator().manual_seed(0)
    more = [
        known[piece]
        if piece in known
        else torch.randn(shape.width, generator=chance) * source.std()
        for piece in vocabulary.input_pieces[len(source) :]
    ]
    source = torch.vstack([source, *more])
    ours = {"target_embedding.weight": source if shape.tie_embeddings else target}
    ours |= {} if shape.tie_embeddings else {"source_embedding.weight": source}
    ours |= {} if shape.tie_output else {"projection.weight": output}
    names = dict(layer_names(shape))
    if odd := rest.keys() ^ {name for parts in names.values() for name in parts}:
        raise InputError(
            f"{path} is not a plain Transformer: {min(odd)} is "
            f"{'unknown' if min(odd) in rest else 'missing'}.\n{AS_COMMAND}"
        )
    return ours | {name: torch.cat([rest[part] for part in parts]) for name, parts in names.items()}
