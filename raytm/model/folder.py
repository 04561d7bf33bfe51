"""The model folder: weights, vocabulary, glossary and a description. It holds no pickle."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Self, TypeVar

from pydantic import BaseModel, ValidationError

from raytm.glossary.glossary import Glossary
from raytm.model.settings import Choice, Shape, TagStyle
from raytm.model.vocabulary import SOURCE_FILE, TARGET_FILE, Vocabulary
from raytm.runtime.errors import InputError
from raytm.runtime.stages import digest
from raytm.runtime.storage import write_bytes, write_json

if TYPE_CHECKING:
    from raytm.model.transformer import Transformer

DESCRIPTION_FILE, WEIGHTS_FILE, GLOSSARY_FILE = "model.json", "weights.safetensors", "glossary.json"
RUN_FILE = "run.json"
_FILES = (WEIGHTS_FILE, SOURCE_FILE, TARGET_FILE, GLOSSARY_FILE)
_RESTORE = "Copy the model folder again, or delete it and rerun its recipe."


class Description(BaseModel):
    """model.json"""

    format: Literal[1] = 1
    source: str
    target: str
    shape: Shape
    tokeniser: Literal["sentencepiece", "moses+sentencepiece"]
    tag_style: TagStyle
    """none if training tagged no row."""
    choose: Choice
    digests: dict[str, str] = {}
    """The XXH3-128 hash of each of the folder's other files."""

    @property
    def moses(self) -> bool:
        return self.tokeniser == "moses+sentencepiece"


class RunRecord(BaseModel):
    """run.json: the latest results, as paths relative to the output folder."""

    format: Literal[1] = 1
    data: str
    model: str | None = None
    scores: str | None = None
    report: str | None = None


Record = TypeVar("Record", Description, RunRecord)


def read_record(kind: type[Record], path: Path) -> Record:
    try:
        return kind.model_validate_json(path.read_bytes())
    except ValidationError as error:
        problem = error.errors()[0]
        if problem["loc"] == ("format",):
            raise InputError(
                f"{path} has format {problem['input']}, which this raytm does not know.\n"
                "Upgrade raytm."
            ) from None
        where = "".join(f"{key}: " for key in problem["loc"])
        raise InputError(f"{path} is damaged: {where}{problem['msg']}.\n{_RESTORE}") from None


def save_model(
    folder: Path,
    description: Description,
    network: "Transformer",
    vocabulary: Vocabulary,
    glossary: bytes,
) -> None:
    from safetensors.torch import save

    vocabulary.save(folder)
    write_bytes(folder / GLOSSARY_FILE, glossary)
    write_bytes(folder / WEIGHTS_FILE, save(network.state_dict()))
    digests = {name: digest(folder / name) for name in _FILES}
    # Written last: a folder that has its description is whole.
    write_json(folder / DESCRIPTION_FILE, description.model_dump() | {"digests": digests})


@dataclass(frozen=True)
class ModelFolder:
    path: Path
    description: Description

    @classmethod
    def open(cls, path: Path) -> Self:
        """Open a model folder, or the model of a run's output folder."""
        if (path / RUN_FILE).is_file():
            model = read_record(RunRecord, path / RUN_FILE).model
            if model is None:
                raise InputError(f"{path} has no model yet.\nRun its recipe without --until data.")
            path = path / model
        if not (path / DESCRIPTION_FILE).is_file():
            raise InputError(
                f"{path} holds neither {RUN_FILE} nor {DESCRIPTION_FILE}.\n"
                "Give the output folder of a finished run, or a model folder."
            )
        description = read_record(Description, path / DESCRIPTION_FILE)
        for name in _FILES:
            if not (path / name).is_file():
                raise InputError(f"{path / name} is missing.\n{_RESTORE}")
            if digest(path / name) != description.digests.get(name):
                raise InputError(f"{path / name} has changed since it was saved.\n{_RESTORE}")
        return cls(path, description)

    @cached_property
    def vocabulary(self) -> Vocabulary:
        model = self.description
        return Vocabulary.load(self.path, model.source, model.target, model.moses)

    def glossary(self) -> Glossary:
        return Glossary.from_json((self.path / GLOSSARY_FILE).read_text(encoding="utf-8"))

    @cached_property
    def network(self) -> "Transformer":
        from safetensors.torch import load_file

        from raytm.model.transformer import Transformer

        network = Transformer(self.description.shape, *self.vocabulary.sizes)
        try:
            network.load_state_dict(load_file(self.path / WEIGHTS_FILE))
        except RuntimeError:
            raise InputError(
                f"{self.path / DESCRIPTION_FILE} does not describe the weights beside it.\n"
                + _RESTORE
            ) from None
        return network.requires_grad_(False)
