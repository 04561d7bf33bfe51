"""`raytm retrain`: train a candidate if the inputs changed, and let the gate decide on it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from raytm.cluster.cluster import Cluster
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.core.storage import relative
from raytm.corpus.files.shards import read_frame
from raytm.corpus.folder import DataManifest
from raytm.corpus.hold_out import DEFAULT_VALID
from raytm.evaluation.folder import SCORES_FILE, RunScores, read_scores
from raytm.evaluation.stage import evaluate
from raytm.glossary.glossary import Glossary
from raytm.model.folder import find_model, read_glossary
from raytm.model.versions import Verdict, Version
from raytm.pipeline.plan import Plan
from raytm.pipeline.recipe import Recipe
from raytm.pipeline.run import make_data, make_model, make_scores, open_cluster
from raytm.release.gate import check_glossary, judge
from raytm.release.lease import Lease
from raytm.release.registry import Registry
from raytm.report.page import write_report


@dataclass(frozen=True)
class RetrainResult:
    kind: Literal["unchanged", "promoted", "rejected"]
    version: Version
    """The candidate or, if nothing changed, the version that these inputs made."""
    live: Version


def retrain(
    recipe: Recipe,
    address: str | None = None,
    show_changes: Callable[[Glossary, Glossary], None] = lambda old, new: None,
) -> RetrainResult:
    if not recipe.corpora:
        raise InputError(
            "the recipe has no corpora to train on.\nScore its systems with raytm run."
        )
    plan, output = Plan(recipe), recipe.output
    plan.digests.save()
    if unchanged := _already_decided(plan, Registry(output)):
        return unchanged
    lease = Lease(output, recipe.release.lease_minutes)
    with lease.held():
        # The last holder may have done this very work.
        if unchanged := _already_decided(plan, registry := Registry(output)):
            return unchanged
        if live := registry.versions.live:
            old = read_glossary(output / live.origins.model)
            files = ", ".join(str(file.path) for file in recipe.glossary) or "the recipe's glossary"
            check_glossary(old, plan.glossary, files, recipe.release.max_removed)
            show_changes(old, plan.glossary)

        with open_cluster(plan, address) as cluster:
            candidate = _candidate(recipe, plan, registry, cluster)
            verdict = _ask_gate(plan, live, candidate, cluster) if live else None
            passed = not verdict or verdict.passed
            scores = passed and make_scores(plan.scoring_of(candidate.origins), cluster)

        # A rejected candidate was scored by the gate alone.
        gate = plan.gate_of(candidate.origins, Stage(output / candidate.origins.data), None)[0]
        report = write_report(plan.subject(scores or gate.folder / SCORES_FILE, candidate, verdict))
        lease.check()
        registry = Registry(output)
        if (now := registry.versions.live) and (not live or now.number != live.number):
            raise InputError(
                f"version {now.number} was made live while version {candidate.number} was being "
                "trained and judged.\nRun again to judge it against that one; it is kept."
            )
        registry.change(
            "promote" if passed else "reject",
            candidate.number,
            scores=relative(scores, output) if scores else None,
            report=relative(report, output),
            verdict=verdict,
            attempt=plan.attempt,
        )
    assert registry.versions.live
    candidate = registry.versions.get(candidate.number)
    return RetrainResult("promoted" if passed else "rejected", candidate, registry.versions.live)


def _already_decided(plan: Plan, registry: Registry) -> RetrainResult | None:
    """Whether the gate, or a person, has had the last word on what these inputs make."""
    registry.settle()
    versions = registry.versions
    decisions = [record for record in versions.records if record.attempt]
    same = [v for v in versions.by_number.values() if v.origins.inputs == plan.inputs]
    for version in reversed(same):
        latest = decisions and decisions[-1].version == version.number
        overruled = version.status == "rolled back" or (latest and version.status == "retired")
        judged = latest and decisions[-1].attempt == plan.attempt
        if versions.live and (version is versions.live or overruled or judged):
            return RetrainResult("unchanged", version, versions.live)
    return None


def _candidate(recipe: Recipe, plan: Plan, registry: Registry, cluster: Cluster) -> Version:
    """The version that these inputs make. It is trained only if there is none."""
    for version in reversed(registry.versions.by_number.values()):
        if version.origins.inputs == plan.inputs and not version.pruned:
            return version
    own, parent, live = plan, None, registry.versions.live
    if live and recipe.release.start == "live" and _can_go_on(plan, live):
        own = Plan(recipe.fine_tuning_from(recipe.output / live.origins.model), plan.glossary)
        parent = live.number
    make_data(own, cluster)
    make_model(own, cluster)
    made = {"inputs": plan.inputs, "design": plan.design, "parent": parent}
    return registry.add(own.origins().model_copy(update=made))


def _can_go_on(plan: Plan, live: Version) -> bool:
    """Whether the recipe still describes the live model's network and vocabulary."""
    if live.origins.design:
        return live.origins.design == plan.design
    folder, description = find_model(plan.recipe.output / live.origins.model)
    try:
        plan.recipe.model.check_fits(description.shape, folder)
    except InputError:
        return False
    return not plan.recipe.model.init


def _ask_gate(plan: Plan, live: Version, candidate: Version, cluster: Cluster) -> Verdict:
    recipe = plan.recipe
    exams: list[tuple[str, Stage, list[str] | None]] = [
        ("", Stage(recipe.output / candidate.origins.data), None)
    ]
    # Pairs held out of a damaged corpus are damaged too, and would flatter the candidate.
    new, old = exams[0][1], Stage(recipe.output / live.origins.data)
    given, now = {files.name for files in recipe.valid}, DataManifest.of(new).valid
    if held := [
        name
        for name, path in DataManifest.of(old).valid.items()
        if name not in given
        and (name in now or name == DEFAULT_VALID)
        and not _same(old, new, path)
    ]:
        exams.append((f" of version {live.number}", old, held))

    def scores(version: Version) -> list[RunScores]:
        rows = []
        for suffix, data, names in exams:
            stage, system, evaluation_sets = plan.gate_of(version.origins, data, names)
            if not stage.done:
                evaluate(stage, system, evaluation_sets, cluster)
            for row in read_scores(stage.folder / SCORES_FILE).scores:
                row["test"] += suffix
                rows.append(row)
        return rows

    return judge(scores(live), scores(candidate), live.number, recipe.release)


def _same(old: Stage, new: Stage, path: str) -> bool:
    paths = old.folder / path, new.folder / path
    if not paths[1].exists():
        return False
    first, second = (read_frame(each, ["source", "target"]) for each in paths)
    return first.equals(second)
