import pytest

from raytm.core import digests
from raytm.core.digests import HashedFile, digest
from raytm.core.errors import InputError
from raytm.core.storage import stamp
from raytm.corpus.files import windows
from raytm.corpus.files.readers import CorpusFiles, read_pairs


@pytest.fixture
def in_parts(monkeypatch):
    """Read a corpus as a large one is read."""
    monkeypatch.setattr(windows, "LARGE_BYTES", 0)
    monkeypatch.setattr(digests, "BLOCK_BYTES", 13)

    def read(corpus):
        hashed = [HashedFile(path, stamp(path), digest(path)) for path in corpus.files()]
        parts = windows.find_parts(corpus, hashed, 7)
        return [pair for part in parts for pair in part.pairs(corpus, "en", "fr")]

    return read


@pytest.mark.parametrize("end", ["", "\r\n"])
def test_a_file_read_in_parts_gives_the_same_pairs(in_parts, tmp_path, end):
    rows = [(f"é {i}" * (i % 9), f"x\u2028{i}") for i in range(100)]
    for name in "a", "b":
        for suffix, lines in {
            "en": [source for source, _ in rows],
            "fr": [target for _, target in rows],
            "tsv": ["fr\ten", *(f"{target}\t{source}" for source, target in rows)],
        }.items():
            (tmp_path / f"{name}.{suffix}").write_bytes(
                ("\r\n".join(lines[:-1]) + end).encode("utf-8-sig")
            )
    for keys in {"path": "*.tsv"}, {"source": "*.en", "target": "*.fr"}, {"target": "a.fr"}:
        corpus = CorpusFiles(**{key: tmp_path / name for key, name in keys.items()})
        assert in_parts(corpus) == list(read_pairs(corpus, "en", "fr"))


def test_a_part_names_the_line_of_a_bad_byte(in_parts, tmp_path):
    (tmp_path / "a.fr").write_bytes(b"fine\n" * 50 + b"caf\xe9\n")
    with pytest.raises(InputError, match="line 51"):
        in_parts(CorpusFiles(target=tmp_path / "a.fr"))
    (tmp_path / "a.fr").write_text("Ċ\n" * 50, encoding="utf-16")
    assert in_parts(CorpusFiles(target=tmp_path / "a.fr")) == []
