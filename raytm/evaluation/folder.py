"""The scores folder: scores.json, and the translations that it was computed on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NotRequired

from pydantic import BaseModel

from raytm.core.errors import InputError
from raytm.core.records import read_note, read_record
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame
from raytm.corpus.folder import DataManifest
from raytm.evaluation.score import Scores
from raytm.evaluation.settings import MODEL_SYSTEM
from raytm.segments.results import TokenUsage
from raytm.translation.modes import Mode

SCORES_FILE, COSTS_FILE = "scores.json", "costs.json"


class RunScores(Scores):
    """The scores of one test set in one mode."""

    system: NotRequired[str]
    """A name from `systems`. The run's own model is `model`, also where this is absent."""
    test: str
    terms: Mode
    unseen_total: int
    """The share of terms_total whose entries are on both sides of no training row."""
    unseen_found: int
    unseen_found_inflected: int
    flagged: int
    """The lines that the translator flagged."""
    comet: NotRequired[float]
    """The mean of `evaluation.comet`'s scores."""
    strict_match: NotRequired[float]
    """For a set of terms: the share that equal their reference, capitals aside."""
    sentence_bleu: NotRequired[float]
    """For a set of terms: the mean of NLTK's sentence BLEU, from 0 to 1."""


class ScoresFile(BaseModel):
    """scores.json. Beside it, TEST.MODE.txt holds each translation, a system's in its folder."""

    format: Literal[1] = 1
    on: Literal["test", "valid"]
    """A recipe without test sets is scored on its validation sets."""
    scores: list[RunScores]


def read_scores(path: Path) -> ScoresFile:
    file = read_record(ScoresFile, path)
    for row in file.scores:
        row.setdefault("system", MODEL_SYSTEM)
    return file


class Cost(BaseModel):
    """What one system took in one mode, over all the sets. Unlike a score, it differs each time."""

    system: str
    terms: Mode
    sentences_per_second: float | None
    """On one actor, with its model loaded. None if a chat engine's cache answered."""
    usage: TokenUsage


def read_costs(folder: Path) -> dict[tuple[str, Mode], Cost]:
    """By system and mode. Scores that an earlier release made have none."""
    costs = read_note(list[Cost], folder / COSTS_FILE) or []
    return {(each.system, each.terms): each for each in costs}


def translation_file(system: str, test: str, mode: Mode) -> str:
    return ("" if system == MODEL_SYSTEM else f"{system}/") + f"{test}.{mode}.txt"


@dataclass(frozen=True)
class Scored:
    """One system's translation of one set, in one mode."""

    scores: RunScores
    sources: tuple[str, ...]
    references: tuple[str, ...]
    translations: tuple[str, ...]


def with_sentences(file: ScoresFile, folder: Path, data: Stage) -> list[Scored]:
    paths, scored = getattr(DataManifest.of(data), file.on), []
    for row in file.scores:
        path = folder / translation_file(row["system"], row["test"], row["terms"])
        lines = tuple(path.read_bytes().decode().split("\n")[:-1])
        pairs = read_frame(data.folder / paths[row["test"]]) if row["test"] in paths else None
        if pairs is None or len(pairs) != len(lines):
            raise InputError(
                f"{path} is not a translation of the set in {data.folder}.\n"
                "Delete its folder, and run the recipe again."
            )
        scored.append(Scored(row, tuple(pairs["source"]), tuple(pairs["target"]), lines))
    return scored
