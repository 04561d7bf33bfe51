"""A step on the `meta` device, which has shapes and no values.

Like a GPU, it refuses a tensor that was left on the CPU. It also refuses to give up a value, which
on a GPU would make the step wait.
"""

import pytest
import torch

from raytm.model.settings import ModelSettings
from raytm.nn.network import Batch
from raytm.nn.optimiser import Optimiser
from raytm.nn.ranks import Ranks
from raytm.nn.transformer import Transformer

META = torch.device("meta")


@pytest.fixture
def network():
    return Transformer(ModelSettings(size="tiny", width=16).shape(1, True), 50, 50)


@pytest.mark.parametrize("muon", ["bfloat16", None])
def test_a_step_keeps_to_its_device_and_reads_no_value(network, muon, monkeypatch):
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda device: False)
    optimiser = Optimiser(network.place(META), Ranks(device=META), muon)
    batch = Batch.of([[8, 9, 2], [10, 2]], [[2, 11, 12, 2], [2, 13, 2]], [(0, 1, 1)])
    network(batch.to(META), 0.1, 0.1).backward()
    optimiser.step(1e-3)
    assert {tensor.device for tensor in optimiser.state().values()} == {META}


def test_attention_on_a_gpu_does_not_use_cudnn(network, monkeypatch):
    monkeypatch.setattr(network, "to", lambda device, dtype: network)
    torch.backends.cuda.enable_cudnn_sdp(True)
    network.place(torch.device("cuda"))
    assert not torch.backends.cuda.cudnn_sdp_enabled()
