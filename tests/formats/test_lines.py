import bz2
import gzip
import lzma

import pyarrow
import pytest

from raytm.core.errors import InputError
from raytm.formats.lines import read_lines

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": lzma.compress,
    "zst": lambda data: pyarrow.compress(data, "zstd", asbytes=True),
}


def lines_of(folder, content, name="text.fr", encoding=None):
    (folder / name).write_bytes(content)
    return list(read_lines(folder / name, encoding))


def test_only_a_line_feed_ends_a_line(tmp_path):
    text = "a\rb\x85c\u2028d\fe\r\n\nlast"
    assert lines_of(tmp_path, text.encode()) == ["a\rb\x85c\u2028d\fe", "", "last"]


def test_characters_and_line_ends_survive_the_edges_of_blocks(tmp_path):
    # Five bytes a line, so the edges fall at every place in one.
    assert lines_of(tmp_path, "疫\r\n".encode() * 300_000) == ["疫"] * 300_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_byte_order_mark_declares_the_encoding(tmp_path, encoding):
    content = "\ufefffièvre\r\ntoux\r\n".encode(encoding)
    assert lines_of(tmp_path, content, encoding="cp1251") == ["fièvre", "toux"]


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf"])
def test_empty_file_has_no_lines(tmp_path, content):
    assert lines_of(tmp_path, content) == []


def test_undecodable_bytes_are_reported_with_their_line_and_the_remedy(tmp_path):
    content = b"toux\n" * 100_000 + b"fi\xe8vre\n"
    with pytest.raises(InputError, match=r"(?s)line 100001: this is not UTF-8.*--encoding cp1252"):
        lines_of(tmp_path, content)
    assert lines_of(tmp_path, content, encoding="cp1252")[-1] == "fièvre"


def test_utf16_without_a_mark_is_not_taken_for_utf8(tmp_path):
    with pytest.raises(InputError, match="--encoding utf-16-le"):
        lines_of(tmp_path, "fever\tfiebre\n".encode("utf-16-le"))


@pytest.mark.parametrize("encoding", ["ansi-ish", "base64"])
def test_unknown_encoding_is_refused(tmp_path, encoding):
    with pytest.raises(InputError, match="no encoding called"):
        lines_of(tmp_path, b"toux", encoding=encoding)


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_concatenated_archives_are_read_to_the_end(tmp_path, suffix):
    content = COMPRESSORS[suffix](b"un\n") + COMPRESSORS[suffix](b"deux\n")
    assert lines_of(tmp_path, content, f"text.{suffix}") == ["un", "deux"]


@pytest.mark.parametrize("suffix", COMPRESSORS)
def test_truncated_or_false_archive_is_an_error(tmp_path, suffix):
    whole = COMPRESSORS[suffix]("\n".join(map(str, range(5000))).encode())
    for content in whole[:-30], b"this is plain text\n":
        with pytest.raises(InputError, match="cut short or damaged"):
            lines_of(tmp_path, content, f"text.{suffix}")


def test_endless_line_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 2: the line is longer than 10,000,000 characters"):
        lines_of(tmp_path, b"a\n" + b"x" * 10_000_001)


def test_folder_and_missing_file_are_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        list(read_lines(tmp_path))
    with pytest.raises(InputError, match=r"gone\.gz: no such file"):
        list(read_lines(tmp_path / "gone.gz"))
