"""The model folder: weights, vocabulary, glossary and a description. It holds no pickle."""

import re
import shutil
import tempfile
import weakref
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from raytm.core.errors import InputError
from raytm.core.records import read_record
from raytm.core.stages import digest
from raytm.core.storage import check_bucket, copy_file, is_remote, read_json, write_json
from raytm.glossary.glossary import Glossary
from raytm.model.description import Description
from raytm.model.model import Model
from raytm.model.versions import RUN_FILE, RunRecord, Versions
from raytm.model.vocabulary import Vocabulary
from raytm.nn.shape import Shape

if TYPE_CHECKING:
    from ctranslate2.specs import TransformerSpec

    from raytm.model.weights import Weights
    from raytm.nn.network import Network

DESCRIPTION_FILE, GLOSSARY_FILE = "model.json", "glossary.json"
_RESTORE = "Copy the model folder again, or delete it and rerun its recipe."


def save_model(
    folder: Path,
    description: Description,
    network: "Network",
    vocabulary: Vocabulary,
    glossary: bytes,
) -> None:
    with tempfile.TemporaryDirectory(prefix="raytm-") as name:
        scratch = Path(name)
        network.save(scratch)
        vocabulary.save(scratch)
        (scratch / GLOSSARY_FILE).write_bytes(glossary)
        digests = {path.name: digest(path) for path in sorted(scratch.iterdir())}
        for file in digests:
            copy_file(scratch / file, folder / file)
    # Written last: a folder that has its description is whole.
    written = {"format": 3 if description.matches else 2, "digests": digests}
    write_json(folder / DESCRIPTION_FILE, description.model_dump() | written)


def split_version(path: Path) -> tuple[Path, int | None]:
    """RUN@3 is version 3 of RUN, unless a folder has that very name."""
    if (numbered := re.fullmatch(r"(.+)@(\d{1,9})", path.name)) and not path.exists():
        return path.with_name(numbered[1]), int(numbered[2])
    return path, None


def find_model(path: Path) -> tuple[Path, Description]:
    """The model folder that `path` is, or that is live in the run at `path`, or RUN@3."""
    check_bucket(path)
    path, number = split_version(path)
    # A run from before the registry has one version, which run.json names.
    if number is not None and ((versions := Versions.read(path)).records or number != 1):
        path = path / versions.get(number).provenance.model
    if (path / RUN_FILE).is_file():
        model = read_record(RunRecord, path / RUN_FILE).model
        if model is None:
            raise InputError(f"{path} has no model yet.\nRun its recipe without --until data.")
        path = path / model
    if not (path / DESCRIPTION_FILE).is_file():
        raise InputError(
            f"{path} holds neither {RUN_FILE} nor {DESCRIPTION_FILE}.\nGive the output folder of "
            "a finished run, a model folder, or hf:NAME for a Hugging Face model."
        )
    return path, read_record(Description, path / DESCRIPTION_FILE)


def _verified(folder: Path, description: Description, name: str, copy: Path | None = None) -> Path:
    if not (folder / name).is_file():
        raise InputError(f"{folder / name} is missing.\n{_RESTORE}")
    if digest((copy or folder) / name) != description.digests.get(name):
        raise InputError(f"{folder / name} has changed since it was saved.\n{_RESTORE}")
    return folder / name


def read_glossary(path: Path) -> Glossary:
    """The glossary that a model was trained with."""
    return Glossary.from_json(_verified(*find_model(path), GLOSSARY_FILE).read_text("utf-8"))


def _has_shape(weights: "Weights", shape: Shape) -> bool:
    inner = {name: each.shape for name, each in weights.items() if name.endswith("inner.weight")}
    stacks = {"encoder": shape.encoder_layers, "decoder": shape.decoder_layers}
    expected = {
        f"{stack}.{number}.feed_forward.inner.weight": (shape.feed_forward, shape.width)
        for stack, layers in stacks.items()
        for number in range(layers)
    }
    return inner == expected and shape.pre_norm == ("encoder_norm.weight" in weights)


@dataclass
class ModelFolder(Model):
    path: Path
    """On this machine: a model in a bucket is copied."""
    description: Description

    @classmethod
    def open(cls, path: Path) -> Self:
        """Open a model folder, or the model of a run's output folder."""
        path, description = find_model(path)
        model = cls(path, description)
        if is_remote(path):
            model.path = Path(tempfile.mkdtemp(prefix="raytm-"))
            weakref.finalize(model, shutil.rmtree, model.path, ignore_errors=True)
        else:
            model.home = path
        for name in description.digests:
            if is_remote(path) and (path / name).is_file():
                copy_file(path / name, model.path / name)
            _verified(path, description, name, model.path)
        return model

    @cached_property
    def identity(self) -> object:
        model = self.description
        files = {name: each for name, each in model.digests.items() if name != GLOSSARY_FILE}
        return files, model.network, model.shape

    @cached_property
    def vocabulary(self) -> Vocabulary:
        model = self.description
        return Vocabulary.load(self.path, model.source, model.target, model.moses)

    def ctranslate_spec(self) -> "TransformerSpec":
        from raytm.model.specs import pretrained_spec, raytm_spec
        from raytm.model.weights import read_safetensors

        names = (name for name in self.description.digests if name.endswith(".safetensors"))
        weights, size = (
            read_safetensors(self.path / name for name in names),
            self.vocabulary.sizes[1],
        )
        if self.description.network != "raytm":
            return pretrained_spec(weights, read_json(self.path / "config.json"), size)
        if not _has_shape(weights, self.description.shape):
            raise self._mismatch()
        return raytm_spec(weights, self.description.shape, size)

    def _mismatch(self) -> InputError:
        return InputError(
            f"{self.path / DESCRIPTION_FILE} does not describe the weights beside it.\n{_RESTORE}"
        )

    @cached_property
    def network(self) -> "Network":
        if self.description.network != "raytm":
            from raytm.model.seq2seq import Seq2Seq

            return Seq2Seq.load(str(self.path))
        from safetensors.torch import load_file

        from raytm.nn.transformer import WEIGHTS_FILE, Transformer

        network = Transformer(self.description.shape, *self.vocabulary.sizes)
        try:
            network.load_state_dict(load_file(self.path / WEIGHTS_FILE))
        except RuntimeError:
            raise self._mismatch() from None
        return network.requires_grad_(False)
