"""The whole flow, from a recipe to a scored model and its report. No stage is run twice."""

import logging
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass, field
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from raytm.cluster.cluster import Cluster
from raytm.core.digests import check_unchanged
from raytm.core.errors import Damaged, InputError
from raytm.core.stages import Stage, remaking
from raytm.core.storage import is_remote, relative, write_bytes
from raytm.corpus.near import retrieve
from raytm.corpus.prepare import check_data, prepare
from raytm.evaluation.folder import SCORES_FILE, RunScores, read_scores
from raytm.evaluation.stage import evaluate, gather
from raytm.model.versions import Version
from raytm.pipeline.estimates import estimate_tokens
from raytm.pipeline.plan import Plan, Scoring
from raytm.pipeline.recipe import Recipe
from raytm.pipeline.recipe_file import load_recipes
from raytm.release.lease import Lease
from raytm.release.registry import Registry, check_model
from raytm.report.page import write_report
from raytm.segments.results import TokenUsage
from raytm.training.history import History
from raytm.training.launcher import launch
from raytm.training.placement import place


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
    estimates: dict[str, TokenUsage] = field(default_factory=dict, kw_only=True)
    """In a dry run, about what each stage that has a chat engine would use."""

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
) -> Run | dict[str, Run]:
    """Prepare, train and score a recipe. `overrides` has dotted keys, as `--set` does.

    With several target languages, the result is a dict of each one's run.
    """
    if until not in (None, "data", "model"):
        raise InputError(f"until is {until!r}.\nGive data or model.")
    recipes = load_recipes(Path(recipe), overrides or {})
    if len(recipes) == 1:
        return run_recipe(recipes[0], until, address, dry_run)
    with ExitStack() as ray:
        return {e.languages.target: run_recipe(e, until, address, dry_run, ray) for e in recipes}


def run_recipe(
    recipe: Recipe,
    until: str | None = None,
    address: str | None = None,
    dry_run: bool = False,
    ray: ExitStack | None = None,
) -> Run:
    """If this run starts Ray, it stays until `ray` is closed."""
    plan = Plan(recipe)
    output = plan.recipe.output
    stages = {name: stage.done for name, stage in plan.stages(until).items()}
    if dry_run:
        return Run(output, stages, estimates=dict(estimate_tokens(plan)))
    lease = Lease(output, plan.recipe.release.lease_minutes)
    # A finished run can be opened in a folder that is read-only.
    read_only = all(stages.values()) and not is_remote(output) and not os.access(output, os.W_OK)
    with nullcontext() if read_only else lease.held(), open_cluster(plan, address, ray) as cluster:
        if not read_only:
            plan.digests.save()
        if until != "data":
            check_placement(plan, cluster)
        work = partial(_run_stages, plan, until, lease, cluster)
        return Run(output, stages, *remaking(plan.data_stages, work))


def _run_stages(plan: Plan, until: str | None, lease: Lease, cluster: Cluster) -> list[Path | None]:
    """The data, the model, the scores and the report, as far as `until`."""
    output, data = plan.recipe.output, plan.preparation.data.folder
    registry = Registry(output)
    registry.settle()
    overruled = registry.versions.overruled(plan.inputs)
    make_data(plan, cluster)
    lease.check()
    if until == "data" or not overruled:
        registry.point(data=relative(data, output))
    if until == "data":
        return [data]

    model = version = None
    if plan.recipe.corpora:
        make_model(plan, cluster)
        lease.check()
        model, version = plan.model.folder, registry.add(plan.provenance())
        _make_live(plan, registry, version, overruled)
    if until == "model":
        return [data, model]

    scores = make_scores(plan.scoring, cluster)
    report = write_report(plan.report_inputs(scores, version))
    results = {"scores": relative(scores, output), "report": relative(report, output)}
    lease.check()
    if not version:
        registry.point(**results)
    elif [version.scores, version.report] != list(results.values()):
        registry.note("score", version.number, **results)
    return [data, model, scores, report]


def _make_live(plan: Plan, registry: Registry, version: Version, overruled: bool) -> None:
    live = registry.versions.live
    if live and overruled and live.number != version.number:
        registry.check_live()
        logging.getLogger(__name__).warning(
            "version %d stays live, as it was chosen with `raytm models` and the recipe has not "
            "changed since. To use this recipe's model: raytm models promote %s %d",
            *(live.number, registry.output, version.number),
        )
    elif version.status != "live":
        registry.note("promote", version.number, attempt=plan.attempt)
    registry.settle()


def open_cluster(plan: Plan, address: str | None, until: ExitStack | None) -> Cluster:
    """Ray starts when a stage first needs it, and then checks that its nodes reach the files."""
    inputs = [*plan.files(), *plan.recipe.model_folders()]
    return Cluster(address, plan.recipe.output, inputs, until)


def check_placement(plan: Plan, cluster: Cluster) -> None:
    """Refuse, before the data is prepared, a training that the cluster cannot hold."""
    if plan.recipe.corpora and not plan.model.done:
        place(plan.recipe.training, cluster.resources())


def make_data(plan: Plan, cluster: Cluster) -> None:
    if not all(stage.done for stage in plan.preparation.named().values()):
        prepare(plan.recipe.data_settings(), plan.preparation, plan.snapshot, cluster)
    corpora = check_data(plan.preparation.data).corpora.values()
    if plan.retrieval:
        retrieve(plan.retrieval, cluster)
    if plan.glossary and corpora and not any(counts.grounded for counts in corpora):
        logging.getLogger(__name__).warning(
            "no glossary entry is on both sides of any training pair. "
            "Check its languages and columns with: raytm glossary check"
        )


def make_model(plan: Plan, cluster: Cluster) -> None:
    """Train the model. A damaged one is written again, from its checkpoint if that is left."""
    if plan.model.done:
        try:
            check_model(plan.model.folder)
            History.of(plan.model.folder)
            return
        except Damaged as error:
            logging.getLogger(__name__).warning("%s. The model is made again.", error.problem)
        # Without its checkpoint it is trained anew, and may then score differently.
        for stage in plan.scoring.stages:
            stage.reopen()
        for version in Registry(plan.recipe.output).versions.by_number.values():
            if (
                version.report
                and plan.recipe.output / version.provenance.model == plan.model.folder
            ):
                (plan.recipe.output / version.report).unlink(missing_ok=True)
        plan.model.reopen()
    write_bytes(plan.preparation.glossary, plan.snapshot)
    check_unchanged(plan.preparation.model_files)
    launch(plan.job(), cluster)
    plan.model.finish({})


def make_scores(scoring: Scoring, cluster: Cluster) -> Path:
    def make(stage: Stage, work: Callable[[], None]) -> None:
        if not stage.done:
            check_unchanged(scoring.model_files)
            work()
            try:
                check_unchanged(scoring.model_files)
            except InputError:
                stage.reopen()
                raise
        read_scores(stage.folder / SCORES_FILE)

    def make_all() -> None:
        sets, parts = scoring.evaluation_sets, dict(scoring.parts)
        for stage in (stage for stage in parts if stage == scoring.whole or not scoring.whole.done):
            make(stage, partial(evaluate, stage, parts[stage], sets, cluster))
        make(scoring.whole, partial(gather, scoring.whole, list(parts), sets, cluster))

    remaking(scoring.stages, make_all)
    return scoring.whole.folder / SCORES_FILE
