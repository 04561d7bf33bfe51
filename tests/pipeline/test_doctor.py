from functools import partial

import pytest

from raytm.cluster.checks import check_gpus, version_problem
from raytm.cluster.nodes import ask_each, running_nodes
from raytm.core.errors import InputError
from raytm.core.libraries import library_versions
from raytm.nn.devices import cuda_problem
from raytm.pipeline import doctor


@pytest.mark.slow
def test_a_sound_machine_passes_every_check(cluster, command_in_process, tmp_path):
    done = command_in_process("doctor", "--storage", tmp_path)
    assert done.returncode == 0, done.stderr
    lines = done.stdout.splitlines()
    assert all(line.endswith(" ok") for line in lines)
    checks = {"versions", "storage", "training", "translation", "all-reduce"}
    assert checks <= {line.split()[1] for line in lines}
    assert not list(tmp_path.iterdir())


def test_a_node_trains_and_translates_or_says_why_not(monkeypatch):
    assert [problem for _, problem in doctor.try_a_model()] == [None, None]
    monkeypatch.setattr("raytm.nn.optimiser.Optimiser.step", lambda self, rate: None)
    ((check, problem),) = doctor.try_a_model()
    assert check.startswith("training step")
    assert problem.startswith("ArithmeticError: an update took the loss from")


def test_another_version_is_named_but_another_build_is_not():
    here = library_versions()
    assert version_problem(here | {"torch": here["torch"].partition("+")[0] + "+cu130"}) is None
    assert version_problem(here | {"polars": "1.0"}).endswith("pip install polars==1.0")


@pytest.mark.skipif(not cuda_problem(), reason="there is a GPU")
def test_a_run_says_that_a_gpu_cannot_be_used(cluster, caplog):
    (node,) = running_nodes()
    assert check_gpus([node]) == {node: cuda_problem()}
    assert f"the node {node.address} cannot use its GPU: PyTorch" in caplog.text


def test_a_node_that_lacks_a_library_is_named(cluster):
    with pytest.raises(InputError, match=r"cannot run raytm: ModuleNotFoundError.*\nInstall"):
        ask_each(running_nodes(), partial(__import__, "absent_library"))
