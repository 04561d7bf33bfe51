"""The elements of a page that are not to be translated."""

import re

from raytm.core.errors import InputError
from raytm.documents.html.tokens import Token
from raytm.documents.job import Job, is_language

_KEPT = {"script", "style", "pre", "code", "kbd", "samp", "var", "tt", "math", "textarea"}
_KEPT |= {"xmp", "listing", "plaintext"}
# Their end tag may be left out, and then the next of their kind ends them.
_SELF_ENDING = {"p", "li", "dt", "dd", "td", "th", "tr", "option"}
_MAX_DEPTH = 500


def mark_kept(tokens: list[Token], job: Job) -> None:
    """Also gives each element its size."""
    stack, starts = list[Token](), dict[int, int]()
    for number, token in enumerate(tokens):
        if token.kind == "start" and token.name in _SELF_ENDING:
            blocks = [at for at, each in enumerate(stack) if not each.is_inline]
            while blocks and stack[blocks[-1]].name in _SELF_ENDING:
                at = blocks.pop()
                if stack[at].name in (token.name, "p") or token.name in ("tr", "dt", "dd"):
                    del stack[at:]
        wish = token.attributes.get("translate", "").lower()
        token.kept = (
            wish == "no"
            or _is_quotation(token, job)
            or "notranslate" in token.attributes.get("class", "").split()
            or (wish != "yes" and bool(stack) and (stack[-1].kept or stack[-1].name in _KEPT))
            # Only the content of a text area is the user's. Its placeholder is the page's.
            or (token.name in _KEPT - {"textarea"} and token.kind == "start")
        )
        if token.kind == "start":
            stack.append(token)
            starts[token.start] = number
        elif token.kind == "end":
            depths = [at for at, each in enumerate(stack) if each.name == token.name]
            if depths:
                opening = stack[depths[-1]]
                token.kept, opening.size = opening.kept, number + 1 - starts[opening.start]
                del stack[depths[-1] :]
        if len(stack) > _MAX_DEPTH:
            raise InputError(
                f"{job.path}: its elements nest more than {_MAX_DEPTH} deep.\n"
                "Close the elements that are left open."
            )


def _is_quotation(token: Token, job: Job) -> bool:
    """Whether it says that its text is in a language that the engine does not read."""
    language = language_of(token) if token.name not in ("html", "body") else None
    return bool(language and job.knows_target and not is_language(language, job.source))


def language_of(token: Token) -> str | None:
    """None if it names none, or leaves that to a template."""
    language = token.attributes.get("lang", "")
    return language if re.fullmatch(r"[\w-]+", language) else None
