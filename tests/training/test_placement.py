import pytest

from raytm.cluster.resources import Resources
from raytm.core.errors import InputError
from raytm.training.placement import Placement, place, place_on_the_rest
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


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ({"gpu": True, "workers": 8}, Placement(8, True, 0, 15)),
        ({"gpu": True}, Placement(1, True, 0, 15)),
        ({"workers": 3}, Placement(3, False, 1, 15)),
    ],
)
def test_an_autoscaler_is_asked_for_what_the_recipe_says(keys, expected):
    assert place(TrainingSettings(**keys), Resources([1], 0, autoscales=True)) == expected


def test_after_a_lost_node_the_workers_are_fitted_to_the_rest():
    assert place_on_the_rest(Placement(8, True, 0), Resources([8], 4)) == Placement(4, True, 0)
    assert place_on_the_rest(Placement(2, False, 4), Resources([4], 0)) == Placement(2, False, 2)
    assert place_on_the_rest(Placement(8, True, 0), Resources([8], 0)) == Placement(8, True, 0)
