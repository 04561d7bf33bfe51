"""The output layer and its cross-entropy, without ever holding a whole batch's logits."""

from typing import Any

import torch
from torch import Tensor

_CHUNK_LOGITS = {"cpu": 1 << 20, "cuda": 1 << 27}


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
        state_gradient, embedding_gradient = torch.empty_like(states), torch.zeros_like(embedding)
        size = max(256, _CHUNK_LOGITS[states.device.type] // len(embedding))
        for start in range(0, len(states), size):
            rows = slice(start, start + size)
            label, weight = labels[rows, None], weights[rows, None]
            scores = (states[rows] @ embedding.T).float().log_softmax(-1)
            right, mean = scores.gather(1, label), scores.mean(-1, keepdim=True)
            total -= (weight * ((1 - smoothing) * right + smoothing * mean)).sum()
            if learning:
                gradient = scores.exp_().sub_(smoothing / len(embedding))
                gradient.scatter_add_(1, label, torch.full_like(right, smoothing - 1))
                state_gradient[rows] = weight * (gradient @ embedding)
                embedding_gradient += gradient.T @ (weight * states[rows])
        context.save_for_backward(state_gradient, embedding_gradient)
        return total

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        state_gradient, embedding_gradient = context.saved_tensors
        return scale * state_gradient, scale * embedding_gradient, None, None, None


def output_loss(
    states: Tensor, embedding: Tensor, labels: Tensor, weights: Tensor, smoothing: float
) -> Tensor:
    """The label-smoothed cross-entropy of `states @ embedding.T`, as a weighted sum over rows."""
    if not torch.is_grad_enabled():
        embedding = embedding.detach()
    return _OutputLoss.apply(states, embedding, labels, weights, smoothing)
