import pytest

from raytm.cluster.cluster import Resources
from raytm.core.errors import InputError
from raytm.training.launcher import Placement, place
from raytm.training.settings import TrainingSettings


def test_workers_share_the_cores_or_take_a_gpu_each():
    assert place(TrainingSettings(workers=2), Resources([9], 0)) == Placement(2, False, 4)
    assert place(TrainingSettings(), Resources([16, 16], 4)) == Placement(4, True, 0)


@pytest.mark.parametrize(
    ("keys", "message"), [({"workers": 3}, "has 2 CPUs"), ({"gpu": True}, "no GPU")]
)
def test_more_than_there_is_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        place(TrainingSettings(**keys), Resources([2], 0))
