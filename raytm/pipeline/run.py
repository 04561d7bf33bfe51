"""The whole flow, from a recipe to a scored model and its report. No stage is run twice."""

import logging
from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from raytm.cluster.cluster import Cluster
from raytm.core.errors import InputError
from raytm.core.storage import relative
from raytm.corpus.folder import DataManifest
from raytm.corpus.prepare import prepare
from raytm.evaluation.folder import SCORES_FILE, RunScores, read_scores
from raytm.evaluation.stage import evaluate, gather
from raytm.pipeline.plan import Plan, Scoring
from raytm.pipeline.recipe_file import load_recipe
from raytm.release.lease import Lease
from raytm.release.registry import Registry
from raytm.report.page import write_report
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
    report: Path | None = None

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
    output, data, trains = plan.recipe.output, plan.preparation.data, bool(plan.recipe.corpora)
    stages = {name: stage.done for name, stage in plan.stages(until).items()}
    if dry_run:
        return Run(output, stages)
    plan.digests.save()

    lease = Lease(output, plan.recipe.release.lease_minutes)
    with (
        nullcontext() if all(stages.values()) else lease.shared(),
        open_cluster(plan, address) as cluster,
    ):
        if until != "data" and trains and not plan.model.done:
            place(plan.recipe.training, cluster.resources())

        make_data(plan, cluster)
        Registry(output).point(data=relative(data.folder, output))
        if until == "data":
            return Run(output, stages, data.folder)

        model = version = None
        if trains:
            make_model(plan, cluster)
            registry = Registry(output)
            model, version = plan.model.folder, registry.add(plan.origins())
            if version.status != "live":
                registry.note("promote", version.number, attempt=plan.attempt)
            registry.settle()
        if until == "model":
            return Run(output, stages, data.folder, model)

        scores = make_scores(plan.scoring, cluster)
        report = write_report(plan.subject(scores, version))
        results = {"scores": relative(scores, output), "report": relative(report, output)}
        if not version:
            Registry(output).point(**results)
        elif [version.scores, version.report] != list(results.values()):
            registry.note("score", version.number, **results)
        return Run(output, stages, data.folder, model, scores, report)


def open_cluster(plan: Plan, address: str | None) -> Cluster:
    """Ray starts when a stage first needs it, and then checks that its nodes reach the files."""
    return Cluster(address, plan.recipe.output, [*plan.files(), *plan.recipe.model_folders()])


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


def make_scores(scoring: Scoring, cluster: Cluster) -> Path:
    for stage, system in () if scoring.whole.done else scoring.parts:
        if not stage.done:
            evaluate(stage, system, scoring.evaluation_sets, cluster)
    if not scoring.whole.done:
        gather(
            scoring.whole, [stage for stage, _ in scoring.parts], scoring.evaluation_sets, cluster
        )
    return scoring.whole.folder / SCORES_FILE
