"""Finding out, before any work, whether every node of a cluster sees the same files."""

import uuid
from collections.abc import Sequence
from pathlib import Path

from raytm.core.errors import InputError
from raytm.core.storage import write_bytes


def _first_unseen(paths: Sequence[Path]) -> tuple[int, str] | None:
    for index, path in enumerate(paths):
        try:
            path.stat()
        except Exception as error:
            return index, "it is not there" if isinstance(error, FileNotFoundError) else str(error)
    return None


def check_reach(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse an output or an input that some node cannot reach."""
    import ray
    from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

    here = ray.get_runtime_context().get_node_id()
    nodes = [node for node in ray.nodes() if node["Alive"] and node["NodeID"] != here]
    if not nodes:
        return
    # A folder of the same name on another disk would pass a test of its existence.
    probe = output / "stages" / f"probe-{uuid.uuid4().hex}"
    write_bytes(probe, b"")
    try:
        look = ray.remote(_first_unseen)
        answers = [
            look.options(
                num_cpus=0, scheduling_strategy=NodeAffinitySchedulingStrategy(n["NodeID"], True)
            ).remote([probe, *inputs])
            for n in nodes
        ]
        for node, unseen in zip(nodes, ray.get(answers), strict=True):
            if unseen:
                raise InputError(
                    f"the node {node['NodeManagerAddress']} cannot reach "
                    f"{[output, *inputs][unseen[0]]}: {unseen[1]}.\nPut it on s3:// or gs:// and "
                    "give every node the credentials, or mount it at the same path on every node."
                )
    finally:
        probe.unlink(missing_ok=True)
