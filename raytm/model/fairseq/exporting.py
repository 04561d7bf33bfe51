"""A model folder as a fairseq checkpoint."""

from argparse import Namespace
from pathlib import Path

import torch

from raytm.core.errors import InputError
from raytm.model.fairseq.dictionaries import write_vocabulary
from raytm.model.fairseq.weights import PROJECTION, SOURCE_EMBEDDING, TARGET_EMBEDDING, layer_names
from raytm.model.folder import ModelFolder
from raytm.nn.transformer import Transformer


def export_fairseq(model: ModelFolder, folder: Path) -> None:
    description, vocabulary, network = model.description, model.vocabulary, model.network
    if not isinstance(network, Transformer):
        raise InputError(
            f"{model.path} holds a {description.network} model, which fairseq cannot run.\n"
            "Use `raytm export hf` or `raytm export ctranslate2`."
        )
    shape, ours, (inputs, outputs) = description.shape, network.state_dict(), vocabulary.sizes
    weights = {
        SOURCE_EMBEDDING: network.input_embedding.weight.data,
        TARGET_EMBEDDING: network.target_embedding.weight.data[:outputs],
        PROJECTION: network.output_weights.data,
    }
    for name, parts in layer_names(shape):
        weights |= dict(zip(parts, ours[name].chunk(len(parts)), strict=True))
    settings = Namespace(
        task="translation",
        arch="transformer",
        criterion="cross_entropy",
        source_lang=description.source,
        target_lang=description.target,
        activation_fn=shape.activation,
        share_all_embeddings=shape.tie_embeddings and shape.tie_output and inputs == outputs,
        share_decoder_input_output_embed=shape.tie_output,
    )
    for stack, layers in ("encoder", shape.encoder_layers), ("decoder", shape.decoder_layers):
        keys = {
            "layers": layers,
            "embed_dim": shape.width,
            "ffn_embed_dim": shape.feed_forward,
            "attention_heads": shape.heads,
            "normalize_before": shape.pre_norm,
        }
        vars(settings).update({f"{stack}_{key}": value for key, value in keys.items()})
        weights[f"{stack}.version"] = torch.tensor([3.0])
    progress = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}}
    checkpoint = {
        "args": settings,
        "model": weights,
        "optimizer_history": [progress | {"num_updates": 0}],
        "extra_state": {"train_iterator": {"epoch": 1, "iterations_in_epoch": 0}},
    }
    write_vocabulary(vocabulary, folder, description.source, description.target)
    torch.save(checkpoint, folder / "model.pt")
