"""A document's text in a warning, where a terminal must show it and not obey it."""

import logging
import re

_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda sign: ascii(sign[0])[1:-1], text)


def printable_logger(name: str) -> logging.Logger:
    def escape(record: logging.LogRecord) -> bool:
        record.msg, record.args = printable(record.getMessage()), None
        return True

    (logger := logging.getLogger(name)).addFilter(escape)
    return logger
