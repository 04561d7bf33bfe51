"""From the name of a model to the model, and to a fingerprint of it for those that only plan."""

from typing import TypeVar

from raytm.core.errors import InputError
from raytm.core.stages import Digests
from raytm.languages.language import Language
from raytm.languages.tags import same_language
from raytm.model import hub
from raytm.model.description import Description
from raytm.model.folder import GLOSSARY_FILE, ModelFolder, find_model
from raytm.model.model import Model
from raytm.model.spec import ModelSpec
from raytm.model.vocabulary import VOCABULARY_FILES

Spec = TypeVar("Spec", bound=ModelSpec)


def pin(spec: Spec, source: str | None, target: str | None) -> Spec:
    """The model as it is now, with its languages. A run or a branch may name another tomorrow."""
    declared: tuple[str | None, str | None] = None, None
    exact: dict[str, object] = {}
    if spec.path:
        exact["path"], description = find_model(spec.path)
        declared = description.source, description.target
    elif spec.hf:
        exact["revision"] = hub.find_commit(spec)
        declared = hub.read_languages(
            spec.model_copy(update=exact), spec.source or source, spec.target or target
        )
    sides = {
        "source": (declared[0], spec.source, source),
        "target": (declared[1], spec.target, target),
    }
    for side, claims in sides.items():
        known = [Language.of(tag).tag for tag in claims if tag]
        if not all(same_language(known[0], tag) for tag in known):
            ends = [first or second or "any language" for first, second, _ in sides.values()]
            raise InputError(
                f"{spec} translates from {ends[0]} to {ends[1]}, but here its {side} would be "
                f"{known[-1]}.\nUse another model, or correct the languages."
            )
        exact[side] = known[0] if known else None
    pinned = spec.model_copy(update=exact)
    if pinned.hf:
        pinned = pinned.model_copy(update={"prefix": hub.pinned_prefix(pinned)})
        hub.describe(pinned)
    return pinned


def describe(spec: ModelSpec) -> Description:
    return find_model(spec.path)[1] if spec.path else hub.describe(spec)


def fingerprint(spec: ModelSpec, digests: Digests) -> object:
    """What decides a pinned model's translations. Where it lies does not, nor does its glossary."""
    if spec.path:
        description = describe(spec)
        files = {name: each for name, each in description.digests.items() if name != GLOSSARY_FILE}
        return files, description.tag_style, description.choose
    folder = hub.local_folder(spec)
    content = folder and sorted(digests.of(path) for path in folder.iterdir() if path.is_file())
    return content or spec.revision, spec.prefix, spec.source, spec.target


def vocabulary_fingerprint(spec: ModelSpec, digests: Digests) -> object:
    if not spec.path:
        return fingerprint(spec, digests)
    description = describe(spec)
    files = {name: each for name, each in description.digests.items() if name in VOCABULARY_FILES}
    return files, description.tokeniser, description.source, description.target


def open_model(spec: ModelSpec) -> Model:
    """Open a pinned model. Its network is loaded when it is first needed."""
    if spec.path:
        return ModelFolder.open(spec.path)
    from raytm.model.pretrained import Pretrained

    return Pretrained(spec)
