"""Errors, as the command prints them."""

import sys


def complain(message: str) -> None:
    print("error:", message.replace("\n", "\n       "), file=sys.stderr)
