"""The top of a report: whether the model is good enough, why training stopped, and what is next."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from raytm.evaluation.folder import RunScores
from raytm.evaluation.settings import MODEL_SYSTEM
from raytm.training.history import History

# Rules of thumb, which docs/evaluation.md states.
_GIST_BLEU, _DRAFT_BLEU, _LEAST_TERMS, _MOST_FLAGGED, _FEWEST_LINES = 20, 30, 0.95, 0.2, 200
_STILL_FALLING, _CLEAR_LEAD = 0.01, 1
_MODES = "guarantee", "force", "tag", "off"
"""The first that was scored is the nearest to how users translate."""


class Summary(NamedTuple):
    """In its texts, backticks stand round code."""

    level: Literal["passed", "doubtful", "failed"]
    answer: str
    evidence: list[str]
    training: str
    steps: list[str]


def judged_rows(rows: Sequence[RunScores]) -> list[RunScores]:
    """For each set, the scores of the run's model, or else of its first system, as it is used."""
    best = min(rows, key=lambda row: (row["system"] != MODEL_SYSTEM, _MODES.index(row["terms"])))
    return [row for row in rows if (row["system"], row["terms"]) == (best["system"], best["terms"])]


def summarize(rows: Sequence[RunScores], history: History | None, is_test: bool) -> Summary:
    judged = judged_rows(rows)
    # BLEU says little about a list of bare terms.
    worst = min(judged, key=lambda row: ("strict_match" in row, row["bleu"]))
    lines, flagged, terms, found = (
        sum(row[key] for row in judged)
        for key in ("segments", "flagged", "terms_total", "terms_found_inflected")
    )
    name = "The model" if worst["system"] == MODEL_SYSTEM else f"The system {worst['system']}"
    is_fluent, obeys = worst["bleu"] >= _DRAFT_BLEU, found >= _LEAST_TERMS * terms
    is_thin = lines < _FEWEST_LINES
    level: Literal["passed", "doubtful", "failed"] = "doubtful"
    if worst["bleu"] < _GIST_BLEU:
        level, answer = "failed", f"{name} is not good enough yet"
    elif is_thin:
        answer = f"{lines:,} lines are too few to tell whether {name.lower()} is good enough"
    elif not is_fluent:
        answer = f"{name} gives the gist, but its drafts need much editing"
    elif not obeys:
        answer = f"{name} translates well, but misses too many terms"
    elif flagged > _MOST_FLAGGED * lines:
        answer = f"{name} scores well, but too many of its lines are flagged"
    else:
        level, answer = "passed", f"{name} is good enough for drafts that a person reviews"

    steps = [*_training_steps(history, is_fluent)] if history else []
    steps += _rivals(rows, worst)
    if not obeys and worst["terms"] != "guarantee":
        steps.append("Score the mode `guarantee` too, under `evaluation.terms`. It repairs misses.")
    elif found < terms:
        steps.append("Open the first rows under Terms, and see whether their entries are right.")
    if is_thin or not is_test:
        steps.append(f"Give the recipe a `test` set of {_FEWEST_LINES} or more lines of your own.")
    if level != "failed":
        steps.append("Try a real file with `raytm document --review review.html`, and read that.")

    evidence = [
        f"Its BLEU is {worst['bleu']:.1f} on {worst['test']}"
        + ", its weakest set" * (len(judged) > 1)
        + f". As a rule of thumb, {_GIST_BLEU} gives the gist, and {_DRAFT_BLEU} a useful draft."
    ]
    if terms:
        evidence.append(
            f"In the mode `{worst['terms']}` it wrote {found:,} of {terms:,} terms "
            f"({found / terms:.1%})."
        )
    evidence.append(f"It flagged {flagged:,} of {lines:,} lines for a person to read.")
    if level == "passed":
        evidence.append("This holds only for text that is like those lines.")
    if not is_test:
        evidence.append("These lines were used to choose the model, so they flatter it.")
    return Summary(level, answer, evidence, _why_it_stopped(history) if history else "", steps)


def _is_still_falling(history: History) -> bool:
    """Whether the last quarter of the validations gained on all before it."""
    losses = [each.valid_loss for each in history.validations]
    earlier = losses[: -max(1, len(losses) // 4)]
    return bool(earlier) and losses[-1] < (1 - _STILL_FALLING) * min(earlier)


def _why_it_stopped(history: History) -> str:
    stopped = f"Training stopped at step {history.step:,}"
    if history.stopped_by == "patience":
        [best] = history.best_steps(1)
        return f"{stopped}, since the validation loss had not improved after step {best:,}."
    cause = f", when it reached `training.{history.stopped_by}`."
    said = stopped + (
        cause if history.stopped_by else ". The release that ran it did not note why."
    )
    if len(history.validations) < 2:
        return said
    trend = "was still falling" if _is_still_falling(history) else "had stopped falling"
    return f"{said} The validation loss {trend}."


def _training_steps(history: History, is_fluent: bool) -> Iterator[str]:
    was_brief = len(history.validations) < 2 and not is_fluent
    if history.stopped_by != "patience" and (was_brief or _is_still_falling(history)):
        limit = f"`training.{history.stopped_by}`" if history.stopped_by else "the limit"
        yield f"Raise {limit} and run the recipe again, since the model had more to learn."
    if not is_fluent:
        yield "Add corpora that are like your texts" + (
            "." if history.before else ", or start from a pretrained model with `model.init`."
        )


def _rivals(rows: Sequence[RunScores], own: RunScores) -> Iterator[str]:
    others = (row for row in rows if row["test"] == own["test"] and row["system"] != own["system"])
    best = max(others, key=lambda row: row["bleu"], default=own)
    if best["bleu"] > own["bleu"] + _CLEAR_LEAD:
        yield f"Consider the system {best['system']}, whose BLEU is {best['bleu']:.1f} on that set."
