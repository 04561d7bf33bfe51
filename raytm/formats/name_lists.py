"""A glossary of one column: a list of names that stay as they are."""

import re
from collections.abc import Iterator, Sequence

from raytm.core.errors import InputError
from raytm.formats.cells import Cells
from raytm.formats.dialects import role_of, status_of
from raytm.formats.layout import LIST_HEADING, is_plain_code, language_of_label
from raytm.formats.rows import BilingualFile, Row
from raytm.languages.language import Language
from raytm.languages.tags import distance
from raytm.languages.vocabulary import is_ordinary

_SAMPLE_ROWS, _MOST_WORDS = 1000, 6
_SAYS_TO_KEEP = re.compile(r"(?i)\bDNT\b|(?:do not|don.t|never) translate")
_COMMENT = re.compile(r"#(?:\s|$)|sep=.?$")
_SEPARATOR = re.compile(r"\S[,;=|→]\s*\S|\S(?:\s[-–—>=]+\s|:\s|\s\s+|\s[,;=|→]\s)\S")


def filled(cells: list[str]) -> list[int]:
    return [at for at, cell in enumerate(cells) if cell.strip()]


def name_rows(table: Sequence[Cells], file: BilingualFile) -> Iterator[Row]:
    """`table` has its rows that are not blank, each with one filled cell."""
    texts = ((number, "".join(cells).strip()) for number, cells in table)
    names = [(number, text) for number, text in texts if not _COMMENT.match(text)]
    is_meant = False
    while names and _is_heading(*names[0], file):
        is_meant |= _says_to_keep(names.pop(0)[1])
    if not is_meant:
        _refuse_other_lists(names[:_SAMPLE_ROWS], file)
    return (Row(number, name, "", "do-not-translate") for number, name in names)


def _says_to_keep(text: str) -> bool:
    return status_of(text) == "do-not-translate" or bool(_SAYS_TO_KEEP.search(text))


def _is_heading(number: int, text: str, file: BilingualFile) -> bool:
    if _says_to_keep(text) or LIST_HEADING.fullmatch(text) or role_of(text) == "source":
        return True
    if {role_of(text), status_of(text)} & {"forbidden", "forbidden terms", "target", "not-a-term"}:
        raise InputError(
            f"{file.path}, line {number}: a list under {text!r} is no list of names to keep.\n"
            "Give it the columns source, target and status."
        )
    tag = language_of_label(text, file)
    if tag and distance(tag, file.source) is not None:
        return len(text) > 3 or not text.istitle()
    if tag and (is_plain_code(text, tag) or distance(tag, file.target) is not None):
        raise file.lacks_pair([text])
    return number == 0


def _refuse_other_lists(names: Sequence[tuple[int, str]], file: BilingualFile) -> None:
    """Pairs with an unknown separator, or terms that await translation, must not be kept."""
    language = Language.of(file.source)

    def is_no_name(text: str) -> bool:
        words = text.split()
        return len(words) > _MOST_WORDS or bool(
            words[0].islower() and is_ordinary(words[0], language)
        )

    keep = "If these are names to keep as they are, make `do not translate` the first line."
    pairs = [(number, text) for number, text in names if _SEPARATOR.search(text)]
    if pairs and 2 * len(pairs) >= len(names):
        raise InputError(
            f"{file.path}: no row has 2 columns, though line {pairs[0][0]} looks like a pair: "
            f"{pairs[0][1][:60]!r}.\nTabs separate columns, or commas or semicolons in a file "
            f"named .csv. {keep}"
        )
    words = [(number, text) for number, text in names if is_no_name(text)]
    if 2 * len(words) > len(names):
        raise InputError(
            f"{file.path}: no row has 2 columns, and line {words[0][0]} is one of many that look "
            f"like no name: {words[0][1][:60]!r}.\nAdd a column of translations. {keep}"
        )
