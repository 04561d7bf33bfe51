"""What the report says first, and which terms it puts first."""

import pytest

from raytm import Glossary
from raytm.evaluation.folder import Scored
from raytm.report.summary import summarize
from raytm.report.terms import tabulate
from raytm.training.history import History, Validation
from raytm.training.settings import TrainingSettings

GOOD = {"system": "model", "test": "news", "terms": "guarantee", "bleu": 40, "segments": 500}
GOOD |= {"flagged": 5, "terms_total": 100, "terms_found_inflected": 99}


def trained(*losses, **settings):
    shared = {"epoch": 1, "seconds": 1, "train_loss": 1}
    validations = [Validation(step=at, valid_loss=x, **shared) for at, x in enumerate(losses, 1)]
    history = History(step=len(losses), epoch=2, seconds=90, validations=validations)
    history.finish(TrainingSettings(**settings), batches=10)
    return history


@pytest.mark.parametrize(
    ("changes", "answer"),
    [
        ({}, "is good enough for drafts"),
        ({"bleu": 12}, "not good enough"),
        ({"bleu": 25}, "gives the gist"),
        ({"segments": 20, "flagged": 0}, "20 lines are too few"),
        ({"terms_found_inflected": 80}, "misses too many terms"),
        ({"flagged": 200}, "lines are flagged"),
    ],
)
def test_the_model_is_judged_as_users_would_run_it(changes, answer):
    others = [GOOD | {"terms": "off", "bleu": 1}, GOOD | {"system": "peer", "bleu": 2}]
    assert answer in summarize([*others, GOOD | changes], None, True).answer


def test_the_weakest_set_of_sentences_decides():
    rows = [GOOD, GOOD | {"test": "talk", "bleu": 25}, GOOD | {"bleu": 0, "strict_match": 0.5}]
    assert "25.0 on talk" in summarize(rows, None, True).evidence[0]


@pytest.mark.parametrize(
    ("history", "reason", "first_step"),
    [
        (trained(3, 2, max_steps=2), "max_steps`. The validation loss was still", "Raise"),
        (trained(3, 2, max_minutes=1), "max_minutes", "Raise `training.max_minutes`"),
        (trained(2, 2, max_epochs=2), "max_epochs`. The validation loss had stopped", "Add"),
        (trained(3, 2, 2.5), "had not improved after step 2", "Add"),
        (trained(3, 2).model_copy(update={"stopped_by": None}), "did not note why", "Raise"),
    ],
)
def test_the_next_step_follows_from_why_training_stopped(history, reason, first_step):
    summary = summarize([GOOD | {"bleu": 15}], history, True)
    assert reason in summary.training and summary.steps[0].startswith(first_step)


def test_a_term_that_only_the_mode_off_missed_is_not_first():
    texts = ("fever", "fever", "cough"), ("fièvre", "fièvre", "toux")
    scored = [
        Scored(GOOD | {"terms": "off"}, *texts, ("x", "x", "toux")),
        Scored(GOOD, *texts, ("fièvre", "fièvre", "x")),
    ]
    glossary = Glossary({"fever": "fièvre", "cough": "toux"}, "en", "fr")
    assert [row.entry.source for row in tabulate(glossary, {}, scored)] == ["cough", "fever"]
