"""Each family of networks as a CTranslate2 specification, filled from its weights by name."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec

from raytm.model.matrices import Matrix
from raytm.model.weights import Weights, as_float32
from raytm.nn.shape import Shape

_POSITIONS = 2048
_ACTIVATIONS = {
    "relu": Activation.RELU,
    "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh,
    "gelu_fast": Activation.GELUTanh,
    "gelu_pytorch_tanh": Activation.GELUTanh,
    "silu": Activation.SWISH,
    "swish": Activation.SWISH,
}
_STACKS = "encoder", "decoder"


def _linear(spec: Any, weights: Weights, *names: str) -> None:
    """The layers of these names, as one."""
    spec.weight = Matrix(*(weights[f"{name}.weight"] for name in names))
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([as_float32(weights[f"{name}.bias"]) for name in names])


def _norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = as_float32(weights[f"{name}.weight"])
    if f"{name}.bias" in weights:
        spec.beta = as_float32(weights[f"{name}.bias"])


def _attention(spec: Any, weights: Weights, names: Sequence[str]) -> None:
    """From the layers of query, key, value and output. Cross-attention keeps its query apart."""
    query, key, value, output = names
    is_cross = len(spec.linear) == 3
    groups = [(query,), (key, value)] if is_cross else [(query, key, value)]
    for linear, group in zip(spec.linear, [*groups, (output,)], strict=True):
        _linear(linear, weights, *group)


def _sinusoids(width: int, first: int, steps: int) -> np.ndarray:
    """The rates fall to 1 in 10,000 over `steps`."""
    rates = 1e4 ** (np.arange(width // 2) / -steps)
    angles = np.arange(first, first + _POSITIONS)[:, None] * rates
    return np.hstack([np.sin(angles), np.cos(angles)]).astype(np.float32)


def raytm_spec(weights: Weights, shape: Shape, outputs: int) -> TransformerSpec:
    spec = TransformerSpec.from_config(
        (shape.encoder_layers, shape.decoder_layers),
        shape.heads,
        pre_norm=shape.pre_norm,
        activation=_ACTIVATIONS[shape.activation],
    )
    target = weights["target_embedding.weight"]
    spec.encoder.embeddings[0].weight = Matrix(weights.get("source_embedding.weight", target))
    # An imported model has tags that it may read and not write.
    spec.decoder.embeddings.weight = Matrix(target[:outputs])
    spec.decoder.projection.weight = Matrix(weights.get("projection.weight", target)[:outputs])
    for name in _STACKS:
        stack = getattr(spec, name)
        stack.position_encodings.encodings = _sinusoids(shape.width, 2, shape.width // 2 - 1)
        if shape.pre_norm:
            _norm(stack.layer_norm, weights, f"{name}_norm")
        for number, layer in enumerate(stack.layer):
            blocks: dict[str, tuple[Any, tuple[str, ...]]] = {
                "self_attention": (layer.self_attention, ("query_key_value", "output")),
                "feed_forward": (layer.ffn, ("inner", "output")),
            }
            if name == "decoder":
                blocks["cross_attention"] = layer.attention, ("query", "key_value", "output")
            for block, (filled, parts) in blocks.items():
                _norm(filled.layer_norm, weights, f"{name}.{number}.{block}.norm")
                linears = (
                    (filled.linear_0, filled.linear_1) if filled is layer.ffn else filled.linear
                )
                for linear, part in zip(linears, parts, strict=True):
                    _linear(linear, weights, f"{name}.{number}.{block}.{part}")
    return spec


def pretrained_spec(weights: Weights, config: Mapping[str, Any], size: int) -> TransformerSpec:
    """A network of Hugging Face's, with `size` ids. The defaults are those of transformers."""
    weights = {name.removeprefix("model."): tensor for name, tensor in weights.items()}
    spec = (_t5_spec if "t5" in config["model_type"] else _bart_spec)(weights, config)

    def table(*preferred: str) -> Matrix:
        # A file holds tied tables once, under any of their names.
        names = *preferred, "shared", "encoder.embed_tokens", "decoder.embed_tokens", "lm_head"
        rows = weights[next((f"{n}.weight" for n in names if f"{n}.weight" in weights), "shared")]
        # An untuned model has no rows for our tags. An average row takes next to no probability,
        # whereas an empty one would outscore most of T5's own.
        average = as_float32(rows[:: 1 + len(rows) // 1000]).mean(0, keepdims=True)
        return Matrix(rows, average.repeat(size - len(rows), 0))

    spec.encoder.embeddings[0].weight = table("encoder.embed_tokens")
    spec.decoder.embeddings.weight = table("decoder.embed_tokens")
    spec.decoder.projection.weight = table("lm_head")
    if (bias := weights.get("final_logits_bias")) is not None and bias.any():
        spec.decoder.projection.bias = np.pad(as_float32(bias).ravel(), (0, size - bias.size))
    return spec


def _t5_spec(weights: Weights, config: Mapping[str, Any]) -> TransformerSpec:
    is_mt5 = config["model_type"] == "mt5"
    kind = config.get("feed_forward_proj", "gated-gelu" if is_mt5 else "relu")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        pre_norm=True,
        activation=_ACTIVATIONS["gelu_new" if kind == "gated-gelu" else kind.split("-")[-1]],
        ffn_glu=kind.startswith("gated"),
        relative_attention_bias=True,
        rms_norm=True,
    )
    if not is_mt5 and config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    for name in _STACKS:
        stack = getattr(spec, name)
        stack.scale_embeddings = False
        _norm(stack.layer_norm, weights, f"{name}.final_layer_norm")
        bias = weights[f"{name}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for number, layer in enumerate(stack.layer):
            block, attentions = f"{name}.block.{number}.layer", {"Self": layer.self_attention}
            if name == "decoder":
                attentions["EncDec"] = layer.attention
            for at, (role, filled) in enumerate(attentions.items()):
                filled.queries_scale = 1.0
                _norm(filled.layer_norm, weights, f"{block}.{at}.layer_norm")
                _attention(filled, weights, [f"{block}.{at}.{role}Attention.{p}" for p in "qkvo"])
            layer.self_attention.relative_attention_bias = as_float32(bias)
            layer.self_attention.relative_attention_max_distance = np.int32(
                config.get("relative_attention_max_distance", 128)
            )
            last = f"{block}.{len(attentions)}"
            _norm(layer.ffn.layer_norm, weights, f"{last}.layer_norm")
            inner = {"linear_0": "wi_0", "linear_0_noact": "wi_1"}
            parts = (inner if kind.startswith("gated") else {"linear_0": "wi"}) | {"linear_1": "wo"}
            for linear, part in parts.items():
                _linear(getattr(layer.ffn, linear), weights, f"{last}.DenseReluDense.{part}")
    return spec


def _bart_spec(weights: Weights, config: Mapping[str, Any]) -> TransformerSpec:
    """Marian, M2M-100 and mBART, which differ in their norms and their positions."""
    family, width = config["model_type"], config["d_model"]
    is_m2m = family == "m2m_100"
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=family != "marian",
        activation=_ACTIVATIONS[config.get("activation_function", "relu" if is_m2m else "gelu")],
        layernorm_embedding=family == "mbart",
    )
    for name in _STACKS:
        stack = getattr(spec, name)
        stack.scale_embeddings = width**0.5 if config.get("scale_embedding", is_m2m) else 1.0
        if family == "mbart":
            # Its table is learnt, so the positions beyond it repeat the last one.
            learnt = as_float32(weights[f"{name}.embed_positions.weight"])[2:]
            positions = learnt[np.minimum(np.arange(_POSITIONS), len(learnt) - 1)]
            _norm(stack.layernorm_embedding, weights, f"{name}.layernorm_embedding")
        else:
            positions = _sinusoids(width, 2 * is_m2m, width // 2 - is_m2m)
        stack.position_encodings.encodings = positions
        if family != "marian":
            _norm(stack.layer_norm, weights, f"{name}.layer_norm")
        for number, layer in enumerate(stack.layer):
            block, attentions = f"{name}.layers.{number}", {"self_attn": layer.self_attention}
            if name == "decoder":
                attentions["encoder_attn"] = layer.attention
            for role, filled in attentions.items():
                _norm(filled.layer_norm, weights, f"{block}.{role}_layer_norm")
                parts = [f"{block}.{role}.{part}_proj" for part in ("q", "k", "v", "out")]
                _attention(filled, weights, parts)
            _norm(layer.ffn.layer_norm, weights, f"{block}.final_layer_norm")
            _linear(layer.ffn.linear_0, weights, f"{block}.fc1")
            _linear(layer.ffn.linear_1, weights, f"{block}.fc2")
    return spec
