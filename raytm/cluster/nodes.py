"""A cluster's running nodes, and a call on each of them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from raytm.cluster.log import last_line
from raytm.core.errors import InputError

Answer = TypeVar("Answer")


class Node(NamedTuple):
    id: str
    address: str
    cpus: int
    gpus: int
    """As Ray counts them. PyTorch may be unable to use them."""
    managed: bool = False
    """Whether KubeRay or Ray's launcher started it, and so can start more."""


def running_nodes() -> list[Node]:
    import ray

    return [
        Node(
            node["NodeID"],
            node["NodeManagerAddress"],
            int(node["Resources"].get("CPU", 0)),
            int(node["Resources"].get("GPU", 0)),
            "ray.io/node-group" in node["Labels"],
        )
        for node in ray.nodes()
        if node["Alive"]
    ]


def on_node(node_id: str) -> dict[str, Any]:
    """The options of a task or an actor that runs on this node, however busy it is."""
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    return {"num_cpus": 0, "scheduling_strategy": NodeAffinitySchedulingStrategy(node_id, False)}


def ask_each(nodes: Sequence[Node], question: Callable[[], Answer]) -> dict[Node, Answer]:
    """What `question` returns on each node. A node that dies meanwhile is left out."""
    import ray
    from ray.exceptions import NodeDiedError, RayTaskError, TaskUnschedulableError

    # A process that has started CUDA would later ignore which GPU Ray gives it, so it must end.
    task, answers = ray.remote(max_calls=1)(lambda: question()), {}
    for node, answer in [(node, task.options(**on_node(node.id)).remote()) for node in nodes]:
        try:
            answers[node] = ray.get(answer)
        except (NodeDiedError, TaskUnschedulableError):
            continue
        except RayTaskError as error:
            raise InputError(
                f"the node {node.address} cannot run raytm: {last_line(error)}\n"
                "Install there what the driver has, or use `raytm submit`, which sends raytm."
            ) from None
    return answers
