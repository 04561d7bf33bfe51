"""The error that users see without a traceback."""


class InputError(Exception):
    """Bad input. The message names the place and the cause; a second line gives the remedy."""
