"""The choice of a device, with the libraries' answers faked, and PyTorch's search on the CPU."""

from copy import deepcopy

import ctranslate2
import pytest
import torch

import raytm
from raytm.core.errors import InputError
from raytm.decoding import gpu
from raytm.decoding.ctranslate import CTranslateDecoder
from raytm.decoding.pytorch import PyTorchDecoder
from raytm.engines.spec import parse_engine, wants_gpu
from raytm.model.folder import ModelFolder
from raytm.nn.beam_search import beam_search
from raytm.nn.devices import half_precision
from raytm.nn.network import Network

LINES = ["She has a fever.", "Yes", "The doctor examined the heart and the lungs today. " * 3]
a_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no GPU")
no_gpu = pytest.mark.skipif(torch.cuda.is_available(), reason="there is a GPU")


@pytest.fixture(scope="module")
def folder(untrained):
    return untrained()


def encode(model):
    return [model.vocabulary.encode_source(line, [], "none")[0] for line in LINES]


@pytest.fixture
def machine(monkeypatch):
    """Pretend to have a GPU. Returns what CTranslate2 is then asked for, and runs on the CPU."""

    def pretend(cublas, torch_cuda):
        asked, real, place = {}, ctranslate2.Translator, Network.place

        def translator(path, device, compute_type, **threads):
            asked.update(device=device, compute_type=compute_type)
            return real(path, "cpu", **threads)

        monkeypatch.setattr(ctranslate2, "Translator", translator)
        monkeypatch.setattr(ctranslate2, "get_cuda_device_count", lambda: 1)
        monkeypatch.setattr(ctranslate2, "get_supported_compute_types", lambda _: {"float16"})
        monkeypatch.setattr(gpu, "load_cublas", lambda: cublas)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: torch_cuda)
        monkeypatch.setattr("raytm.model.model.has_bfloat16", lambda device: True)
        monkeypatch.setattr(Network, "place", lambda n, _, t: place(n, torch.device("cpu"), t))
        return asked

    return pretend


@pytest.mark.parametrize(
    ("device", "cublas", "torch_cuda", "ctranslate", "warning"),
    [
        (None, True, True, ("cuda", "float16"), ""),
        (None, True, False, ("cuda", "float16"), ""),
        (None, False, True, ("cpu", "int8"), "on the GPU with PyTorch"),
        (None, False, False, ("cpu", "int8"), "on the CPU"),
        ("cpu", True, True, ("cpu", "int8"), ""),
    ],
)
def test_whichever_library_can_use_the_gpu_does(
    folder, machine, caplog, device, cublas, torch_cuda, ctranslate, warning
):
    asked = machine(cublas, torch_cuda)
    translator = raytm.Translator(folder, beam=2, device=device)
    assert tuple(asked.values()) == ctranslate
    assert warning in caplog.text
    assert ("pip install 'raytm[cuda]'" in caplog.text) == bool(warning)
    assert translator.translate("a fever", terms="off").text
    assert "fièvre" in translator.translate("a fever", terms="force").text.lower()


def test_a_search_in_half_precision_leaves_the_weights_that_are_exported(folder, machine):
    machine(cublas=False, torch_cuda=True)
    model = ModelFolder.open(folder)
    assert {each.dtype for each in model.network_on("cuda").parameters()} == {torch.bfloat16}
    assert {each.dtype for each in model.network.parameters()} == {torch.float32}


@no_gpu
def test_asking_for_a_gpu_that_is_not_there_names_the_cause(folder, command_in_process):
    done = command_in_process("translate", folder, "--device", "cuda", "-i", __file__)
    assert (done.returncode, "the device is cuda, but PyTorch" in done.stderr) == (2, True)
    with pytest.raises(InputError, match="Give cpu or cuda"):
        raytm.Translator(folder, device="mps")


def test_t5_never_runs_in_float16():
    assert half_precision("mt5", {"float16"}) == "float32"
    assert half_precision("marian", {"float16"}) == "float16"
    assert half_precision("t5", {"float16", "bfloat16"}) == "bfloat16"


@pytest.mark.parametrize(
    ("engine", "wanted"),
    [
        ("hf:a/b", True),
        ({"hf": "a/b", "device": "cpu"}, False),
        (["copy", {"command": ["cat"]}], False),
        ({"command": ["cat"], "device": "cuda"}, True),
    ],
)
def test_only_an_engine_that_uses_a_gpu_reserves_one(engine, wanted):
    assert wants_gpu(parse_engine(engine)) == wanted


@pytest.mark.parametrize("beam", [1, 4])
def test_pytorch_finds_ctranslate2s_hypotheses(trained, beam):
    model = ModelFolder.open(trained)
    ours, theirs = PyTorchDecoder(model, "cpu"), CTranslateDecoder(model, quantise=False)
    assert ours.decode(encode(model), beam, 3) == theirs.decode(encode(model), beam, 3)


@pytest.mark.parametrize("beam", [1, 3])
def test_pytorch_goes_on_from_a_prefix_with_ctranslate2s_score(folder, beam):
    model, options = ModelFolder.open(folder), {"prefixes": [[300, 301, 302], [], [303]]}
    decoders = PyTorchDecoder(model, "cpu"), CTranslateDecoder(model, quantise=False)
    ours, theirs = (each.decode(encode(model), beam, unknown=True, **options) for each in decoders)
    assert (ours, ours[0][0].ids[:3]) == (theirs, [300, 301, 302])
    assert [each.score for (each,) in ours] == pytest.approx([e.score for (e,) in theirs], rel=1e-3)


def test_a_sentence_that_never_ends_is_cut_where_ctranslate2_cuts_it(folder):
    model = ModelFolder.open(folder)
    ours = PyTorchDecoder(model, "cpu").decode(encode(model), 1)
    assert ours == CTranslateDecoder(model, quantise=False).decode(encode(model), 1)
    assert len({len(best.ids) for (best,) in ours if best.cut}) > 1


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_half_precision_gives_a_trained_models_translation(trained, dtype):
    model = ModelFolder.open(trained)
    exact, half = (
        beam_search(network, model.vocabulary.controls, encode(model)[:1], 2)[0][0]
        for network in (model.network, deepcopy(model.network).to(dtype))
    )
    assert half == exact


@a_gpu
@pytest.mark.parametrize("library", [CTranslateDecoder, PyTorchDecoder])
def test_a_gpu_translates_as_the_cpu_does(trained, library):
    if library is CTranslateDecoder and (problem := gpu.ctranslate_problem()):
        pytest.skip(problem)
    model = ModelFolder.open(trained)
    sources = encode(model)[:1]
    assert library(model, "cuda").decode(sources, 4) == CTranslateDecoder(model).decode(sources, 4)


@a_gpu
def test_a_gpu_forces_a_term_and_aligns_a_tag(folder):
    result = raytm.Translator(folder, device="cuda").translate("a <b>high</b> fever", terms="force")
    assert all(text in result.text.lower() for text in ("fièvre", "<b>", "</b>"))
