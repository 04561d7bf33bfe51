"""Files, on a disk or in a bucket. No reader, and no rerun after a crash, sees half of one.

A place in a bucket is a UPath, which has Path's methods and is annotated as one.
"""

import errno
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO, cast

from raytm.core.errors import InputError, storage_message

_BUCKET_LIBRARIES = {"s3": "s3fs", "gs": "gcsfs"}
_CLIENTS = ("botocore", "aiobotocore", "aiohttp", "gcsfs", "google")
_DEVICE_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def locate(place: str | PathLike[str]) -> Path:
    """A local path, or the place that an s3:// or gs:// URL names."""
    if not isinstance(place, str):
        return cast(Path, place) if is_in_bucket(place) else Path(place)
    scheme, mark, rest = place.partition("://")
    if not mark:
        return Path(place)
    bucket = rest.partition("/")[0]
    if scheme not in _BUCKET_LIBRARIES or not bucket or "@" in bucket:
        raise InputError(
            "this kind of URL is not supported.\n"
            "Write s3://BUCKET/PATH or gs://BUCKET/PATH, and keep credentials in the environment."
        )
    if not find_spec(_BUCKET_LIBRARIES[scheme]):
        raise InputError(
            f"{scheme}:// needs {_BUCKET_LIBRARIES[scheme]}, which is not installed.\n"
            f"Run: pip install 'raytm[{scheme}]'"
        )
    from upath import UPath

    # Other machines write there too, so no listing may be remembered.
    return cast(Path, UPath(place.rstrip("/"), use_listings_cache=False))


def is_in_bucket(value: object) -> bool:
    """Whether this is a UPath, asked without the tenth of a second that importing it takes."""
    return hasattr(value, "storage_options")


def is_remote(path: Path) -> bool:
    return not isinstance(path, Path)


def filesystem(path: Path) -> tuple[Any, str]:
    """The fsspec file system of a remote path, and its name there."""
    remote: Any = path
    return remote.fs, remote.path


def arrow_location(path: Path) -> tuple[Any, str]:
    """A path as Ray takes it, which is PyArrow's file system and the name there."""
    from pyarrow.fs import FSSpecHandler, LocalFileSystem, PyFileSystem

    if not is_remote(path):
        return LocalFileSystem(), str(path)
    system, name = filesystem(path)
    return PyFileSystem(FSSpecHandler(system)), name


def is_storage_error(error: BaseException) -> bool:
    return isinstance(error, OSError) or type(error).__module__.startswith(_CLIENTS)


def as_input_error(error: BaseException) -> InputError | None:
    """The message for a failure that the user can remedy, or None for any other."""
    if isinstance(error, InputError):
        return error
    return InputError(storage_message(error)) if is_storage_error(error) else None


def check_bucket(path: Path) -> None:
    """Refuse a bucket that does not answer, where each file would only seem to be missing."""
    if not is_remote(path):
        return
    system, name = filesystem(path)
    bucket = name.partition("/")[0]
    try:
        try:
            system.info(name)
        except FileNotFoundError:
            system.info(bucket)
    except Exception as error:
        cause = "there is no such bucket" if isinstance(error, FileNotFoundError) else error
        raise InputError(
            f"{path} cannot be reached: {cause}.\nCheck that the bucket {bucket} exists, and the "
            "credentials and endpoint in the environment, such as AWS_ENDPOINT_URL."
        ) from None


def stamp(path: Path) -> str:
    """Something that changes whenever the file does."""
    if is_remote(path):
        system, name = filesystem(path)
        return system.ukey(name)
    status = path.stat()
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"


@contextmanager
def writing(path: Path, keep_partial: Path | None = None) -> Iterator[BinaryIO]:
    """A file to write, which replaces `path` only if the block ends well.

    After any failure, Ctrl-C included, `path` is as it was, and what had been written, if
    anything, is at `keep_partial`. A device or a pipe cannot be replaced, and is written directly.
    """
    if is_stream(path):
        with path.open("ab") as stream:
            yield stream
        return
    target = path if is_remote(path) else Path(os.path.realpath(path))
    with _scratch_for(target) as scratch:
        if not is_remote(target) and target.exists():
            check_writable(path)
            scratch.touch(0o600)
            shutil.copymode(target, scratch)
        try:
            with _synced(scratch) as file:
                yield file
            _move(scratch, target)
        except BaseException:
            if keep_partial and scratch.exists() and scratch.stat().st_size:
                _move(scratch, keep_partial)
            raise


def check_not_input(output: Path | None, inputs: Iterable[str | Path]) -> None:
    present = filter(Path.exists, map(Path, map(str, inputs)))
    if output and output.is_file() and any(map(output.samefile, present)):
        raise InputError(f"{output} is both an input and the output.\nName another output file.")


def check_writable(path: Path) -> None:
    """A rename would replace even a file that is read-only."""
    if path.exists() and not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))


def is_stream(path: Path) -> bool:
    if is_remote(path):
        return False
    # /dev/stdout is a link to a regular file when the shell has redirected it to one.
    return str(path.parent) in _DEVICE_FOLDERS or (path.exists() and not path.is_file())


@contextmanager
def _scratch_for(path: Path) -> Iterator[Path]:
    """A free local name, on the same disk as `path`. Errors about it name `path` instead."""
    folder = Path(tempfile.gettempdir()) if is_remote(path) else path.parent
    folder.mkdir(parents=True, exist_ok=True)
    scratch = folder / f".{path.name[:40]}.{uuid.uuid4().hex}.partial"
    try:
        yield scratch
    except OSError as error:
        # A full disk names no file.
        if error.filename == str(scratch) or (not error.filename and error.errno in _NO_ROOM):
            raise type(error)(error.errno, error.strerror, str(path)) from None
        raise
    finally:
        scratch.unlink(missing_ok=True)


@contextmanager
def _synced(path: Path) -> Iterator[BinaryIO]:
    with path.open("wb", buffering=0) as raw:
        # A wrapper such as TextIOWrapper closes the file that it is given, before the fsync.
        with open(raw.fileno(), "wb", closefd=False) as file:
            yield file
        os.fsync(raw.fileno())


def _move(scratch: Path, target: Path) -> None:
    if is_remote(target):
        # An object appears whole or not at all.
        system, name = filesystem(target)
        system.put_file(str(scratch), name)
    elif scratch.parent == target.parent:
        scratch.replace(target)
    else:
        shutil.move(scratch, target)


def write_bytes(path: Path, content: bytes) -> None:
    with writing(path) as file:
        file.write(content)


def create(path: Path, content: bytes) -> bool:
    """Write a file unless it exists. Of several who try at once, exactly one is told True."""
    try:
        if is_remote(path):
            system, name = filesystem(path)
            system.pipe_file(name, content, mode="create")
        else:
            with _scratch_for(path) as scratch:
                with _synced(scratch) as file:
                    file.write(content)
                os.link(scratch, path)
    except OSError:
        # Servers word the refusal differently, and a request sent twice refuses itself.
        if not path.exists():
            raise
        return path.read_bytes() == content
    return True


def copy_file(source: Path, target: Path) -> None:
    with source.open("rb") as original, writing(target) as copy:
        shutil.copyfileobj(original, copy, 1 << 22)


def share_file(source: Path, target: Path) -> None:
    """Give a file that never changes a second name, without reading it. Either may be deleted."""
    if is_remote(source):
        system, name = filesystem(source)
        system.cp_file(name, filesystem(target)[1])
        return
    with _scratch_for(target) as scratch:
        try:
            os.link(source, scratch)
        except OSError:
            # One of the folders may be a link to another disk.
            copy_file(source, scratch)
        scratch.replace(target)


@contextmanager
def on_disk(path: Path) -> Iterator[Path]:
    """The file itself or, for a library that cannot read a bucket, a passing copy."""
    if not is_remote(path):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="raytm-") as folder:
        system, name = filesystem(path)
        system.get_file(name, str(Path(folder, path.name)))
        yield Path(folder, path.name)


def children(folder: Path) -> list[Path]:
    """What a folder holds, in order. One that is not there holds nothing."""
    try:
        return sorted(folder.iterdir())
    except (FileNotFoundError, NotADirectoryError):
        return []


def remove_tree(folder: Path) -> None:
    if is_remote(folder):
        system, name = filesystem(folder)
        if files := system.find(name):
            system.rm(files)
    else:
        shutil.rmtree(folder)


def relative(path: Path, folder: Path) -> str:
    return "/".join(path.relative_to(folder).parts)


def write_json(path: Path, value: object) -> None:
    write_bytes(path, (json.dumps(value, ensure_ascii=False, indent=2) + "\n").encode())


def read_json(path: Path) -> Any:
    """A file of another program's. `records.read_record` reads those that raytm stored."""
    return json.loads(path.read_bytes())
