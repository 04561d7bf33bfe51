"""From the name of a model to the model, and to a fingerprint of it for those that only plan."""

from typing import TypeVar

from raytm.model import hub
from raytm.model.folder import GLOSSARY_FILE, Description, Model, ModelFolder, find_model
from raytm.model.origin import Origin
from raytm.model.vocabulary import VOCABULARY_FILES
from raytm.runtime.errors import InputError
from raytm.runtime.stages import Digests
from raytm.text.language import Language

Named = TypeVar("Named", bound=Origin)


def pin(origin: Named, source: str | None, target: str | None) -> Named:
    """The model as it is now, with its languages. A run or a branch may name another tomorrow."""
    own: tuple[str | None, str | None] = None, None
    exact: dict[str, object] = {}
    if origin.path:
        exact["path"], description = find_model(origin.path)
        own = description.source, description.target
    elif origin.hf:
        exact["revision"] = hub.find_commit(origin)
        own = hub.read_languages(origin.model_copy(update=exact))
    sides = {"source": (own[0], origin.source, source), "target": (own[1], origin.target, target)}
    for side, claims in sides.items():
        known = [Language.of(tag).tag for tag in claims if tag]
        if len({Language.of(tag).code for tag in known}) > 1:
            ends = [first or second or "any language" for first, second, _ in sides.values()]
            raise InputError(
                f"{origin} translates from {ends[0]} to {ends[1]}, but here its {side} would be "
                f"{known[-1]}.\nUse another model, or correct the languages."
            )
        exact[side] = known[0] if known else None
    pinned = origin.model_copy(update=exact)
    if pinned.hf:
        hub.describe(pinned)
    return pinned


def describe(origin: Origin) -> Description:
    return find_model(origin.path)[1] if origin.path else hub.describe(origin)


def fingerprint(origin: Origin, digests: Digests) -> object:
    """What decides a pinned model's translations. Where it lies does not, nor does its glossary."""
    if origin.path:
        description = describe(origin)
        files = {name: each for name, each in description.digests.items() if name != GLOSSARY_FILE}
        return files, description.tag_style, description.choose
    folder = hub.local_folder(origin)
    content = folder and sorted(digests.of(path) for path in folder.iterdir() if path.is_file())
    return content or origin.revision, origin.prefix, origin.source, origin.target


def vocabulary_fingerprint(origin: Origin, digests: Digests) -> object:
    if not origin.path:
        return fingerprint(origin, digests)
    description = describe(origin)
    files = {name: each for name, each in description.digests.items() if name in VOCABULARY_FILES}
    return files, description.tokeniser, description.source, description.target


def open_model(origin: Origin) -> Model:
    """Open a pinned model. Its network is loaded when it is first needed."""
    if origin.path:
        return ModelFolder.open(origin.path)
    from raytm.model.pretrained import Pretrained

    return Pretrained(origin)
