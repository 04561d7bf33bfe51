"""An engine turns sentences into sentences: a model, a command, `copy`, or a chain of them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any

from pydantic import (
    BeforeValidator,
    Field,
    PositiveFloat,
    PositiveInt,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from raytm.core.errors import InputError
from raytm.core.settings import Location, listed
from raytm.core.stages import Digests
from raytm.glossary.glossary import Glossary
from raytm.model import loading
from raytm.model.folder import read_glossary
from raytm.model.spec import ModelSpec

COPY = "copy"
UNKNOWN_LANGUAGE = "und"
BATCH_LINES = 250


class EngineSpec(ModelSpec):
    """A model, a command or `copy`."""

    command: list[str] | None = None
    """A program and its arguments. It reads lines, and writes one for each."""
    version: str | None = None
    """Change it when the command would translate differently, so that nothing old is reused."""
    folder: Location | None = None
    """Where the command runs. By default, beside the recipe."""
    timeout: PositiveFloat = Field(600, le=1e6)
    """The most seconds that the command may take over a batch."""
    batch_lines: PositiveInt = BATCH_LINES
    """The lines of a batch, after which the work is saved. A command starts anew for each."""
    copies: bool = Field(False, alias=COPY)

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        if isinstance(value, Mapping) and isinstance(value.get("command"), str):
            raise ValueError("a command is a list of arguments, as in [python, translate.py]")
        return {COPY: True} if value == COPY else ModelSpec.spell_out(value)

    def _kinds(self) -> dict[str, object]:
        return super()._kinds() | {"command": self.command, COPY: self.copies}

    @property
    def is_model(self) -> bool:
        return bool(self.path or self.hf)

    def __str__(self) -> str:
        # A command's arguments may hold a secret.
        return super().__str__() if self.is_model else (self.command or [COPY])[0]


EngineChain = Annotated[list[EngineSpec], BeforeValidator(listed), Field(min_length=1)]
"""Each step translates what the one before it wrote."""
_Written = str | PathLike[str] | Mapping[str, Any] | EngineSpec
EngineSource = _Written | Sequence[_Written]


def parse_engine(given: EngineSource, prefix: str | None = None) -> list[EngineSpec]:
    try:
        steps: list[EngineSpec] = TypeAdapter(EngineChain).validate_python(given)
    except ValidationError as error:
        problem = error.errors()[0]
        key = "".join(f"{part}: " for part in problem["loc"] if isinstance(part, str))
        raise InputError(
            f"this is not an engine: {key}{problem['msg'].removeprefix('Value error, ')}.\n"
            "Give a folder, hf:NAME, copy, {command: [PROGRAM, ARGUMENT]}, or a list of those."
        ) from None
    if prefix is None:
        return steps
    if len(steps) > 1 or not steps[0].hf:
        raise InputError(
            "a prefix goes with one Hugging Face model.\n"
            "Leave it out or, in a chain, write {hf: NAME, prefix: TEXT}."
        )
    return [steps[0].model_copy(update={"prefix": prefix})]


def pin_engine(
    steps: Sequence[EngineSpec], source: str | None, target: str | None
) -> list[EngineSpec]:
    """The steps as they are now, each with the languages that follow from its place."""
    pinned: list[EngineSpec] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        pinned.append(loading.pin(step, source, _reads(following) if following else target))
        source = pinned[-1].target
    return pinned


def _reads(step: EngineSpec) -> str | None:
    return loading.describe(step).source if step.path else step.source


def languages_of(steps: Sequence[EngineSpec], needed: bool = False) -> tuple[str, str]:
    """What a pinned engine reads and writes."""
    source, target = steps[0].source, steps[-1].target
    if needed and not (source and target):
        raise InputError(
            "a glossary needs the languages, which this engine does not say.\n"
            "Give --from and --to, or in Python `source` and `target`."
        )
    return source or UNKNOWN_LANGUAGE, target or UNKNOWN_LANGUAGE


def trained_glossary(steps: Sequence[EngineSpec]) -> Glossary:
    """The glossary that a model was trained with. Other engines have none."""
    if len(steps) == 1 and steps[0].path:
        return read_glossary(steps[0].path)
    return Glossary({}, *languages_of(steps))


def fingerprint(steps: Sequence[EngineSpec], digests: Digests) -> object:
    """What decides a pinned engine's translations."""
    return [
        loading.fingerprint(step, digests) if step.is_model else (step.command, step.version)
        for step in steps
    ]
