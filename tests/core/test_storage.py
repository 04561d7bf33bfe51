"""A file is replaced whole or not at all."""

import gzip
import io
import os
import resource
import subprocess
import sys
import threading

import pytest

from raytm.core.storage import write_bytes, writing


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "out.fr"
    path.write_bytes(b"old\n")
    return path


def test_the_old_file_stays_until_the_new_one_is_whole(old):
    with writing(old) as file:
        file.write(b"new\n")
        file.flush()
        assert old.read_bytes() == b"old\n"
    assert old.read_bytes() == b"new\n"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, BrokenPipeError, ValueError])
@pytest.mark.parametrize("keep", [False, True])
def test_a_failure_leaves_the_old_file_and_what_was_asked_for(old, failure, keep):
    partial = old.with_name("out.fr.partial")
    with pytest.raises(failure), writing(old, partial if keep else None) as file:
        file.write(b"first\n")
        raise failure
    expected = {"out.fr": b"old\n"} | ({"out.fr.partial": b"first\n"} if keep else {})
    assert {path.name: path.read_bytes() for path in old.parent.iterdir()} == expected


def test_a_failure_before_the_first_byte_keeps_an_earlier_partial_file(old):
    partial = old.with_name("out.fr.partial")
    partial.write_bytes(b"earlier\n")
    with pytest.raises(KeyboardInterrupt), writing(old, partial):
        raise KeyboardInterrupt
    assert partial.read_bytes() == b"earlier\n"


def test_running_out_of_room_names_the_file(old):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError) as caught:
            write_bytes(old, bytes(200))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(old)
    assert [path.read_bytes() for path in old.parent.iterdir()] == [b"old\n"]


def test_wrappers_may_close_the_file(old):
    with writing(old) as file, io.TextIOWrapper(gzip.open(file, "wb"), "utf-8") as text:
        text.write("é\n")
        text.close()
        file.close()
    assert gzip.decompress(old.read_bytes()).decode() == "é\n"


def test_permissions_and_links_are_kept(old):
    old.chmod(0o640)
    link = old.with_name("link")
    link.symlink_to(old)
    write_bytes(link, b"new\n")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new\n", 0o640)


def test_the_longest_name_can_be_written(tmp_path):
    path = tmp_path / ("n" * 255)
    write_bytes(path, b"new\n")
    assert path.read_bytes() == b"new\n"


def test_a_pipe_is_written_directly(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_bytes()), daemon=True)
    reader.start()
    write_bytes(pipe, b"new\n")
    reader.join(30)
    assert received == [b"new\n"]
    assert pipe.is_fifo()


def test_redirected_standard_output_is_appended_to(old):
    program = "from raytm.core.storage import *; write_bytes(Path('/dev/stdout'), b'new')"
    with old.open("ab") as log:
        subprocess.run([sys.executable, "-c", program], stdout=log, check=True)
    assert old.read_bytes() == b"old\nnew"
