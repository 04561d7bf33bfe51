"""How our weights map onto fairseq's."""

from collections.abc import Iterator

from raytm.nn.shape import Shape

_SELF_ATTENTION = {
    "self_attention.norm": ["self_attn_layer_norm"],
    "self_attention.query_key_value": [f"self_attn.{part}_proj" for part in "qkv"],
    "self_attention.output": ["self_attn.out_proj"],
}
_CROSS_ATTENTION = {
    "cross_attention.norm": ["encoder_attn_layer_norm"],
    "cross_attention.query": ["encoder_attn.q_proj"],
    "cross_attention.key_value": [f"encoder_attn.{part}_proj" for part in "kv"],
    "cross_attention.output": ["encoder_attn.out_proj"],
}
_FEED_FORWARD = {
    "feed_forward.norm": ["final_layer_norm"],
    "feed_forward.inner": ["fc1"],
    "feed_forward.output": ["fc2"],
}
SOURCE_EMBEDDING, TARGET_EMBEDDING = "encoder.embed_tokens.weight", "decoder.embed_tokens.weight"
PROJECTION = "decoder.output_projection.weight"


def layer_names(shape: Shape) -> Iterator[tuple[str, list[str]]]:
    """Each of our tensors but the embeddings, and fairseq's that it holds end to end."""
    stacks = {
        "encoder": (shape.encoder_layers, _SELF_ATTENTION | _FEED_FORWARD),
        "decoder": (shape.decoder_layers, _SELF_ATTENTION | _CROSS_ATTENTION | _FEED_FORWARD),
    }
    for stack, (layers, modules) in stacks.items():
        for kind in "weight", "bias":
            if shape.pre_norm:
                yield f"{stack}_norm.{kind}", [f"{stack}.layer_norm.{kind}"]
            for index in range(layers):
                for ours, theirs in modules.items():
                    parts = [f"{stack}.layers.{index}.{name}.{kind}" for name in theirs]
                    yield f"{stack}.{index}.{ours}.{kind}", parts
