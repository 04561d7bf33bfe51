"""A run's last stage: translating its test sets on Ray actors, and scoring the translations."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel

from raytm.corpus.folder import DataManifest
from raytm.corpus.shards import read_frame
from raytm.evaluation.score import Scores, count_terms, score
from raytm.evaluation.settings import EvaluationSettings
from raytm.glossary.glossary import Glossary
from raytm.runtime.cluster import Cluster
from raytm.runtime.progress import progress_bar
from raytm.runtime.stages import Stage
from raytm.runtime.storage import write_bytes, write_json
from raytm.translation.modes import Mode
from raytm.translation.pool import most_workers, translate_on_actors
from raytm.translation.results import Translation

SCORES_FILE = "scores.json"
_BATCH_LINES = 250


class RunScores(Scores):
    """The scores of one test set in one mode."""

    test: str
    terms: Mode
    unseen_total: int
    """The share of terms_total whose entries are on both sides of no training row."""
    unseen_found: int
    unseen_found_inflected: int
    flagged: int
    """The lines that the translator flagged."""


class ScoresFile(BaseModel):
    """scores.json. Beside it, TEST.MODE.txt holds each translation."""

    format: Literal[1] = 1
    on: Literal["test", "valid"]
    """A recipe without test sets is scored on its validation sets."""
    scores: list[RunScores]


def evaluate(
    stage: Stage,
    data: Stage,
    model: Path,
    glossary: Glossary,
    settings: EvaluationSettings,
    cluster: Cluster,
) -> None:
    manifest = DataManifest.of(data)
    paths = manifest.test or manifest.valid
    sets = {name: read_frame(data.folder / path) for name, path in paths.items()}
    modes = list(dict.fromkeys(settings.terms))[: None if glossary else 1]
    seen = set(read_frame(data.folder / manifest.terms)["source"])
    translations, scores = _translate(sets, modes, model, glossary, settings.beam, cluster), []
    with progress_bar("score", len(translations)) as update:
        for (name, mode), lines in translations.items():
            texts = (
                sets[name]["source"].to_list(),
                sets[name]["target"].to_list(),
                [*map(str, lines)],
            )
            languages = glossary.source, glossary.target
            unseen = count_terms(*texts, glossary, lambda entry: entry.source not in seen)
            own = {
                **score(*texts, *languages, glossary, tokenize=settings.tokenize),
                **{f"unseen_{key}": count for key, count in unseen._asdict().items()},
                "flagged": sum(bool(line.flags or line.error) for line in lines),
            }
            scores.append({"test": name, "terms": mode, **own})
            content = "".join(f"{line}\n" for line in lines)
            write_bytes(stage.folder / f"{name}.{mode}.txt", content.encode())
            update(advance=1)
    file = ScoresFile.model_validate({"on": "test" if manifest.test else "valid", "scores": scores})
    write_json(stage.folder / SCORES_FILE, file.model_dump())
    stage.finish({})


def _translate(
    sets: Mapping[str, pl.DataFrame],
    modes: Sequence[Mode],
    model: Path,
    glossary: Glossary,
    beam: int,
    cluster: Cluster,
) -> dict[tuple[str, Mode], list[Translation]]:
    sources = sorted({line for pairs in sets.values() for line in pairs["source"]})
    sources.sort(key=len, reverse=True)
    starts = range(0, len(sources), _BATCH_LINES)
    batches = [(sources[start : start + _BATCH_LINES], mode) for mode in modes for start in starts]
    # An actor takes seconds to start, which a single batch does not repay.
    workers = min(most_workers(cluster), max(1, len(batches) // 2))
    done: dict[tuple[str, Mode], Translation] = {}
    with progress_bar("translate", len(batches)) as update:
        results = translate_on_actors(cluster, workers, model, glossary, beam, batches)
        for (lines, mode), translations in zip(batches, results, strict=True):
            done.update(zip(((line, mode) for line in lines), translations, strict=True))
            update(advance=1)
    return {
        (name, mode): [done[line, mode] for line in pairs["source"]]
        for name, pairs in sets.items()
        for mode in modes
    }
