"""The whole flow, from a recipe to a scored model. A stage that is done is not run again."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from raytm.corpus.folder import DataManifest
from raytm.corpus.preparation import prepare
from raytm.evaluation.stage import SCORES_FILE, RunScores, evaluate, gather, read_scores
from raytm.model.folder import RUN_FILE, RunRecord
from raytm.plan import Plan
from raytm.recipe_file import load_recipe
from raytm.runtime.cluster import Cluster
from raytm.runtime.errors import InputError
from raytm.runtime.records import read_record
from raytm.runtime.storage import write_json
from raytm.training.launcher import launch, place


@dataclass(frozen=True)
class Run:
    """What a run made. A part that it did not reach is None, or empty."""

    output: Path
    stages: dict[str, bool]
    """The stages up to `until`, and whether each was already done."""
    data: Path | None = None
    model: Path | None = None
    scores_file: Path | None = None

    @property
    def scores(self) -> list[RunScores]:
        """A dict for each system, test set and way of using the glossary."""
        return read_scores(self.scores_file).scores if self.scores_file else []


def run(
    recipe: str | PathLike[str],
    *,
    until: Literal["data", "model"] | None = None,
    overrides: Mapping[str, Any] | None = None,
    address: str | None = None,
    dry_run: bool = False,
) -> Run:
    """Prepare, train and score a recipe. `overrides` has dotted keys, as `--set` does."""
    if until not in (None, "data", "model"):
        raise InputError(f"until is {until!r}.\nGive data or model.")
    plan = Plan(load_recipe(Path(recipe), overrides or {}))
    settings, output, data = plan.recipe, plan.recipe.output, plan.preparation.data
    stages = {name: stage.done for name, stage in plan.stages(until).items()}
    if dry_run:
        return Run(output, stages)
    plan.digests.save()

    trains = bool(settings.corpora)
    model, scores = plan.model.folder if trains else None, plan.scores.folder / SCORES_FILE
    with Cluster(address, output / "ray.log") as cluster:
        if until != "data" and trains and not plan.model.done:
            place(settings.training, cluster.resources())

        make_data(plan, cluster)
        _record(output, data=data.folder)
        if until == "data":
            return Run(output, stages, data.folder)

        if trains:
            make_model(plan, cluster)
            _record(output, model=model, scores=scores if plan.scores.done else None)
        if until == "model":
            return Run(output, stages, data.folder, model)

        make_scores(plan, cluster)
        _record(output, scores=scores)
        return Run(output, stages, data.folder, model, scores)


def make_data(plan: Plan, cluster: Cluster) -> None:
    if not all(stage.done for stage in plan.preparation.named().values()):
        prepare(plan.recipe.data_settings(), plan.preparation, plan.snapshot, cluster)
    corpora = DataManifest.of(plan.preparation.data).corpora.values()
    if plan.glossary and corpora and not any(counts.grounded for counts in corpora):
        logging.getLogger(__name__).warning(
            "no glossary entry is on both sides of any training pair. "
            "Check its languages and columns with: raytm glossary check"
        )


def make_model(plan: Plan, cluster: Cluster) -> None:
    if not plan.model.done:
        launch(plan.job(), cluster)
        plan.model.finish({})


def make_scores(plan: Plan, cluster: Cluster) -> None:
    for name, stage in () if plan.scores.done else plan.scoring.items():
        if not stage.done:
            evaluate(stage, plan.system(name), plan.exam, cluster)
    if not plan.scores.done:
        gather(plan.scores, list(plan.scoring.values()))


def _record(output: Path, **latest: Path | None) -> None:
    """Update run.json. A model stays live until the next one is whole."""
    path = output / RUN_FILE
    old = read_record(RunRecord, path).model_dump() if path.exists() else {}
    paths = {key: value and value.relative_to(output).as_posix() for key, value in latest.items()}
    new = RunRecord.model_validate(old | paths).model_dump()
    if new != old:
        write_json(path, new)
