import os

import pytest

from raytm.core.digests import Digests, unchanged
from raytm.core.errors import InputError


@pytest.fixture
def hashed(tmp_path):
    path, digests = tmp_path / "corpus.tsv", Digests(tmp_path)
    path.write_text("first")
    digests.of(path)
    return digests.hashed[path]


def test_a_file_that_was_only_touched_is_unchanged(hashed):
    os.utime(hashed.path, (1, 1))
    with unchanged([hashed]):
        assert hashed.path.read_text() == "first"


def test_a_file_that_is_replaced_and_put_back_while_it_is_read_is_refused(hashed):
    with pytest.raises(InputError, match=r"corpus\.tsv changed"), unchanged([hashed]):
        for text in "other", "first":
            hashed.path.write_text(text)
        os.utime(hashed.path, (1, 1))


def test_a_plan_keeps_the_first_hash_of_a_file(tmp_path):
    path, digests = tmp_path / "corpus.tsv", Digests(tmp_path)
    path.write_text("first")
    first = digests.of(path)
    path.write_text("another")
    assert digests.of(path) == first != Digests(tmp_path).of(path)


@pytest.mark.parametrize("content", [b"", b'{"a": "', b"[]", b"\0" * 9])
def test_damaged_digests_are_computed_again(hashed, tmp_path, content):
    (tmp_path / "stages").mkdir()
    (tmp_path / "stages" / "digests.json").write_bytes(content)
    digests = Digests(tmp_path)
    assert digests.of(hashed.path) == hashed.digest
    digests.save()
    assert hashed.digest in (tmp_path / "stages" / "digests.json").read_text()
