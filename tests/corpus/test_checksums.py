from contextlib import suppress

import polars as pl
import pyarrow.feather
import pyarrow.parquet
import pytest

from raytm.core.errors import Damaged
from raytm.corpus.files.shards import check_frame, map_frame, read_frame, write_frame

ROWS = pl.DataFrame({"source": ["Give 5 mg.", "Stop."], "ids": [[4, 5], [6]]})


def test_other_programs_read_a_shard_as_it_is(tmp_path):
    write_frame(ROWS, parquet := tmp_path / "a.parquet")
    write_frame(ROWS, arrow := tmp_path / "a.arrow")
    tables = pyarrow.parquet.read_table(parquet), pyarrow.feather.read_table(arrow)
    for rows in pl.read_parquet(parquet), pl.read_ipc(arrow), *map(pl.DataFrame, tables):
        assert rows.equals(ROWS)


@pytest.mark.parametrize(
    ("name", "read"),
    [
        ("a.parquet", read_frame),
        ("a.parquet", lambda path: read_frame(path, ROWS.columns)),
        ("a.parquet", lambda path: check_frame(path) or ROWS),
        ("a.arrow", map_frame),
    ],
)
def test_no_changed_byte_changes_a_row_unnoticed(tmp_path, name, read):
    write_frame(ROWS, path := tmp_path / name)
    content = path.read_bytes()
    for at in range(0, len(content), 41):
        path.write_bytes(content[:at] + bytes([content[at] ^ 1]) + content[at + 1 :])
        # Only a change in the mark before the checksum passes, and it changes no row.
        with suppress(Damaged):
            assert read(path).equals(ROWS)
            assert b"\xffraytm\xff\x01" not in path.read_bytes()
