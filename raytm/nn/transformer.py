"""Our Transformer: fairseq's architecture, with the attention projections fused."""

import math
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor, nn

from raytm.nn.layers import DecoderLayer, EncoderLayer, drop
from raytm.nn.loss import output_loss
from raytm.nn.network import Batch, Network
from raytm.nn.packing import Packed
from raytm.nn.shape import Shape

WEIGHTS_FILE = "weights.safetensors"
_STEPS_BETWEEN_SWEEPS = 4
"""How often a search drops the cached tokens of hypotheses that it gave up."""


def encode_positions(positions: Tensor, width: int) -> Tensor:
    """fairseq's sinusoids, which count the first token as place 2."""
    half = width // 2
    rates = torch.exp(torch.arange(half, device=positions.device) * -(math.log(1e4) / (half - 1)))
    angles = (positions[:, None] + 2) * rates
    return torch.cat([angles.sin(), angles.cos()], 1)


@dataclass
class Decoding:
    """The cached keys and values of a search. Each sentence has the same number of rows.

    A sentence's hypotheses mostly share their beginnings, so they share one cache too.
    """

    mask: Tensor
    memory: list[tuple[Tensor, ...]]
    past: list[list[Tensor]]
    seen: Tensor
    """Sentences by rows by cached tokens: true for those that the row has written."""
    place: int = 0

    def keep(self, rows: Tensor, sentences: Tensor | None = None) -> None:
        """Continue from these rows, which belong to these sentences if some have ended."""
        if sentences is not None:
            self.mask = self.mask[sentences]
            self.memory = [tuple(tensor[sentences] for tensor in layer) for layer in self.memory]
            self.past = [[tensor[sentences] for tensor in layer] for layer in self.past]
        self.seen = self.seen.flatten(0, 1)[rows].unflatten(0, (len(self.mask), -1))
        if self.place % _STEPS_BETWEEN_SWEEPS == 0:
            used = self.seen.any(1)
            kept = used.byte().argsort(descending=True, stable=True)[:, : int(used.sum(1).max())]
            self.seen = self.seen.take_along_dim(kept[:, None], 2)
            sentences = torch.arange(len(kept), device=kept.device)[:, None]
            self.past = [
                [each[sentences, :, kept].transpose(1, 2) for each in layer] for layer in self.past
            ]


class Transformer(Network):
    def __init__(self, shape: Shape, input_size: int, output_size: int) -> None:
        super().__init__()
        self.shape, self._output_size = shape, output_size
        shared_size = input_size if shape.tie_embeddings else output_size
        self.target_embedding = nn.Embedding(shared_size, shape.width)
        self.source_embedding = (
            None if shape.tie_embeddings else nn.Embedding(input_size, shape.width)
        )
        self.projection = None if shape.tie_output else nn.Embedding(output_size, shape.width)
        self.encoder = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        norm = nn.LayerNorm if shape.pre_norm else nn.Identity
        self.encoder_norm, self.decoder_norm = norm(shape.width), norm(shape.width)
        for module in self.modules():
            if isinstance(module, nn.Embedding):
                nn.init.normal_(module.weight, std=shape.width**-0.5)
            elif isinstance(module, nn.Linear):
                nn.init.xavier_uniform_(module.weight)
                nn.init.zeros_(module.bias)

    @property
    def input_embedding(self) -> nn.Embedding:
        return self.source_embedding or self.target_embedding

    @property
    def output_weights(self) -> Tensor:
        # An imported model has tags that it may read and not write.
        return (self.projection or self.target_embedding).weight[: self._output_size]

    def save(self, folder: Path) -> None:
        save_file(self.state_dict(), folder / WEIGHTS_FILE)

    def _embed(self, embedding: nn.Embedding, ids: Tensor, positions: Tensor) -> Tensor:
        width = self.shape.width
        words = embedding(ids) * width**0.5
        states = words + encode_positions(positions, width)
        # A CPU is slow to convert, which it would do on the way into and out of each block.
        return states.bfloat16() if torch.is_autocast_enabled("cpu") else states.type_as(words)

    def _encode(self, source: Packed, dropout: float = 0.0) -> Tensor:
        states = drop(self._embed(self.input_embedding, source.ids, source.positions), dropout)
        for layer in self.encoder_layers:
            states = layer.self_attention(states, source, False, dropout)
            states = layer.feed_forward(states, dropout)
        return self.encoder_norm(states)

    def encode(self, source: Packed) -> Decoding:
        encoded = self._encode(source)
        memory = [layer.cross_attention.remember(encoded, source) for layer in self.decoder_layers]
        return Decoding(source.mask, memory, [[] for _ in memory], source.mask[:, None, :0])

    def step(self, ids: Tensor, decoding: Decoding) -> Tensor:
        states = self._embed(self.target_embedding, ids, ids.new_tensor([decoding.place]))
        count, rows, _ = decoding.seen.shape
        newest = torch.eye(rows, dtype=torch.bool, device=ids.device).expand(count, -1, -1)
        decoding.seen, decoding.place = torch.cat([decoding.seen, newest], 2), decoding.place + 1
        for layer, memory, past in zip(
            self.decoder_layers, decoding.memory, decoding.past, strict=True
        ):
            states = layer.self_attention.step(states, past, decoding.seen)
            states = layer.cross_attention.step(states, memory, decoding.mask)
            states = layer.feed_forward(states)
        return self.decoder_norm(states) @ self.output_weights.T

    def loss(self, batch: Batch, smoothing: float = 0.0, dropout: float = 0.0) -> Tensor:
        source, target, encoded = batch.source, batch.target, self._encode(batch.source, dropout)
        states = drop(self._embed(self.target_embedding, target.ids, target.positions), dropout)
        for layer in self.decoder_layers:
            states = layer.self_attention(states, target, True, dropout)
            states, queries, keys = layer.cross_attention(states, target, encoded, source, dropout)
            states = layer.feed_forward(states, dropout)
        states, embedding = self.decoder_norm(states), self.output_weights
        loss = output_loss(states, embedding, batch.labels, batch.weights, smoothing)
        if len(batch.guides):
            loss = loss + self._guidance(batch, queries, keys)
        return loss

    def _guidance(self, batch: Batch, queries: Tensor, keys: Tensor) -> Tensor:
        """Cross-entropy that points half of the last layer's heads at the piece being copied."""
        sentence, token, place = batch.guides.T
        guided = (self.shape.heads + 1) // 2
        width = queries.size(1) // self.shape.heads
        queries, keys = (
            side.pad(rows[:, : guided * width])
            .float()
            .unflatten(2, (guided, width))
            .transpose(1, 2)
            for side, rows in ((batch.target, queries), (batch.source, keys))
        )
        # In bfloat16 a CPU would build a kernel for each batch's shape.
        with torch.autocast("cpu", enabled=False):
            scores = (queries @ keys.mT)[sentence, :, batch.target.positions[token]] / width**0.5
        scores = scores.float().masked_fill(~batch.source.mask[sentence, None], -math.inf)
        right = scores.log_softmax(-1).gather(2, place[:, None, None].expand(-1, guided, 1))
        return -(right.mean((1, 2)) * batch.weights[token]).sum()

    @property
    def encoder_layers(self) -> list[EncoderLayer]:
        return list(self.encoder)  # type: ignore[arg-type]

    @property
    def decoder_layers(self) -> list[DecoderLayer]:
        return list(self.decoder)  # type: ignore[arg-type]
