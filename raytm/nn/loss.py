"""The output layer and its cross-entropy, without ever holding a whole batch's logits."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import linear

from raytm.nn.kernels.cross_entropy import cross_entropy_
from raytm.nn.kernels.library import can_take

_CPU_LOGITS, _GPU_LOGITS = 1 << 20, 1 << 27
"""How many are made at a time. On a CPU that is for each thread, which has a cache of its own."""


def _cross_entropy_(logits: Tensor, labels: Tensor, smoothing: float) -> Tensor:
    """Each row's loss. Its logits are replaced by their gradient."""
    if can_take(logits):
        return cross_entropy_(logits, labels, smoothing)
    scores = logits.log_softmax(-1, dtype=torch.float32)
    right = scores.gather(1, labels[:, None])
    losses = -torch.lerp(right[:, 0], scores.mean(-1), smoothing)
    torch.sub(scores.exp_(), spread := smoothing / logits.size(1), out=logits)
    logits.scatter_(1, labels[:, None], (right.exp() - spread + smoothing - 1).to(logits.dtype))
    return losses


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
        held = _GPU_LOGITS // len(embedding)
        if states.is_cpu:
            held = torch.get_num_threads() * max(256, _CPU_LOGITS // len(embedding))
        for start in range(0, len(states), held):
            rows = slice(start, start + held)
            logits, weight = linear(states[rows], embedding), weights[rows, None]
            total += (weights[rows] * _cross_entropy_(logits, labels[rows], smoothing)).sum()
            if learning:
                state_gradient[rows] = weight * linear(logits, embedding.T)
            if embedding_gradient is not None:
                embedding_gradient += linear(logits.T, (weight * states[rows]).T)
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
