import pytest

from raytm.core.errors import Damaged
from raytm.core.stages import Stage, remaking
from raytm.core.storage import children, write_json


@pytest.fixture
def stage(tmp_path):
    stage = Stage(tmp_path / "stage")
    for shard in "a", "b":
        write_json(stage.receipt(shard), None)
    stage.finish({})
    return stage


def attempts(stage, damaged):
    """What was left of the stage at each try of work that always meets this damaged file."""
    seen = []

    def work():
        seen.append((stage.done, [path.stem for path in children(stage.folder / "receipts")]))
        raise Damaged(damaged)

    with pytest.raises(Damaged, match=f"{damaged.name} is missing"):
        remaking([stage], work)
    return seen


def test_the_shard_is_redone_then_the_stage_and_then_the_file_is_named(stage):
    seen = attempts(stage, stage.folder / "kept" / "a.parquet")
    assert seen == [(True, ["a", "b"]), (False, ["b"]), (False, [])]


def test_a_stage_that_the_work_does_not_make_is_left_alone(stage, tmp_path):
    assert attempts(stage, tmp_path / "other" / "a.parquet") == [(True, ["a", "b"])]
