"""Hugging Face's sequence-to-sequence networks, behind the interface of our own."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from torch.nn import functional

from raytm.core.extras import require_extra
from raytm.model import hub
from raytm.nn.network import Batch, Network
from raytm.nn.packing import Packed
from raytm.nn.t5 import t5_loss

_POSITIONS = 8192


@dataclass
class _Decoding:
    encoded: Tensor
    mask: Tensor
    cache: Any = None

    def keep(self, rows: Tensor, sentences: Tensor | None = None) -> None:
        self.cache.self_attention_cache.reorder_cache(rows)
        # A sentence's rows have the same source, so these move only when the shape changes.
        if sentences is not None or len(rows) != len(self.mask):
            self.encoded, self.mask = self.encoded[rows], self.mask[rows]
            self.cache.cross_attention_cache.reorder_cache(rows)


class Seq2Seq(Network):
    def __init__(self, inner: Any) -> None:
        super().__init__()
        self.inner = inner
        if inner.config.model_type == "marian":
            # Its own table ends at 512, where a long sentence or a runaway search would crash.
            width = inner.config.d_model
            rates = 1e4 ** (torch.arange(0, width, 2, dtype=torch.float64) / -width)
            angles = torch.arange(_POSITIONS)[:, None] * rates
            table = torch.cat([angles.sin(), angles.cos()], 1).float()
            for stack in inner.get_encoder(), inner.get_decoder():
                stack.embed_positions.weight = nn.Parameter(table)
        elif inner.config.model_type == "mbart":
            # Its table is learnt, so the positions beyond it repeat the last one.
            more = max(0, _POSITIONS - inner.config.max_position_embeddings)
            inner.config.max_position_embeddings += more
            for stack in inner.get_encoder(), inner.get_decoder():
                learnt = stack.embed_positions.weight
                learnt.data = torch.cat([learnt.data, learnt.data[-1:].expand(more, -1)])
        self.requires_grad_(False).eval()

    @classmethod
    def load(cls, name: str, revision: str | None = None) -> Self:
        require_extra("hf", "loading a Hugging Face model in PyTorch")
        with hub.loading(name):
            from transformers import AutoModelForSeq2SeqLM, logging

            logging.set_verbosity_error()
            logging.disable_progress_bar()
            return cls(
                AutoModelForSeq2SeqLM.from_pretrained(
                    name, revision=revision, dtype=torch.float32, trust_remote_code=False
                )
            )

    def save(self, folder: Path) -> None:
        self.inner.save_pretrained(folder)

    def add_tags(self, ids: Sequence[int]) -> None:
        """Give each tag a vector of its own, as long as a word's. The layers learn their use."""
        inner, chance = self.inner, torch.Generator().manual_seed(0)
        # Resizing would tie an output layer that has its own weights to the embedding.
        for weight in {inner.get_input_embeddings().weight, inner.get_output_embeddings().weight}:
            noise = torch.randn(len(ids), weight.size(1), generator=chance.manual_seed(0))
            weight.data = torch.cat([weight.data, weight.mean(0) + noise * weight.std(0)])
        if hasattr(inner, "final_logits_bias"):
            inner.final_logits_bias = functional.pad(inner.final_logits_bias, (0, len(ids)))
            inner.config.decoder_vocab_size = ids[-1] + 1
        inner.config.vocab_size = ids[-1] + 1

    def unfreeze(self) -> Self:
        """All but the vocabulary, most of which a domain's corpus never shows."""
        self.requires_grad_(True)
        self.inner.get_input_embeddings().requires_grad_(False)
        self.inner.get_output_embeddings().requires_grad_(False)
        for name, parameter in self.named_parameters():
            if "embed_positions" in name:
                parameter.requires_grad_(False)
        return self

    def _padded(self, sentences: Packed) -> Tensor:
        ids = sentences.pad(sentences.ids[:, None])[..., 0]
        return ids.masked_fill(~sentences.mask, self.inner.config.pad_token_id)

    def loss(self, batch: Batch, smoothing: float = 0.0, dropout: float = 0.0) -> Tensor:
        if self.inner.config.model_type == "t5":
            return t5_loss(self.inner, batch, smoothing, dropout)
        self.train(dropout > 0)
        for module in self.modules() if dropout else ():
            if isinstance(module, nn.Dropout):
                module.p = dropout
            elif isinstance(getattr(module, "dropout", None), float):
                module.dropout = dropout  # type: ignore[assignment]
            if hasattr(module, "layerdrop"):
                module.layerdrop = 0.0  # type: ignore[assignment]
        logits = self.inner(
            input_ids=self._padded(batch.source),
            attention_mask=batch.source.mask,
            decoder_input_ids=self._padded(batch.target),
            use_cache=False,
        ).logits
        losses = functional.cross_entropy(
            batch.target.pack(logits).float(),
            batch.labels,
            reduction="none",
            label_smoothing=smoothing,
        )
        return (losses * batch.weights).sum()

    def encode(self, source: Packed) -> _Decoding:
        output = self.inner.get_encoder()(self._padded(source), attention_mask=source.mask)
        return _Decoding(output.last_hidden_state, source.mask)

    def step(self, ids: Tensor, decoding: _Decoding) -> Tensor:
        output = self.inner(
            encoder_outputs=(decoding.encoded,),
            attention_mask=decoding.mask,
            decoder_input_ids=ids[:, None],
            cache=decoding.cache,
            use_cache=True,
        )
        decoding.cache = output.cache
        return output.logits[:, 0]
