"""Trying, on every node and at the smallest size, each thing that a run needs."""

import tempfile
import traceback
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from raytm.cluster.checks import gpu_problems, storage_problems, version_problem
from raytm.cluster.cluster import Cluster
from raytm.cluster.log import last_line
from raytm.cluster.nodes import Node, ask_each, running_nodes
from raytm.core.errors import InputError
from raytm.core.libraries import library_versions
from raytm.core.storage import check_bucket
from raytm.training.launcher import fit_in_background, make_trainer

_PATIENCE_SECONDS = 120


class Finding(NamedTuple):
    node: str
    check: str
    problem: str | None
    """The cause, and the remedy on a second line."""


def examine(address: str | None, storage: Sequence[Path]) -> list[Finding]:
    for path in storage:
        check_bucket(path)
    with tempfile.TemporaryDirectory(prefix="raytm-") as scratch, Cluster(address) as cluster:
        cluster.start()
        nodes = running_nodes()
        versions = ask_each(nodes, partial(version_problem, library_versions()))
        findings = [Finding(node.address, "versions", each) for node, each in versions.items()]
        for path in storage:
            problems = storage_problems(nodes, path).items()
            findings += [Finding(node.address, f"storage {path}", each) for node, each in problems]
        gpus = []
        for node, (cuda, cublas) in ask_each([n for n in nodes if n.gpus], gpu_problems).items():
            findings += Finding(node.address, "CUDA", cuda), Finding(node.address, "cuBLAS", cublas)
            gpus += [] if cuda else [node]
        exchange = _start_all_reduce(gpus, nodes, Path(scratch))
        for node, tried in ask_each(nodes, try_a_model).items():
            findings += [Finding(node.address, *each) for each in tried]
        findings.sort(key=lambda finding: finding.node)
        return [*findings, _finish_all_reduce(*exchange)]


def try_a_model() -> list[tuple[str, str | None]]:
    """This runs on a node, and uses its first GPU if it has one that works."""
    from raytm.nn.devices import cuda_problem
    from raytm.training.trial import train_one_step

    device = "cpu" if cuda_problem() else "cuda"
    with tempfile.TemporaryDirectory(prefix="raytm-") as folder:
        training = _problem_of(partial(train_one_step, Path(folder), device))
        problems = [(f"training step on {device}", training)]
        if not training:
            problems.append((f"translation on {device}", _problem_of(partial(_translate, folder))))
    return problems


def _translate(folder: str) -> None:
    from raytm.translation.translator import Translator

    translator = Translator(Path(folder), {"fever": "fièvre"}, beam=2)
    translator.translate("a fever", terms="off")
    if "fièvre" not in (text := translator.translate("a fever", terms="force").text).lower():
        raise ValueError(f"a forced term is missing from {text!r}")


def _problem_of(work: Callable[[], None]) -> str | None:
    try:
        work()
    except Exception as error:
        cause = "".join(traceback.format_exception_only(error)).strip().partition("\n")[0]
        return f"{cause}\nFree the node's GPU or disk if it is full, or install raytm again."
    return None


def _start_all_reduce(
    gpus: Sequence[Node], nodes: Sequence[Node], folder: Path
) -> tuple[str, Future[Any]]:
    """Through training's own process group, between all GPUs, or else all nodes' CPUs."""
    from ray.train import FailureConfig, ScalingConfig

    from raytm.training.trial import all_reduce_once

    if gpus:
        hosts = [node for node in gpus for _ in range(node.gpus)]
    else:
        hosts = [node for node in nodes if node.cpus]
        hosts *= 2 if len(hosts) == 1 else 1
    if not hosts:
        raise InputError("no worker node is running.\nStart one, and run this again.")
    scaling = ScalingConfig(  # type: ignore[call-arg]
        num_workers=len(hosts),
        use_gpu=bool(gpus),
        resources_per_worker={"CPU": 0 if gpus else 0.01},
        label_selector=[{"ray.io/node-id": node.id} for node in hosts],
    )
    failures = FailureConfig(controller_failure_limit=0)  # type: ignore[call-arg]
    trainer = make_trainer(all_reduce_once, scaling, folder / "run", failure_config=failures)
    check = f"all-reduce of {len(hosts)} workers on {'cuda' if gpus else 'cpu'}"
    return check, fit_in_background(trainer)


def _finish_all_reduce(check: str, outcome: Future[Any]) -> Finding:
    if not wait([outcome], _PATIENCE_SECONDS).done:
        cause = f"it did not end in {_PATIENCE_SECONDS} seconds"
    elif error := outcome.exception():
        cause = last_line(error)
    else:
        return Finding("all", check, None)
    remedy = (
        "Check that no other job holds the nodes, and that they reach each other on every port. "
        "GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME choose another network than Ray's."
    )
    return Finding("all", check, f"{cause}\n{remedy}")
