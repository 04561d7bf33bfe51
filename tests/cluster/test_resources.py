import pytest

from raytm.cluster.nodes import Node, ask_each, running_nodes
from raytm.cluster.resources import Resources, count_resources
from raytm.core.errors import InputError

CPU_BUILD = "PyTorch is built without CUDA.\nInstall a build for CUDA."


def test_a_gpu_that_pytorch_cannot_use_is_not_counted():
    mac = Node("a", "127.0.0.1", cpus=8, gpus=1)
    assert count_resources([mac], {}) == Resources([8], 1)
    assert count_resources([mac], {mac: CPU_BUILD}) == Resources([8], 0)


def test_one_broken_gpu_among_good_ones_is_named():
    good, bad = Node("a", "10.0.0.1", 8, 4), Node("b", "10.0.0.2", 8, 4)
    with pytest.raises(InputError, match=r"10\.0\.0\.2 cannot use its GPU: .*\nInstall"):
        count_resources([good, bad], {bad: CPU_BUILD})


def test_a_head_alone_is_enough_only_if_it_can_start_nodes():
    head = Node("a", "10.0.0.1", cpus=0, gpus=0)
    assert count_resources([head._replace(managed=True)], {}) == Resources([1], 0, True)
    with pytest.raises(InputError, match="no CPU"):
        count_resources([head], {})


def test_a_node_that_is_gone_gives_no_answer(cluster):
    (here,) = running_nodes()
    assert ask_each([here, here._replace(id="ab" * 28)], lambda: 7) == {here: 7}
