from raytm.training.history import History, Validation
from raytm.training.settings import TrainingSettings


def test_early_stopping_waits_for_patience_and_for_min_epochs():
    validations = [
        Validation(step=step, epoch=step, seconds=0, train_loss=0, valid_loss=loss)
        for step, loss in enumerate([3, 1, 2, 1.5], 1)
    ]
    history = History(validations=validations)
    assert history.best_steps(2) == [2, 4]
    assert history.has_stalled(TrainingSettings(patience=2))
    assert not history.has_stalled(TrainingSettings(patience=3))
    assert not history.has_stalled(TrainingSettings(patience=2, min_epochs=5))
