"""Moses tokenisation that changes whitespace and nothing else.

sacremoses drops or rewrites a few strings and knows few typographic quotes. So it is shown
stand-ins, and only its decisions about spaces are applied to the real text.
"""

import re
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

from raytm.languages.language import Language

if TYPE_CHECKING:
    from sacremoses import MosesDetokenizer, MosesTokenizer

_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1b]")
_CURLY_APOSTROPHE = re.compile(r"(?<=\w)’(?=\w)")
# Split off, these would come back as "10 ⁶", "H ₂ O" and "° C".
_PART_OF_WORD = re.compile(r"[⁰¹²³⁴-⁻₀-₉]|°(?=[CF]\b)")
_OPENING_TAG = re.compile(r"<[A-Za-z][^<>]*(?<!/)>")
_CLOSING_TAG = re.compile(r"</[^<>]+>")
_ENTITIES = ("&amp;", "&lt;", "&gt;", "&quot;", "&apos;", "&nbsp;")
# The detokeniser would read "@-@" as its own mark for a hyphen.
_STAND_INS = str.maketrans("‘’“”„™®@", '\'\'""",,a')


def tokenize(text: str, language: Language) -> str:
    """Separate the tokens of `text` by single spaces, without escaping anything."""
    stand_in = _CURLY_APOSTROPHE.sub("'", _CONTROL.sub("#", text))
    # DOTMULTI is the tokeniser's own mark for an ellipsis.
    stand_in = _PART_OF_WORD.sub("0", stand_in).replace("DOTMULTI", "DOTMULTX")
    characters = "".join(text.split())
    tokens, start = [], 0
    for token in _tokenizer(language.code).tokenize(stand_in, escape=False):
        tokens.append(characters[start : start + len(token)])
        start += len(token)
    return " ".join(tokens)


def detokenize(text: str, language: Language, keep: Sequence[str] = ()) -> str:
    """Join tokens into running text, in which each string of `keep` is spaced as given."""
    pieces = _pieces(text, language, [*keep, *_ENTITIES])
    stand_ins = [_stand_in(piece, language) for piece in pieces]
    joined = _detokenizer(language.code).detokenize(stand_ins, unescape=False)
    output, position = [], 0
    for piece, stand_in in zip(pieces, stand_ins, strict=True):
        if joined[position] == " ":
            output.append(" ")
            position += 1
        output.append(piece)
        position += len(stand_in)
    return "".join(output)


def _pieces(text: str, language: Language, keep: Sequence[str]) -> list[str]:
    """The tokens of `text`, with those of each kept string put together again."""
    characters = "".join(text.split())
    present = [kept for kept in keep if kept.strip() and "".join(kept.split()) in characters]
    if not present:
        return text.split()
    present.sort(key=len, reverse=True)
    forms = "|".join(f"({_tokenized_pattern(kept, language)})" for kept in present)
    return [
        re.sub(forms, lambda match: present[(match.lastindex or 1) - 1], piece[0])
        for piece in re.finditer(rf"(?:{forms}|\S)+", text)
    ]


def _tokenized_pattern(kept: str, language: Language) -> str:
    # Inner spaces are optional, since Moses splits off a full stop in some contexts only.
    pattern = r"\s+".join(
        r"\s*".join(map(re.escape, tokenize(word, language).split())) for word in kept.split()
    )
    if language.spaced and kept[0].isalnum():
        pattern = rf"(?<!\w){pattern}"
    if language.spaced and kept[-1].isalnum():
        pattern = rf"{pattern}(?!\w)"
    return pattern


def _stand_in(piece: str, language: Language) -> str:
    spaced_guillemets = language.code == "fr"
    if _OPENING_TAG.fullmatch(piece) or (piece == "«" and not spaced_guillemets):
        return "("
    if _CLOSING_TAG.fullmatch(piece) or (piece == "»" and not spaced_guillemets):
        return ")"
    return "".join(piece.split()).translate(_STAND_INS)


@cache
def _tokenizer(code: str) -> "MosesTokenizer":
    from sacremoses import MosesTokenizer

    return MosesTokenizer(code)


@cache
def _detokenizer(code: str) -> "MosesDetokenizer":
    from sacremoses import MosesDetokenizer

    # Czech gets the general rules, as its own raise TypeError in sacremoses.
    return MosesDetokenizer("" if code == "cs" else code)
