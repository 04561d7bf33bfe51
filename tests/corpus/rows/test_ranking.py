import numpy as np

from raytm.core.stages import Stage
from raytm.corpus.rows.draws import limit_for
from raytm.corpus.rows.ranking import find_limits


def test_limits_found_in_parts_are_those_of_the_whole(cluster, tmp_path):
    draws = np.random.default_rng(1).integers(2**63, size=30_000, dtype=np.uint64)
    wanted = {"none": 0, "one": 1, "half": 15_000, "most": 29_999, "all": 30_000}
    sources = [lambda part=part: dict.fromkeys(wanted, part) for part in np.split(draws, [5, 5])]
    limits = find_limits(cluster, Stage(tmp_path), "test", sources, lambda sizes: wanted)
    assert {name: int((draws < limit).sum()) for name, limit in limits.items()} == wanted
    assert limits["half"] == limit_for(draws, 15_000)
