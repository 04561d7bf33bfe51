"""T5's training pass over packed tokens, on the weights of transformers' own modules.

transformers computes every layer for the padding too, and holds a whole batch's logits.
"""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from raytm.nn.kernels.attention import Pattern, attend_packed
from raytm.nn.kernels.library import can_take
from raytm.nn.layers import attend, drop
from raytm.nn.loss import output_loss
from raytm.nn.network import Batch
from raytm.nn.packing import Packed


def _normalise(norm: Any, states: Tensor) -> Tensor:
    states = functional.rms_norm(states, norm.weight.shape, norm.weight, norm.variance_epsilon)
    # Autocast would convert them again for each projection that reads them.
    return states.bfloat16() if torch.is_autocast_enabled(states.device.type) else states


def _attend(
    attention: Any,
    asking: tuple[Tensor, Packed],
    asked: tuple[Tensor, Packed],
    dropout: float,
    bias: Tensor | None = None,
    causal: bool = False,
) -> Tensor:
    projected = attention.q(asking[0]), attention.k(asked[0]), attention.v(asked[0])
    if not dropout and can_take(projected[0]):
        pattern = Pattern(asking[1], asked[1], attention.n_heads, causal, scale=1.0)
        return attention.o(attend_packed(pattern, *projected, bias=bias))
    query, key, value = (
        sentences.pad(rows).unflatten(-1, (attention.n_heads, -1)).transpose(1, 2)
        for rows, (_, sentences) in zip(projected, (asking, asked, asked), strict=True)
    )
    mask = asked[1].mask
    if bias is not None:
        allowed = mask.new_ones(bias.shape[1:]).tril() if causal else mask[:, None, None]
        # CUDA's fused attention takes only a bias whose last stride is 1.
        mask = bias[None].where(allowed, -math.inf).contiguous()
    mixed = attend(query, key, value, mask, scale=1.0, dropout_p=dropout)
    return attention.o(asking[1].pack(mixed))


def _feed_forward(dense: Any, states: Tensor, dropout: float) -> Tensor:
    if hasattr(dense, "wi"):
        return dense.wo(drop(dense.act(dense.wi(states)), dropout))
    return dense.wo(drop(dense.act(dense.wi_0(states)) * dense.wi_1(states), dropout))


def _run_stack(
    stack: Any, sentences: Packed, dropout: float, encoded: tuple[Tensor, Packed] | None = None
) -> Tensor:
    """The encoder or, given the source's states, the decoder."""
    places = sentences.mask.size(1)
    bias = stack.block[0].layer[0].SelfAttention.compute_bias(places, places)[0]
    states = drop(stack.embed_tokens(sentences.ids), dropout)
    for block in stack.block:
        first, last = block.layer[0], block.layer[-1]
        own = _normalise(first.layer_norm, states), sentences
        mixed = _attend(first.SelfAttention, own, own, dropout, bias, causal=bool(encoded))
        states = states + drop(mixed, dropout)
        if encoded:
            cross = block.layer[1]
            own = _normalise(cross.layer_norm, states), sentences
            states = states + drop(_attend(cross.EncDecAttention, own, encoded, dropout), dropout)
        inner = _feed_forward(last.DenseReluDense, _normalise(last.layer_norm, states), dropout)
        states = states + drop(inner, dropout)
    return drop(_normalise(stack.final_layer_norm, states), dropout)


def t5_loss(model: Any, batch: Batch, smoothing: float, dropout: float) -> Tensor:
    encoded = _run_stack(model.encoder, batch.source, dropout)
    states = _run_stack(model.decoder, batch.target, dropout, (encoded, batch.source))
    if model.config.scale_decoder_outputs:
        states = states * model.config.d_model**-0.5
    return output_loss(states, model.lm_head.weight, batch.labels, batch.weights, smoothing)
