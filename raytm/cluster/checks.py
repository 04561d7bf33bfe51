"""The cheap checks of a cluster's nodes, which come before any work.

A check gives a problem, as its cause and a remedy on a second line, or else None.
"""

import logging
import uuid
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from raytm.cluster.nodes import Node, ask_each, running_nodes
from raytm.core.errors import InputError
from raytm.core.libraries import library_versions
from raytm.core.storage import write_bytes
from raytm.nn.devices import cuda_problem

_LOG = logging.getLogger(__name__)


def version_problem(expected: Mapping[str, str]) -> str | None:
    """A build may differ, as in 2.13.0+cpu, and Ray itself refuses another Python."""
    found = {name: version.partition("+")[0] for name, version in library_versions().items()}
    wanted = {name: version.partition("+")[0] for name, version in expected.items()}
    others = [name for name in wanted if name != "python" and found.get(name) != wanted[name]]
    if not others:
        return None
    has = ", ".join(f"{name} {found[name]}" if name in found else f"no {name}" for name in others)
    pins = " ".join(f"{name}=={wanted[name]}" for name in others)
    return f"it has {has}, unlike the driver.\nUse one image for all, or there: pip install {pins}"


def gpu_problems() -> tuple[str | None, str | None]:
    """PyTorch's problem with this node's GPU, and CTranslate2's."""
    from raytm.decoding.gpu import ctranslate_problem

    return cuda_problem(), ctranslate_problem()


def _storage_problem(probe: Path, output: Path, inputs: Sequence[Path]) -> str | None:
    named = output
    try:
        probe.stat()
        write_bytes(probe, b"")
        for named in inputs:
            named.stat()
    except Exception as error:
        cause = "it is not there" if isinstance(error, FileNotFoundError) else error
        return (
            f"cannot reach {named}: {cause}.\nPut it on s3:// or gs:// and give every node the "
            "credentials, or mount it at the same path on every node."
        )
    return None


def storage_problems(
    nodes: Sequence[Node], output: Path, inputs: Sequence[Path] = ()
) -> dict[Node, str | None]:
    """For each node, why it cannot write to `output` or find one of `inputs`."""
    # A folder of the same name on another disk would pass a test of its existence.
    probe = output / f".probe-{uuid.uuid4().hex}"
    write_bytes(probe, b"")
    try:
        return ask_each(nodes, partial(_storage_problem, probe, output, inputs))
    finally:
        probe.unlink(missing_ok=True)


def check_other_nodes(output: Path, inputs: Sequence[Path]) -> None:
    """Refuse files that a node cannot reach, and warn of a node with other libraries."""
    import ray

    here = ray.get_runtime_context().get_node_id()
    if not (others := [node for node in running_nodes() if node.id != here]):
        return
    for node, problem in ask_each(others, partial(version_problem, library_versions())).items():
        if problem:
            _LOG.warning("the node %s may give other results: %s", node.address, problem)
    for node, problem in storage_problems(others, output, inputs).items():
        if problem:
            raise InputError(f"the node {node.address} {problem}")


def check_gpus(nodes: Sequence[Node]) -> dict[Node, str | None]:
    """PyTorch's problem on each node. An actor's own warning would reach nobody."""
    answers = ask_each(nodes, gpu_problems)
    for node, (training, translating) in answers.items():
        if training:
            _LOG.warning("the node %s cannot use its GPU: %s", node.address, training)
        elif translating:
            _LOG.warning("the node %s translates with PyTorch: %s", node.address, translating)
    return {node: training for node, (training, _) in answers.items()}
