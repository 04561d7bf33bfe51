"""The cores and GPUs that work may count on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from raytm.cluster.nodes import Node
from raytm.core.errors import InputError


class Resources(NamedTuple):
    node_cpus: list[int]
    gpus: int
    autoscales: bool = False
    """If so, work may ask for more than this. Ray does not tell how far a cluster may grow."""


def count_resources(nodes: Sequence[Node], unusable: Mapping[Node, str]) -> Resources:
    """`unusable` says why PyTorch cannot use a node's GPUs."""
    cpus, autoscales = [node.cpus for node in nodes], any(node.managed for node in nodes)
    if not any(cpus):
        if not autoscales:
            raise InputError("the Ray cluster has no CPU for work.\nStart a worker node.")
        # The first task makes the autoscaler start a node.
        cpus = [1]
    gpus = sum(node.gpus for node in nodes if node not in unusable)
    if gpus and unusable:
        # Ray would send work for a GPU to this node as readily as to the others.
        node, problem = next(iter(unusable.items()))
        raise InputError(f"the node {node.address} cannot use its GPU: {problem}")
    return Resources(cpus, gpus, autoscales)
