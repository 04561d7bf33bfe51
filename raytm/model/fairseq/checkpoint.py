"""Reading a fairseq checkpoint, which is a pickle, without running anything that it names."""

import re
from argparse import Namespace
from collections import OrderedDict, defaultdict
from collections.abc import Mapping
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from torch import Tensor

from raytm.core.errors import InputError
from raytm.model.fairseq.weights import PROJECTION, TARGET_EMBEDDING
from raytm.nn.shape import Shape

# Older checkpoints keep their progress in these.
_METERS = [
    f"fairseq.{module}.{kind}Meter"
    for module in ("meters", "logging.meters")
    for kind in ("Average", "Time", "Stopwatch")
]
_UNSUPPORTED = [
    "encoder_learned_pos",
    "decoder_learned_pos",
    "no_token_positional_embeddings",
    "no_scale_embedding",
    "layernorm_embedding",
    "adaptive_input",
    "adaptive_softmax_cutoff",
    "cross_self_attention",
    "no_cross_attention",
    "no_decoder_final_norm",
]
AS_COMMAND = "Run it as an engine instead: {command: [PROGRAM, ARGUMENT]}."


class _Meter:
    pass


def read_checkpoint(path: Path) -> tuple[Shape, dict[str, Tensor]]:
    """The model's shape, and its weights under the names that fairseq 0.12 gives them."""
    if not path.is_file():
        raise InputError(f"{path}: no such file.\nGive a checkpoint, such as checkpoint_best.pt.")
    allowed: list[Any] = [Namespace, OrderedDict, defaultdict, *((_Meter, n) for n in _METERS)]
    try:
        with torch.serialization.safe_globals(allowed):
            state = torch.load(path, "cpu", weights_only=True)
        settings = state.get("args") or state["cfg"]["model"]
        weights = _renamed(state["model"])
        return _shape(path, _flat(settings), weights), weights
    except InputError:
        raise
    except Exception as error:
        named = isinstance(error, UnpicklingError) and re.search(r"GLOBAL (\S+)", str(error))
        if named:
            raise InputError(
                f"{path} is refused: it asks to run {named[1]}.\nIf you trust it, load it in "
                "fairseq's own environment, and save only its `args`, `cfg` and `model`."
            ) from None
        raise InputError(
            f"{path} is damaged, or is not a checkpoint of a fairseq Transformer.\n"
            "Copy it again, or give the file that fairseq-train wrote."
        ) from None


def _flat(settings: Namespace | Mapping[str, Any]) -> dict[str, Any]:
    """The settings by their command-line names. Hydra's have encoder.layers for encoder_layers."""
    flat = vars(settings) if isinstance(settings, Namespace) else dict(settings)
    for stack in "encoder", "decoder":
        if isinstance(flat.get(stack), Mapping):
            flat |= {f"{stack}_{key}": value for key, value in flat[stack].items()}
    return flat


def _renamed(stored: Mapping[str, Tensor]) -> dict[str, Tensor]:
    weights = {}
    for name, tensor in stored.items():
        name = name.replace("layer_norms.0", "self_attn_layer_norm")
        name = name.replace("layer_norms.1", "final_layer_norm")
        if "in_proj_" in name:
            for part, third in zip("qkv", tensor.chunk(3), strict=True):
                weights[name.replace("in_proj_", f"{part}_proj.")] = third.float()
        elif not name.endswith(("version", "_float_tensor")):
            weights[PROJECTION if name == "decoder.embed_out" else name] = tensor.float()
    weights.setdefault(PROJECTION, weights[TARGET_EMBEDDING])
    return weights


def _shape(path: Path, settings: Mapping[str, Any], weights: Mapping[str, Tensor]) -> Shape:
    activation: Any = settings.get("activation_fn") or "relu"
    odd = [key for key in _UNSUPPORTED if settings.get(key)]
    odd += [f"activation_fn {activation}"] if activation not in ("relu", "gelu") else []
    for key in "embed_dim", "ffn_embed_dim", "attention_heads", "normalize_before":
        if (settings[f"encoder_{key}"] or 0) != (settings[f"decoder_{key}"] or 0):
            odd.append(f"decoder_{key} unlike its encoder's")
    if odd:
        option = odd[0].replace("_", "-")
        raise InputError(f"{path} has --{option}, which raytm's Transformer lacks.\n{AS_COMMAND}")
    return Shape(
        encoder_layers=settings["encoder_layers"],
        decoder_layers=settings["decoder_layers"],
        width=settings["encoder_embed_dim"],
        feed_forward=settings["encoder_ffn_embed_dim"],
        heads=settings["encoder_attention_heads"],
        tie_embeddings=bool(settings.get("share_all_embeddings")),
        tie_output=torch.equal(weights[PROJECTION], weights[TARGET_EMBEDDING]),
        pre_norm=bool(settings["encoder_normalize_before"]),
        activation=activation,
    )
