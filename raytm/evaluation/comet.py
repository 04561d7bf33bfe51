"""COMET's estimator (Rei et al., 2020), from a checkpoint of Unbabel's.

Their package pins NumPy 1, protobuf 4 and transformers 4, so it cannot be installed beside raytm.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoTokenizer, XLMRobertaConfig, XLMRobertaModel

_SENTENCES = 16


def _sparsemax(scores: Tensor) -> Tensor:
    """The nearest point whose parts are at least 0 and add up to 1."""
    thresholds = (scores.sort(descending=True).values.cumsum(0) - 1) / (
        torch.arange(len(scores), device=scores.device) + 1
    )
    return (scores - thresholds.max()).clamp(min=0)


class Comet:
    def __init__(self, checkpoint: Path, settings: Mapping[str, Any]) -> None:
        """`settings` is the model's hparams.yaml."""
        self._device = "cuda" if torch.cuda.is_available() else "cpu"
        stored = torch.load(checkpoint, self._device, weights_only=True)
        weights, stored_settings = stored["state_dict"], stored["hyper_parameters"]
        self._tokenizer: Any = AutoTokenizer.from_pretrained(stored_settings["pretrained_model"])
        config = XLMRobertaConfig.from_pretrained(stored_settings["pretrained_model"])
        self._encoder: Any = XLMRobertaModel(config, add_pooling_layer=False)
        names = self._encoder.state_dict()
        self._encoder.load_state_dict({n: weights[f"encoder.model.{n}"] for n in names})
        self._encoder.to(self._device).eval()

        layers = range(config.num_hidden_layers + 1)
        mix = torch.cat([weights[f"layerwise_attention.scalar_parameters.{n}"] for n in layers])
        patched = settings.get("layer_transformation") == "sparsemax_patch"
        sparse = stored_settings.get("layer_transformation") == "sparsemax" and not patched
        self._mix = weights["layerwise_attention.gamma"] * (
            _sparsemax(mix) if sparse else mix.softmax(0)
        )
        self._normalises = stored_settings.get("layer_norm", True)

        # Each linear layer is followed by its activation and a dropout.
        activations = [stored_settings["activations"]] * len(stored_settings["hidden_sizes"]) + [
            stored_settings.get("final_activation")
        ]
        self._head = [
            (
                weights[f"estimator.ff.{3 * index}.weight"],
                weights[f"estimator.ff.{3 * index}.bias"],
                getattr(nn, (name or "identity").title())(),
            )
            for index, name in enumerate(activations)
        ]

    def _embed(self, sentences: Sequence[str]) -> Tensor:
        most = self._encoder.config.max_position_embeddings - 4
        batch = self._tokenizer(
            list(sentences), padding=True, truncation=True, max_length=most, return_tensors="pt"
        ).to(self._device)
        output = self._encoder(
            batch["input_ids"], batch["attention_mask"], output_hidden_states=True
        )
        layers, mask = torch.stack(output.hidden_states), batch["attention_mask"][..., None]

        def over_tokens(states: Tensor) -> Tensor:
            return (states * mask).sum(2) / mask.sum(1)

        means = over_tokens(layers)
        if self._normalises:
            centre = means.mean(2, keepdim=True)
            variance = over_tokens((layers - centre[..., None]) ** 2).mean(2, keepdim=True)
            means = (means - centre) / (variance + 1e-12).sqrt()
        return (self._mix[:, None, None] * means).sum(0)

    @torch.inference_mode()
    def score(self, triples: Sequence[tuple[str, str, str]]) -> list[float]:
        """A score for each source, translation and reference."""
        texts = sorted({text for triple in triples for text in triple}, key=len)
        vectors: dict[str, Tensor] = {}
        for start in range(0, len(texts), _SENTENCES):
            batch = texts[start : start + _SENTENCES]
            vectors |= dict(zip(batch, self._embed(batch), strict=True))
        source, given, wanted = (
            torch.stack([vectors[text] for text in side]) for side in zip(*triples, strict=True)
        )
        pairs = ((given * other, (given - other).abs()) for other in (wanted, source))
        states = torch.cat([given, wanted, *(feature for pair in pairs for feature in pair)], 1)
        for weight, bias, activate in self._head:
            states = activate(states @ weight.T + bias)
        return states[:, 0].tolist()
