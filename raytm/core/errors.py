"""The errors that users see without a traceback."""

from pathlib import Path

_RESTORE = "Restore it from a backup, or run its recipe again."


class InputError(Exception):
    """Bad input. The message names the place and the cause; a second line gives the remedy."""


class Damaged(InputError):
    """A file that raytm stored is missing or cannot be read. `remaking` may make it again."""

    def __init__(self, path: Path, cause: str | None = None, remedy: str = _RESTORE) -> None:
        """Without a cause, the file is missing."""
        super().__init__(path, cause, remedy)
        self.path, self.remedy = path, remedy
        self.problem = f"{path} is damaged: {cause}" if cause else f"{path} is missing"

    def __str__(self) -> str:
        return f"{self.problem}.\n{self.remedy}"


class Busy(InputError):
    """Another process is at work in the same output folder."""


def storage_message(error: BaseException) -> str:
    return f"{str(error).rstrip('.')}.\nCheck the path, its permissions and the free space."
