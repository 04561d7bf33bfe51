"""One update of the weights: Muon for the matrices and AdamW for the rest, or Adam alone."""

from collections import defaultdict
from collections.abc import Mapping

import torch
from torch import Tensor, nn

from raytm.training.ranks import Ranks

_MOMENTUM, _WEIGHT_DECAY, _MAX_NORM = 0.95, 0.05, 1.0


def orthogonalise(matrices: Tensor) -> Tensor:
    """Bring the singular values of wide matrices near 1, by Muon's Newton-Schulz iteration."""
    a, b, c = 3.4445, -4.7750, 2.0315
    matrices = matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-12)
    # Iterating on the small Gram matrix takes about half the work for a wide one.
    on_gram = matrices.size(2) >= 2 * matrices.size(1)
    gram, factor = matrices @ matrices.mT, None
    for remaining in reversed(range(5)):
        step = torch.baddbmm(gram, gram, gram, beta=b, alpha=c)
        step.diagonal(dim1=1, dim2=2).add_(a)
        if on_gram:
            factor = step if factor is None else step @ factor
            gram = step @ gram @ step if remaining else gram
        else:
            matrices = step @ matrices
            gram = matrices @ matrices.mT if remaining else gram
    return matrices if factor is None else factor @ matrices


def _wide(matrix: Tensor) -> Tensor:
    return matrix.T if matrix.size(0) > matrix.size(1) else matrix


class Optimiser:
    """PyTorch's Muon works in bfloat16, which some CPUs lack, and repeats its work on each rank."""

    def __init__(self, network: nn.Module, muon: bool, ranks: Ranks, half: bool = False) -> None:
        """With `half`, Muon's matrix products are in bfloat16."""
        self._ranks, self._kind = ranks, torch.bfloat16 if half else torch.float32
        parameters = [parameter for parameter in network.parameters() if parameter.requires_grad]
        # All gradients lie in one tensor, so that an update needs a single all-reduce.
        sizes = [parameter.numel() for parameter in parameters]
        self.gradient = parameters[0].new_zeros(sum(sizes))
        for parameter, gradient in zip(parameters, self.gradient.split(sizes), strict=True):
            parameter.grad = gradient.view_as(parameter)
        self._matrices: dict[str, list[Tensor]] = defaultdict(list)
        for module in network.modules():
            if muon and isinstance(module, nn.Linear) and module.weight.requires_grad:
                self._matrices["{}x{}".format(*_wide(module.weight).shape)].append(module.weight)
        self._momenta = {
            shape: torch.stack([torch.zeros_like(_wide(matrix)) for matrix in matrices])
            for shape, matrices in self._matrices.items()
        }
        by_muon = {matrix for matrices in self._matrices.values() for matrix in matrices}
        rest = [parameter for parameter in parameters if parameter not in by_muon]
        self._adam = torch.optim.AdamW(rest, betas=(0.9, 0.98), weight_decay=0, fused=True)

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """Apply `gradient`, which is already summed over the ranks, and clear it."""
        self.gradient *= (_MAX_NORM / self.gradient.dot(self.gradient).sqrt()).clamp(max=1)
        for shape, matrices in self._matrices.items():
            updates = torch.stack([_wide(matrix.grad) for matrix in matrices])  # type: ignore[arg-type]
            updates.lerp_(self._momenta[shape].lerp_(updates, 1 - _MOMENTUM), _MOMENTUM)
            share = self._ranks.share(updates)
            share.copy_(orthogonalise(share.to(self._kind)))
            self._ranks.gather(updates)
            # This scale gives an update the size of AdamW's, so that one rate serves both.
            scale = 0.2 * updates.size(2) ** 0.5
            torch._foreach_mul_(matrices, 1 - rate * _WEIGHT_DECAY)
            torch._foreach_sub_([*map(_wide, matrices)], updates.unbind(), alpha=rate * scale)
        self._adam.param_groups[0]["lr"] = rate
        self._adam.step()
        self.gradient.zero_()

    def state(self) -> dict[str, Tensor]:
        adam = self._adam.state_dict()["state"]
        moments = {f"adam.{i}.{key}": value for i in adam for key, value in adam[i].items()}
        return moments | {f"muon.{shape}": momentum for shape, momentum in self._momenta.items()}

    def load(self, state: Mapping[str, Tensor]) -> None:
        adam: dict[int, dict[str, Tensor]] = defaultdict(dict)
        for name, value in state.items():
            kind, index, *key = name.split(".")
            if kind == "adam":
                adam[int(index)][key[0]] = value
            else:
                self._momenta[index].copy_(value)
        self._adam.load_state_dict(self._adam.state_dict() | {"state": adam})
