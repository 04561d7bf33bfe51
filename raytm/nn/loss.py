"""The output layer and its cross-entropy, without ever holding a whole batch's logits."""

from typing import Any

import torch
from torch import Tensor

_LOGITS = {"cpu": (1 << 20, 1 << 17), "cuda": (1 << 27, 1 << 27)}
"""How many are made at a time, and how many of those are normalised at a time, within a cache.

On a CPU these are for each thread, which has a cache of its own.
"""


class _OutputLoss(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any,
        states: Tensor,
        embedding: Tensor,
        labels: Tensor,
        weights: Tensor,
        smoothing: float,
    ) -> Tensor:
        # The gradient is taken here, while each chunk's logits are at hand.
        learning = any(context.needs_input_grad)
        total = torch.zeros((), device=states.device)
        state_gradient = torch.empty_like(states)
        embedding_gradient = torch.zeros_like(embedding) if context.needs_input_grad[1] else None
        if torch.is_autocast_enabled(states.device.type):
            embedding = embedding.bfloat16()
        held, at_once = (size // len(embedding) for size in _LOGITS[states.device.type])
        threads = torch.get_num_threads() if states.is_cpu else 1
        held, at_once = threads * max(256, held), threads * max(8, at_once)
        for start in range(0, len(states), held):
            rows = slice(start, start + held)
            logits, weight = states[rows] @ embedding.T, weights[rows, None]
            parts = (each.split(at_once) for each in (logits, labels[rows, None], weight))
            for chunk, label, counts in zip(*parts, strict=True):
                scores = chunk.float().log_softmax(-1)
                right, mean = scores.gather(1, label), scores.mean(-1, keepdim=True)
                total -= (counts * torch.lerp(right, mean, smoothing)).sum()
                if learning:
                    scores.exp_().sub_(smoothing / len(embedding))
                    chunk.copy_(
                        scores.scatter_add_(1, label, torch.full_like(right, smoothing - 1))
                    )
            if learning:
                state_gradient[rows] = weight * (logits @ embedding)
            if embedding_gradient is not None:
                embedding_gradient += logits.T @ (weight * states[rows])
        context.save_for_backward(state_gradient, embedding_gradient)
        return total

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        gradients = (each if each is None else scale * each for each in context.saved_tensors)
        return *gradients, None, None, None


def output_loss(
    states: Tensor, embedding: Tensor, labels: Tensor, weights: Tensor, smoothing: float
) -> Tensor:
    """The label-smoothed cross-entropy of `states @ embedding.T`, as a weighted sum over rows."""
    if not torch.is_grad_enabled():
        embedding = embedding.detach()
    return _OutputLoss.apply(states, embedding, labels, weights, smoothing)
