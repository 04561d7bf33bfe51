"""A network as a CTranslate2 model, filled straight from its weights."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from ctranslate2.specs import Activation, TransformerSpec
from torch import nn

from raytm.model.matrices import Matrix, optimise
from raytm.model.model import Model
from raytm.nn.layers import EncoderLayer
from raytm.nn.transformer import Transformer, encode_positions

_POSITIONS = 2048


def _linear(spec: Any, layer: nn.Linear) -> None:
    spec.weight, spec.bias = layer.weight.numpy(force=True), layer.bias.numpy(force=True)


def _norm(spec: Any, layer: Any) -> None:
    spec.gamma, spec.beta = layer.weight.numpy(force=True), layer.bias.numpy(force=True)


def _layer(spec: Any, layer: EncoderLayer) -> None:
    _norm(spec.self_attention.layer_norm, layer.self_attention.norm)
    _linear(spec.self_attention.linear[0], layer.self_attention.query_key_value)
    _linear(spec.self_attention.linear[1], layer.self_attention.output)
    _norm(spec.ffn.layer_norm, layer.feed_forward.norm)
    _linear(spec.ffn.linear_0, layer.feed_forward.inner)
    _linear(spec.ffn.linear_1, layer.feed_forward.output)


def _raytm_spec(network: Transformer) -> TransformerSpec:
    shape = network.shape
    spec = TransformerSpec.from_config(
        (shape.encoder_layers, shape.decoder_layers),
        shape.heads,
        pre_norm=shape.pre_norm,
        activation=Activation.RELU if shape.activation == "relu" else Activation.GELU,
    )
    encoder, decoder = spec.encoder, spec.decoder
    encoder.embeddings[0].weight = network.input_embedding.weight.numpy(force=True)
    decoder.projection.weight = output = network.output_weights.numpy(force=True)
    decoder.embeddings.weight = network.target_embedding.weight[: len(output)].numpy(force=True)
    # CTranslate2's own table starts at another position.
    positions = encode_positions(torch.arange(_POSITIONS), shape.width).numpy()
    encoder.position_encodings.encodings = decoder.position_encodings.encodings = positions
    if shape.pre_norm:
        _norm(encoder.layer_norm, network.encoder_norm)
        _norm(decoder.layer_norm, network.decoder_norm)
    for filled, encoding in zip(encoder.layer, network.encoder_layers, strict=True):
        _layer(filled, encoding)
    for filled, decoding in zip(decoder.layer, network.decoder_layers, strict=True):
        _layer(filled, decoding)
        cross = decoding.cross_attention
        _norm(filled.attention.layer_norm, cross.norm)
        for index, linear in enumerate((cross.query, cross.key_value, cross.output)):
            _linear(filled.attention.linear[index], linear)
    return spec


def _pretrained_spec(model: Any) -> TransformerSpec:
    from ctranslate2.converters import transformers as loaders

    family = model.config.model_type
    kinds: dict[str, Any] = {
        # Marian's own loader drops the last id, which it takes for the padding and is now a tag.
        "marian": loaders.BartLoader,
        "mbart": loaders.BartLoader,
        "m2m_100": loaders.M2M100Loader,
        "t5": loaders.T5Loader,
        # T5's loader would scale mT5's logits, which the model itself does not.
        "mt5": loaders.MT5Loader,
    }
    if kinds[family] is loaders.BartLoader:
        model.config.normalize_before = model.config.normalize_embedding = family == "mbart"
    loader = kinds[family]()
    set_attention = loader.set_attention

    def set_without_copies(spec: Any, attention: Any, self_attention: bool = False) -> None:
        """The loader joins the projections in new tensors, which hold a quarter of a model."""
        set_attention(spec, attention, self_attention)
        suffix = "" if "t5" in family else "_proj"
        query, key, value = (getattr(attention, name + suffix).weight for name in "qkv")
        groups = [(query, key, value)] if self_attention else [(query,), (key, value)]
        for linear, parts in zip(spec.linear, groups, strict=False):
            linear.weight = Matrix(*parts)

    loader.set_attention = set_without_copies
    return loader.get_model_spec(model)


def export_ctranslate2(model: Model, folder: Path, quantisation: str | None = None) -> None:
    """Write the model with its subword files. Its weights are float32, unless int8 is asked for."""
    network, vocabulary = model.network, model.vocabulary
    pieces, controls = vocabulary.target.pieces, vocabulary.controls
    is_ours = isinstance(network, Transformer)
    spec = _raytm_spec(network) if is_ours else _pretrained_spec(network.inner)  # type: ignore[arg-type]
    spec.register_source_vocabulary(vocabulary.input_pieces)
    spec.register_target_vocabulary(pieces)
    spec.config.decoder_start_token = spec.config.bos_token = pieces[controls.start[0]]
    spec.config.eos_token, spec.config.unk_token = pieces[controls.end], pieces[controls.unknown]
    spec.config.add_source_eos = True
    # The attention that aligns words is the mean of all the heads of the last layer but one.
    spec.decoder.alignment_layer = np.int16(max(0, len(spec.decoder.layer) - 2))
    spec.decoder.alignment_heads = np.int16(0)
    optimise(spec, quantise=quantisation == "int8")
    folder.mkdir(parents=True, exist_ok=True)
    spec.save(str(folder))
    vocabulary.save(folder)
