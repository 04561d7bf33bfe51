import pytest

from raytm.core.errors import Busy, InputError
from raytm.release.lease import Lease
from raytm.release.pruning import prune
from raytm.release.registry import Registry


def test_prune_keeps_the_live_version_the_one_before_and_the_newest(run):
    Registry(run).promote(1)
    Registry(run).promote(2)
    planned = prune(run, keep=1, dry_run=True)
    assert planned == ([3], ["data/d3", "models/m3", "stages/match/s3"])
    assert (run / "models" / "m3").exists()
    assert prune(run, keep=1) == planned
    assert prune(run, keep=1) == ([], [])
    assert (run / "stages" / "translations" / "engine").exists()
    assert [Registry(run).roll_back().number for _ in range(2)] == [1, 4]
    with pytest.raises(InputError, match="no version 3 any more"):
        Registry(run).promote(3)


def test_prune_waits_for_a_run(run):
    with Lease(run, 1).held(), pytest.raises(Busy):
        prune(run, keep=0)
