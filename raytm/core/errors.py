"""The errors that users see without a traceback."""


class InputError(Exception):
    """Bad input. The message names the place and the cause; a second line gives the remedy."""


class Busy(InputError):
    """Another process is at work in the same output folder."""


def storage_message(error: BaseException) -> str:
    return f"{str(error).rstrip('.')}.\nCheck the path, its permissions and the free space."
