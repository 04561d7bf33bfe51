"""Failures and warnings while translating, of which the log never gets the text."""

import errno
import logging
import pkgutil
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from threading import get_ident

from raytm import formats, glossary
from raytm.core.errors import InputError
from raytm.documents import job
from raytm.serving.limits import Refusal

log = logging.getLogger(__name__)

_PAGE_WORDS = {
    r"name its encoding.*": "choose its encoding below.",
    r"--columns (\S+) on the command line, or `[^`]+` in a recipe": r"\1 under Columns",
    r"(?:Name its format with --format|Give --format with).*": "Give its name the right ending.",
    r"Give it as --memory.*": "Remove those rows.",
}


def in_page_words(message: str) -> str:
    """A reader's advice names options of the command line, which the page does not have."""
    message = " ".join(message.split())
    for pattern, words in _PAGE_WORDS.items():
        message = re.sub(pattern, words, message)
    return message


def engine_failure(error: InputError) -> Refusal:
    # The later lines quote what the engine wrote.
    cause = str(error).partition("\n")[0].removesuffix(" Its last words:")
    log.error("%s", cause)
    return Refusal(502, f"The translation failed: {cause}")


def unexpected(error: Exception) -> Refusal:
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        log.error("the disk is full")
        return Refusal(507, "The server's disk is full. Try again later.")
    # An exception's message may quote the text, so only its place is logged.
    frames = "".join(traceback.format_tb(error.__traceback__))
    log.error("the server failed with %s in:\n%s", type(error).__name__, frames)
    return Refusal(500, "The server failed. Its log says where.")


_withheld: dict[int, list[str]] = {}


def _may_be_logged(record: logging.LogRecord) -> bool:
    if (warnings := _withheld.get(get_ident())) is not None:
        warnings.append(record.getMessage())
    return warnings is None


# A logger's filter does not see the records of the loggers beneath it.
logging.getLogger(job.__name__).addFilter(_may_be_logged)
for package in formats, glossary:
    for module in pkgutil.iter_modules(package.__path__, f"{package.__name__}."):
        logging.getLogger(module.name).addFilter(_may_be_logged)


@contextmanager
def withholding_warnings() -> Iterator[list[str]]:
    """A file's warnings quote it, so those of this thread are for the client alone."""
    _withheld[get_ident()] = warnings = list[str]()
    try:
        yield warnings
    finally:
        del _withheld[get_ident()]
