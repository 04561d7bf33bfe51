from argparse import Namespace
from pathlib import Path

import pytest
import torch

from raytm.core.errors import InputError
from raytm.model.fairseq.exporting import export_fairseq
from raytm.model.fairseq.importing import FairseqModel, import_fairseq
from raytm.model.folder import ModelFolder


@pytest.fixture(scope="module")
def exported(untrained, tmp_path_factory):
    model, folder = ModelFolder.open(untrained(joint=False)), tmp_path_factory.mktemp("exported")
    export_fairseq(model, folder)
    return model, folder


def bring_back(folder, checkpoint, into, **keys):
    files = {
        "dictionaries": [folder / "dict.en.txt", folder / "dict.fr.txt"],
        "sentencepiece": [folder / "source.spm", folder / "target.spm"],
    }
    import_fairseq(FairseqModel(checkpoint, "en", "fr", **files | keys), into)
    return ModelFolder.open(into)


def test_an_exported_model_comes_back_the_same(exported, tmp_path):
    model, folder = exported
    back = bring_back(folder, folder / "model.pt", tmp_path, tags="mask")
    torch.testing.assert_close(back.network.state_dict(), model.network.state_dict())
    text = "l'hôpital\xa0: 10⁶ <S> </s>"
    assert back.vocabulary.target.encode(text) == model.vocabulary.target.encode(text)
    assert back.vocabulary.target.decode(back.vocabulary.target.encode(text)) == text


def test_a_checkpoint_that_asks_to_run_code_is_refused(exported, tmp_path):
    class Eager:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    torch.save({"args": Namespace(), "model": Eager()}, tmp_path / "bad.pt")
    with pytest.raises(InputError, match="asks to run"):
        bring_back(exported[1], tmp_path / "bad.pt", tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.pt"]


def test_a_file_that_does_not_fit_is_named(exported, tmp_path):
    folder, into = exported[1], tmp_path / "model"
    checkpoint = folder / "model.pt"
    (tmp_path / "cut.pt").write_bytes(checkpoint.read_bytes()[:1000])
    state = torch.load(checkpoint, weights_only=False)
    state["args"].encoder_learned_pos = True
    torch.save(state, tmp_path / "learned.pt")
    for path, keys, message in [
        (tmp_path / "cut.pt", {}, r"cut\.pt is damaged"),
        (tmp_path / "learned.pt", {}, "--encoder-learned-pos"),
        (
            checkpoint,
            {"dictionaries": [folder / "dict.fr.txt"]},
            r"dict\.fr\.txt makes \d+ symbols",
        ),
        (checkpoint, {"sentencepiece": [folder / "dict.fr.txt"]}, "not a SentencePiece model"),
        (
            checkpoint,
            {"sentencepiece": [], "bpe_codes": [folder / "dict.fr.txt"]},
            "--sentencepiece",
        ),
    ]:
        with pytest.raises(InputError, match=message):
            bring_back(folder, path, into, **keys)
