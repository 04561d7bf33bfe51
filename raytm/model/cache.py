"""Folders that are derived from a model and are slow to make, such as its CTranslate2 export.

A folder's name is a fingerprint of what it was made from, so a stale one is never found. It gets
that name only when it is whole, and its files' hashes are checked each time that it is used.
"""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from raytm.core.stages import digest, fingerprint_of

_FORMAT = 2
"""Raise this when the same model gives another export or vocabulary."""
_CHECKSUM_FILE = "checksum"


def user_cache() -> Path:
    # Unlike Path's, this expanduser does not fail for a container's user who has no home.
    caches = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111
    return Path(os.environ.get("RAYTM_CACHE") or Path(caches, "raytm"))


@contextmanager
def cached_folder(
    kind: str, key: object, write: Callable[[Path], None], home: Path | None = None
) -> Iterator[Path]:
    """The folder that `write` fills, kept in `home` or, if that is read-only, in the user's cache.

    Where neither can be written, the folder lasts only as long as the block.
    """
    name = f"{kind}-{fingerprint_of(_FORMAT, key)}"
    places = [parent / name for parent in (home, user_cache()) if parent]
    if whole := next(filter(_is_whole, places), None):
        yield whole
        return
    with tempfile.TemporaryDirectory(prefix="raytm-") as scratch:
        made = Path(scratch)
        write(made)
        (made / _CHECKSUM_FILE).write_text(_checksum(made))
        any(_keep(made, place) for place in places)
        yield made


def _checksum(folder: Path) -> str:
    files = (path for path in folder.iterdir() if path.name != _CHECKSUM_FILE)
    return fingerprint_of({path.name: digest(path) for path in files})


def _is_whole(folder: Path) -> bool:
    try:
        return (folder / _CHECKSUM_FILE).read_bytes() == _checksum(folder).encode()
    except OSError:
        return False


def _keep(made: Path, place: Path) -> bool:
    with suppress(OSError):
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", suffix=".partial", dir=place.parent) as beside:
            copy = Path(beside, place.name)
            copy.mkdir()
            for path in made.iterdir():
                shutil.copyfile(path, copy / path.name)
            # Another process may have kept the same folder meanwhile, and be reading it.
            if not _is_whole(place):
                shutil.rmtree(place, ignore_errors=True)
                copy.rename(place)
    return _is_whole(place)
