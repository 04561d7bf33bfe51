"""One update of the weights: Muon for the matrices and Adam for the rest, or Adam alone."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import torch
from torch import Tensor, nn
from torch.optim.adam import adam

from raytm.nn.orthogonalise import orthogonalise
from raytm.nn.precision import Precision
from raytm.nn.ranks import Ranks

_MOMENTUM, _WEIGHT_DECAY, _MAX_NORM = 0.95, 0.05, 1.0
_ADAM: dict[str, Any] = {
    "beta1": 0.9,
    "beta2": 0.98,
    "eps": 1e-8,
    "weight_decay": 0,
    "amsgrad": False,
    "maximize": False,
}


class _Stack(NamedTuple):
    """The matrices of one shape."""

    weights: list[Tensor]
    gradients: Tensor
    momenta: Tensor


class Optimiser:
    """PyTorch's Muon works in bfloat16, which some CPUs lack, and repeats its work on each rank."""

    def __init__(self, network: nn.Module, ranks: Ranks, muon: Precision | None) -> None:
        """`muon` is the precision of its matrix products. Without one, Adam has every weight."""
        self._ranks, self._muon = ranks, muon
        layers = [each for each in network.modules() if muon and isinstance(each, nn.Linear)]
        matrices = [layer.weight for layer in layers if layer.weight.requires_grad]
        by_shape: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for matrix in matrices:
            by_shape[matrix.shape].append(matrix)
        by_muon = set(matrices)
        rest = [each for each in network.parameters() if each.requires_grad and each not in by_muon]
        # All gradients lie in one tensor, so that clipping and clearing them is one operation.
        groups: list[list[Any]] = [*by_shape.values(), *([each] for each in rest)]
        sizes = [len(group) * group[0].numel() for group in groups]
        self.gradient, self._stacks = rest[0].new_zeros(sum(sizes)), []
        momenta: dict[Tensor, Tensor] = {}
        for group, flat in zip(groups, self.gradient.split(sizes), strict=True):
            gradients = flat.view(len(group), *group[0].shape)
            for weights, gradient in zip(group, gradients, strict=True):
                weights.grad = gradient
            if group[0] in by_muon:
                self._stacks.append(_Stack(group, gradients, torch.zeros_like(gradients)))
                momenta |= dict(zip(group, self._stacks[-1].momenta, strict=True))
        self._stored: dict[str, list[Tensor]] = defaultdict(list)
        """The momenta as a checkpoint has them, with the tall ones on their side."""
        for momentum in map(momenta.__getitem__, matrices):
            wide = momentum.T if momentum.size(0) > momentum.size(1) else momentum
            self._stored["{}x{}".format(*wide.shape)].append(wide)
        # The function, since the class imports the compiler, which takes seconds.
        self._rest: list[Tensor] = list(rest)
        self._moments = {
            "exp_avg": [torch.zeros_like(each) for each in rest],
            "exp_avg_sq": [torch.zeros_like(each) for each in rest],
            "step": [each.new_zeros(()) for each in rest],
        }

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Apply `gradient`, which is already summed over the ranks, and clear it."""
        # CUDA's `dot` refuses more than 2³¹ numbers.
        squares = torch.stack([part.dot(part) for part in self.gradient.split(2**30)]).sum()
        self.gradient *= (_MAX_NORM / squares.sqrt()).clamp(max=1)
        for stack in self._stacks:
            updates = self._orthogonal_updates(stack)
            # This scale gives an update the size of AdamW's, so that one rate serves both.
            scale = 0.2 * max(updates.shape[1:]) ** 0.5
            torch._foreach_mul_(stack.weights, 1 - rate * _WEIGHT_DECAY)
            torch._foreach_sub_(stack.weights, updates.float().unbind(), alpha=rate * scale)
        means, variances, steps = self._moments.values()
        slopes = [cast(Tensor, each.grad) for each in self._rest]
        adam(self._rest, slopes, means, variances, [], steps, fused=True, lr=rate, **_ADAM)
        self.gradient.zero_()

    def _orthogonal_updates(self, stack: _Stack) -> Tensor:
        """Each rank makes its share of them."""
        _, gradients, momenta = stack
        share = self._ranks.share
        momenta.lerp_(gradients, 1 - _MOMENTUM)
        directions = share(gradients).lerp_(share(momenta), _MOMENTUM)
        own = orthogonalise(directions, cast(Precision, self._muon))
        return self._ranks.gather(own, len(gradients))

    def state(self) -> dict[str, Tensor]:
        state = {f"muon.{shape}": torch.stack(each) for shape, each in self._stored.items()}
        for key, tensors in self._moments.items():
            state |= {f"adam.{index}.{key}": tensor for index, tensor in enumerate(tensors)}
        return state

    def load(self, state: Mapping[str, Tensor]) -> None:
        for name, value in state.items():
            kind, index, *key = name.split(".")
            if kind == "adam":
                self._moments[key[0]][int(index)].copy_(value)
            else:
                for momentum, stored in zip(self._stored[index], value, strict=True):
                    momentum.copy_(stored)
