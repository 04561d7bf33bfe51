"""Finding out, before any work, whether every node of a cluster sees the same files."""

import uuid
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from raytm.cluster.nodes import Node, ask_each, running_nodes
from raytm.core.errors import InputError
from raytm.core.storage import write_bytes

_REMEDY = (
    "Put it on s3:// or gs:// and give every node the credentials, or mount it at the same path "
    "on every node."
)


def _look(probe: Path, output: Path, inputs: Sequence[Path]) -> str | None:
    for path, named in [(probe, output), *zip(inputs, inputs, strict=True)]:
        try:
            path.stat()
            if path == probe:
                write_bytes(probe, b"")
        except Exception as error:
            cause = "it is not there" if isinstance(error, FileNotFoundError) else error
            return f"cannot reach {named}: {cause}.\n{_REMEDY}"
    return None


def reach_problems(
    nodes: Sequence[Node], output: Path, inputs: Sequence[Path] = ()
) -> dict[Node, str | None]:
    """For each node, why it cannot write to `output` or find one of `inputs`."""
    # A folder of the same name on another disk would pass a test of its existence.
    probe = output / f".probe-{uuid.uuid4().hex}"
    write_bytes(probe, b"")
    try:
        return ask_each(nodes, partial(_look, probe, output, inputs))
    finally:
        probe.unlink(missing_ok=True)


def check_reach(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse an output or an input that another node cannot reach."""
    import ray

    here = ray.get_runtime_context().get_node_id()
    if others := [node for node in running_nodes() if node.id != here]:
        for node, problem in reach_problems(others, output, inputs).items():
            if problem:
                raise InputError(f"the node {node.address} {problem}")
