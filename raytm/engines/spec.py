"""How a recipe or a command names an engine, and the one place that lists their kinds."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Annotated, Any, cast, get_args

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError, model_validator

from raytm.core.errors import InputError
from raytm.core.extras import require_extra
from raytm.core.settings import expand_variables, listed
from raytm.core.stages import Digests
from raytm.engines import chat, command, copy, model
from raytm.engines.engine import Engine
from raytm.engines.pivot import PivotEngine
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.model import loading
from raytm.model.folder import read_glossary
from raytm.nn.devices import Device

UNKNOWN_LANGUAGE = "und"


# A new kind of engine adds its keys to these bases.
class EngineSpec(copy.CopyKeys, chat.ChatKeys, command.CommandKeys, model.ModelKeys):
    """A model, a command, a chat server or `copy`."""

    @model_validator(mode="before")
    @classmethod
    def _from_short_form(cls, value: object) -> object:
        return {copy.COPY: True} if value == copy.COPY else cls.spell_out(value)

    def _kinds(self) -> dict[str, object]:
        names = {field.alias or name: name for name, field in type(self).model_fields.items()}
        return {key: getattr(self, names[key]) for key in self.engines()}

    @property
    def engine_class(self) -> type[Engine]:
        return next(self.engines()[key] for key, value in self._kinds().items() if value)

    def __str__(self) -> str:
        return self.engine_class.name(self)


EngineChain = Annotated[list[EngineSpec], BeforeValidator(listed), Field(min_length=1)]
"""Each step translates what the one before it wrote."""
_Written = str | PathLike[str] | Mapping[str, Any] | EngineSpec
EngineSource = _Written | Sequence[_Written]


def parse_engine(
    given: EngineSource, prefix: str | None = None, device: Device | None = None
) -> list[EngineSpec]:
    if device not in (None, *get_args(Device)):
        raise InputError(f"the device is {device!r}.\nGive cpu or cuda.")
    try:
        steps: list[EngineSpec] = TypeAdapter(EngineChain).validate_python(
            [*map(_with_variables, cast(Sequence[_Written], listed(given)))]
        )
    except ValidationError as error:
        problem = error.errors()[0]
        key = "".join(f"{part}: " for part in problem["loc"] if isinstance(part, str))
        raise InputError(
            f"this is not an engine: {key}{problem['msg'].removeprefix('Value error, ')}.\n"
            "Give a folder, hf:NAME, copy, {command: [PROGRAM, ARGUMENT]}, "
            "{chat: URL, model: NAME}, or a list of those."
        ) from None
    if device:
        steps = [step.model_copy(update={"device": device}) for step in steps]
    if prefix is None:
        return steps
    if len(steps) > 1 or not steps[0].hf:
        raise InputError(
            "a prefix goes with one Hugging Face model.\n"
            "Leave it out or, in a chain, write {hf: NAME, prefix: TEXT}."
        )
    return [steps[0].model_copy(update={"prefix": prefix})]


def _with_variables(step: _Written) -> _Written:
    if not (isinstance(step, Mapping) and "chat" in step):
        return step
    named = {k: step[k] for k in ("chat", "model", "key") if isinstance(step.get(k), str)}
    return {**step, **{key: expand_variables(text, "the engine") for key, text in named.items()}}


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
            "a glossary or a memory needs the languages, which this engine does not say.\n"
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
    return [step.engine_class.fingerprint(step, digests) for step in steps]


def wants_gpu(steps: Sequence[EngineSpec]) -> bool:
    """Whether an actor that runs this engine should be given a GPU, where there is one."""
    return any(s.device == "cuda" if s.device else bool(s.path or s.hf) for s in steps)


def check_can_force(steps: Sequence[EngineSpec]) -> None:
    """A model's constrained search runs on PyTorch."""
    if steps[-1].path or steps[-1].hf:
        is_ours = loading.describe(steps[-1]).network == "raytm"
        require_extra("train", "the mode force", "torch", *["transformers"] * (not is_ours))


def is_remote(steps: Sequence[EngineSpec]) -> bool:
    """Whether it must run on one actor, so that its limit on requests holds."""
    return any(step.engine_class.abilities.remote for step in steps)


def open_engine(steps: Sequence[EngineSpec]) -> Engine:
    first, *later = (step.engine_class(step) for step in steps)
    for step, engine in zip(steps[1:], later, strict=True):
        first = PivotEngine(first, engine, Language.of(step.source or UNKNOWN_LANGUAGE))
    return first
