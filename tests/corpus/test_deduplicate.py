import polars as pl
import pytest

from raytm.core.stages import Stage
from raytm.corpus import deduplicate
from raytm.corpus.files.shards import read_frame, write_frame


@pytest.mark.parametrize("parts_per_bucket", [1, 50])
@pytest.mark.parametrize(
    ("hashes", "repeats"),
    [
        ([[5, 2**64 - 1, 5], [], [7], [2**64 - 1, 8, 7]], {0: [3], 3: [1, 3]}),
        ([[1, 2], [3]], {}),
        ([[], []], {}),
    ],
)
def test_each_pair_after_its_first_is_a_duplicate(
    cluster, tmp_path, monkeypatch, parts_per_bucket, hashes, repeats
):
    monkeypatch.setattr(deduplicate, "PARTS_PER_BUCKET", parts_per_bucket)
    stage = Stage(tmp_path)
    for part, values in enumerate(hashes):
        frame = pl.DataFrame({"pair_hash": values}, {"pair_hash": pl.UInt64})
        write_frame(frame.with_row_index("line", 1), deduplicate.hashes_path(stage, part))
    assert replaced(stage, "duplicates", [0] * len(hashes), cluster) == repeats


def replaced(stage, kind, ranks, cluster):
    return {
        part: read_frame(deduplicate.replaced_path(stage, kind, part))["line"].to_list()
        for part in deduplicate.find_replaced(stage, kind, ranks, cluster)
    }
