"""The tokens that tell a multilingual model its languages, and which one serves a language tag."""

import re
from collections.abc import Collection

from raytm.core.errors import InputError
from raytm.languages.language import Language
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code

PATTERNS = {
    "marian": r">>\w+<<",
    "m2m_100": r"__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}",
    "mbart": r"[a-z]{2}_[A-Z]{2}",
    # MADLAD-400's. Those that start with a capital name a region or a script.
    "t5": r"<2[a-z]{2,3}(?:_\w+)?>",
}
_WITH_SCRIPT = re.compile(r"[a-z]{2,3}_[A-Z][a-z]{3}")


def tokens_among(pieces: Collection[str], network: str) -> list[str]:
    pattern = PATTERNS.get(network)
    return [*filter(re.compile(pattern).fullmatch, pieces)] if pattern else []


def _name(token: str) -> str:
    return token.removeprefix("<2").strip("_<>")


def find_token(tag: str, tokens: Collection[str], model: object) -> str:
    """The model's token for a language: __fr__, fra_Latn, fr_XX, >>fra<< or <2fr>."""
    spelling = Language.of(tag).tag.replace("-", "_")
    names = {token: _name(token) for token in tokens}
    ranks = {
        token: (name != spelling, far, len(name), name)
        for token, name in names.items()
        if (far := distance(parse_code(name), tag)) is not None and far < OTHER_SCRIPT
    }
    if not ranks:
        raise InputError(
            f"{model} has no code for the language {tag}.\n"
            f"Use another model. This one knows {', '.join(sorted(names.values()))}."
        )
    best, *others = sorted(ranks, key=ranks.__getitem__)
    # Beside cmn_Hans, OPUS-MT's cmn has only the few pairs whose script was not recognised.
    exact = (each for each in others if _without_script(each) == best)
    return next(exact, best)


def is_one_of_several(token: str, tokens: Collection[str]) -> bool:
    """Whether it names a script, although the model also has a token that names none."""
    return _without_script(token) in tokens


def _without_script(token: str) -> str | None:
    name = _name(token)
    return token.replace(name, name[:-5]) if _WITH_SCRIPT.fullmatch(name) else None
