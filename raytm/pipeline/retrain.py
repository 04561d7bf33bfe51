"""`raytm retrain`: train a candidate if the inputs changed, and let the gate decide on it."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from typing import Literal

from raytm.cluster.cluster import Cluster
from raytm.core.digests import changed_meanwhile
from raytm.core.errors import Damaged, InputError
from raytm.core.stages import Stage, remaking
from raytm.core.storage import locate, relative
from raytm.corpus.default_valid import DEFAULT_VALID
from raytm.corpus.files.shards import read_frame
from raytm.corpus.folder import DataManifest
from raytm.evaluation.folder import Scored, read_scores, with_sentences
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.model.folder import find_model, read_glossary
from raytm.model.versions import Verdict, Version, Versions
from raytm.pipeline.plan import Plan, Scoring
from raytm.pipeline.recipe import Recipe
from raytm.pipeline.run import check_placement, make_data, make_model, make_scores, open_cluster
from raytm.release.gate import check_glossary, judge
from raytm.release.lease import Lease
from raytm.release.registry import Registry, check_model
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
    ray: ExitStack | None = None,
) -> RetrainResult:
    """If this retraining starts Ray, it stays until `ray` is closed."""
    if not recipe.corpora:
        raise InputError(
            "the recipe has no corpora to train on.\nScore its systems with raytm run."
        )
    plan, output = Plan(recipe), recipe.output
    lease = Lease(output, recipe.release.lease_minutes)
    with lease.held():
        plan.digests.save()
        registry = Registry(output)
        registry.settle()
        registry.check_live()
        if unchanged := _already_decided(plan, registry):
            return unchanged
        if live := registry.versions.live:
            old = read_glossary(output / live.provenance.model)
            files = ", ".join(str(file.path) for file in recipe.glossary) or "the recipe's glossary"
            check_glossary(old, plan.glossary, files, recipe.release.max_removed)
            show_changes(old, plan.glossary)

        with open_cluster(plan, address, ray) as cluster:
            candidate = _candidate(recipe, plan, registry, cluster)
            verdict = _ask_gate(plan, live, candidate, cluster) if live else None
            passed = not verdict or verdict.passed
            scores = make_scores(plan.scoring_of(candidate.provenance), cluster)

        report = write_report(plan.report_inputs(scores, candidate, verdict))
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
            scores=relative(scores, output),
            report=relative(report, output),
            verdict=verdict,
            attempt=plan.attempt,
        )
    assert registry.versions.live
    candidate = registry.versions.get(candidate.number)
    return RetrainResult("promoted" if passed else "rejected", candidate, registry.versions.live)


def _already_decided(plan: Plan, registry: Registry) -> RetrainResult | None:
    """Whether the gate, or a person, has had the last word on what these inputs make."""
    versions = registry.versions
    decisions = [record for record in versions.records if record.attempt]
    same = [v for v in versions.by_number.values() if v.provenance.inputs == plan.inputs]
    for version in reversed(same):
        latest = decisions and decisions[-1].version == version.number
        overruled = version.status == "rolled back" or (latest and version.status == "retired")
        judged = latest and decisions[-1].attempt == plan.attempt
        if versions.live and (version is versions.live or overruled or judged):
            return RetrainResult("unchanged", version, versions.live)
    return None


def _candidate(recipe: Recipe, plan: Plan, registry: Registry, cluster: Cluster) -> Version:
    """The version that these inputs make. It is trained only if there is no whole one."""
    for version in reversed(registry.versions.by_number.values()):
        if version.provenance.inputs == plan.inputs and not version.pruned:
            with suppress(Damaged):
                check_model(recipe.output / version.provenance.model)
                return version
    training, parent = plan, None
    if start := _starting_version(plan, registry.versions):
        training = Plan(
            recipe.fine_tuning_from(recipe.output / start.provenance.model), plan.glossary
        )
        parent = start.number
        # The version is recorded as made of the first plan's files.
        before, now = (set(each.provenance().files.items()) for each in (plan, training))
        if differing := before ^ now:
            raise changed_meanwhile(locate(min(differing)[0]))

    def train() -> None:
        check_placement(training, cluster)
        make_data(training, cluster)
        make_model(training, cluster)

    remaking(training.data_stages, train)
    made = {"inputs": plan.inputs, "design": plan.design, "parent": parent}
    return registry.add(training.provenance().model_copy(update=made))


def _starting_version(plan: Plan, versions: Versions) -> Version | None:
    """The version to fine-tune, if the candidate does not start afresh."""
    if not (live := versions.live):
        return None
    if plan.only_averages_anew(live.provenance):
        # Starting where the live model started finds its checkpoints.
        parent = versions.by_number.get(live.provenance.parent or 0)
        if not (parent and parent.pruned):
            return parent
    return live if plan.recipe.release.start == "live" and _can_fine_tune(plan, live) else None


def _can_fine_tune(plan: Plan, live: Version) -> bool:
    """Whether the recipe still describes the live model's network and vocabulary."""
    if live.provenance.design:
        return live.provenance.design == plan.design
    folder, description = find_model(plan.recipe.output / live.provenance.model)
    try:
        plan.recipe.model.check_fits(description.shape, folder)
    except InputError:
        return False
    return not plan.recipe.model.init


def _ask_gate(plan: Plan, live: Version, candidate: Version, cluster: Cluster) -> Verdict:
    recipe = plan.recipe
    judged_on: list[tuple[str, Stage, list[str] | None]] = [
        ("", Stage(recipe.output / candidate.provenance.data), None)
    ]
    # Pairs held out of a damaged corpus are damaged too, and would flatter the candidate.
    new, old = judged_on[0][1], Stage(recipe.output / live.provenance.data)
    given, now = {files.name for files in recipe.valid}, DataManifest.of(new).valid
    if held := [
        name
        for name, path in DataManifest.of(old).valid.items()
        if name not in given
        and (name in now or name == DEFAULT_VALID)
        and not _same_pairs(old, new, path)
    ]:
        judged_on.append((f" of version {live.number}", old, held))

    def scores(version: Version) -> list[Scored]:
        rows = []
        for suffix, data, names in judged_on:
            stage, system, evaluation_sets = plan.gate_of(version.provenance, data, names)
            scoring = Scoring(evaluation_sets, [(stage, system)], stage, ())
            file = read_scores(make_scores(scoring, cluster))
            for row in with_sentences(file, stage.folder, data):
                row.scores["test"] += suffix
                rows.append(row)
        return rows

    language = Language.of(recipe.languages.target)
    return judge(scores(live), scores(candidate), language, live.number, recipe.release)


def _same_pairs(old: Stage, new: Stage, path: str) -> bool:
    paths = old.folder / path, new.folder / path
    if not paths[1].exists():
        return False
    first, second = (read_frame(each, ["source", "target"]) for each in paths)
    return first.equals(second)
