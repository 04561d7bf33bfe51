import numpy as np

from raytm.training.batches import batch_by_tokens


def test_an_epoch_has_every_row_once_within_the_token_bound():
    lengths = np.random.default_rng(0).integers(1, 60, 1000)
    batches = batch_by_tokens(lengths, 200, (1, 0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    assert max(lengths[batch].sum() for batch in batches) <= 200
    assert not np.array_equal(batches[0], batch_by_tokens(lengths, 200, (1, 1))[0])
