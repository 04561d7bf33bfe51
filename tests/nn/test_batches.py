import numpy as np

from raytm.nn.batches import WindowedEpochs, batch_by_tokens


def test_an_epoch_has_every_row_once_within_the_token_bound():
    lengths = np.random.default_rng(0).integers(1, 60, 1000)
    batches = batch_by_tokens(lengths, 200, (1, 0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    assert max(lengths[batch].sum() for batch in batches) <= 200
    assert not np.array_equal(batches[0], batch_by_tokens(lengths, 200, (1, 1))[0])


def test_windows_give_every_row_once_in_the_promised_number_of_batches():
    lengths = np.random.default_rng(0).integers(1, 60, 1000)
    lengths[[3, 500]] = 999
    epochs = WindowedEpochs(lengths, 200, False, window_rows=300)
    batches = list(epochs.epoch((1, 0), 0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    assert len(batches) == epochs.batches
    # A batch passes the bound by less than its first row.
    assert all(len(batch) and lengths[batch[1:]].sum() < 200 for batch in batches)
    assert not np.array_equal(batches[0], next(epochs.epoch((1, 1), 0)))


def test_resuming_in_a_window_sorts_no_other_and_gives_the_same_batches(monkeypatch):
    epochs = WindowedEpochs(np.random.default_rng(0).integers(1, 60, 1000), 200, False, 300)
    whole, sorted_rows, argsort = [*map(list, epochs.epoch((1, 0), 0))], [], np.argsort
    for done in range(len(whole)):
        assert [*map(list, epochs.epoch((1, 0), done))] == whole[done:]
    monkeypatch.setattr(np, "argsort", lambda a, kind: sorted_rows.append(len(a)) or argsort(a))
    next(epochs.epoch((1, 0), len(whole) - 1))
    assert sorted_rows == [250]
