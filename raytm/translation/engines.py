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

from raytm.glossary.glossary import Glossary
from raytm.model import loading
from raytm.model.folder import read_glossary
from raytm.model.origin import Origin
from raytm.runtime.errors import InputError
from raytm.runtime.settings import Location, listed
from raytm.runtime.stages import Digests

COPY = "copy"
UNKNOWN_LANGUAGE = "und"
BATCH_LINES = 250


class Step(Origin):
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
        return {COPY: True} if value == COPY else Origin.spell_out(value)

    def _kinds(self) -> dict[str, object]:
        return super()._kinds() | {"command": self.command, COPY: self.copies}

    @property
    def is_model(self) -> bool:
        return bool(self.path or self.hf)

    def __str__(self) -> str:
        # A command's arguments may hold a secret.
        return super().__str__() if self.is_model else (self.command or [COPY])[0]


Engine = Annotated[list[Step], BeforeValidator(listed), Field(min_length=1)]
"""Each step translates what the one before it wrote."""
_Written = str | PathLike[str] | Mapping[str, Any] | Step
EngineSource = _Written | Sequence[_Written]


def parse_engine(given: EngineSource, prefix: str | None = None) -> list[Step]:
    try:
        steps: list[Step] = TypeAdapter(Engine).validate_python(given)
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


def pin_engine(steps: Sequence[Step], source: str | None, target: str | None) -> list[Step]:
    """The steps as they are now, each with the languages that follow from its place."""
    pinned: list[Step] = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        pinned.append(loading.pin(step, source, _reads(following) if following else target))
        source = pinned[-1].target
    return pinned


def _reads(step: Step) -> str | None:
    return loading.describe(step).source if step.path else step.source


def languages_of(steps: Sequence[Step], needed: bool = False) -> tuple[str, str]:
    """What a pinned engine reads and writes."""
    source, target = steps[0].source, steps[-1].target
    if needed and not (source and target):
        raise InputError(
            "a glossary needs the languages, which this engine does not say.\n"
            "Give --from and --to, or in Python `source` and `target`."
        )
    return source or UNKNOWN_LANGUAGE, target or UNKNOWN_LANGUAGE


def own_glossary(steps: Sequence[Step]) -> Glossary:
    """The glossary that a model was trained with. Other engines have none."""
    if len(steps) == 1 and steps[0].path:
        return read_glossary(steps[0].path)
    return Glossary({}, *languages_of(steps))


def fingerprint(steps: Sequence[Step], digests: Digests) -> object:
    """What decides a pinned engine's translations."""
    return [
        loading.fingerprint(step, digests) if step.is_model else (step.command, step.version)
        for step in steps
    ]
