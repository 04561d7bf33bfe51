"""What makes two texts the same to a memory."""

import re
import unicodedata
from itertools import pairwise

from raytm.memory.retagging import bare
from raytm.segments.markup import read_markup
from raytm.segments.selections import may_select

# Reading markup is slow, and only a line with one of these signs can have any that hides text.
_MAY_HAVE_CODES = re.compile(r"[<*_~\\\xad\u2190-\u2bff\U0001f000-\U0001faff]|&\S|\]\(|[{%]%")

# Finding sentences is slow, so a paragraph is indexed by its pieces between possible ends.
_POSSIBLE_END = re.compile(
    r"""[.!?…؟।。！？](?:(?<=[。！？])[」』）”]*+ ?(?=.)|["'’”)\]]*+(?: »)? )"""
)


def text_key(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split()))


def line_key(markup: str) -> str:
    """That of the line's plain text. An ICU message has no one plain text, and stays whole."""
    has_codes = _MAY_HAVE_CODES.search(markup) and not may_select(markup)
    return text_key(read_markup(markup).text if has_codes else markup)


def tagged_key(markup: str) -> str:
    """That of a line with a document's neutral tags. It starts with a space, as no other does."""
    return " " + text_key(bare(markup))


def possible_sentences(key: str) -> list[str]:
    cuts = [0, *(end.end() for end in _POSSIBLE_END.finditer(key)), len(key)]
    return [key[start:end].rstrip() for start, end in pairwise(cuts)]
