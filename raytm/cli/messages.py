"""Errors and warnings, as the command prints them."""

import logging
import re
import sys

from raytm.core.errors import Busy, InputError, storage_message
from raytm.core.storage import is_storage_error

BAD_INPUT, BUSY = 2, 5
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """A message may quote a user's file, which a terminal must show and not obey."""
    return _CONTROL.sub(lambda sign: ascii(sign[0])[1:-1], text)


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
