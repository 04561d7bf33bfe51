"""Errors and warnings, as the command prints them."""

import logging
import re
import sys

from raytm.core.errors import Busy, InputError, storage_message
from raytm.core.storage import is_storage_error

BAD_INPUT, BUSY = 2, 5
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""What a terminal would obey: control codes, line breaks, and changes of direction."""


def printable(text: str) -> str:
    """A message may quote a user's file, which a terminal must show and not obey."""
    return _CONTROL.sub(lambda sign: sign[0] if sign[0] in "\t\n" else ascii(sign[0])[1:-1], text)


def one_line(text: str) -> str:
    """A user's text, as it fits into a line of a listing."""
    return _CONTROL.sub(" ", text)


class WarningFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"warning: {printable(record.getMessage())}"


def complain(message: str) -> None:
    print("error:", printable(message).replace("\n", "\n       "), file=sys.stderr)


def report_error(error: Exception) -> int:
    """Print an error that the user can mend, and return its exit status. Any other is raised."""
    if not (isinstance(error, InputError) or is_storage_error(error)):
        raise error
    complain(str(error) if isinstance(error, InputError) else storage_message(error))
    return BUSY if isinstance(error, Busy) else BAD_INPUT
