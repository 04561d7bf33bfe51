"""The order in which Ray Data runs the tasks of preparation. The driver sees only receipts."""

from collections import Counter
from functools import partial

from raytm.corpus.duplicates import SHARDS_PER_BUCKET
from raytm.corpus.folder import CorpusCounts, DataManifest
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.selection import Limits
from raytm.corpus.shards import write_shards
from raytm.corpus.steps import Steps
from raytm.model.folder import GLOSSARY_FILE
from raytm.runtime.cluster import Cluster
from raytm.runtime.errors import InputError
from raytm.runtime.storage import write_bytes
from raytm.runtime.tasks import Task, run_tasks


def prepare(settings: DataSettings, stages: DataStages, glossary: bytes, cluster: Cluster) -> None:
    """Fill the data folder. A task whose receipt exists is not run again."""
    run = partial(run_tasks, cluster)
    languages = settings.source.tag, settings.target.tag
    reading = [(corpus, stages.read[corpus.name]) for corpus in settings.corpora]
    names = run("read", [Task(s, "shards", write_shards, c, *languages, s) for c, s in reading])
    steps = Steps(settings, stages, dict(zip(stages.read, names, strict=True)))
    shards = {shard: corpus for corpus in settings.corpora for shard in steps.shards[corpus.name]}
    run("clean", [Task(stages.clean[c.name], s, steps.clean, c.name, s) for s, c in shards.items()])

    buckets = 1 + len(shards) // SHARDS_PER_BUCKET
    hashing = [
        Task(stages.split, f"bucket{bucket}", steps.find_duplicates, bucket, buckets)
        for bucket in range(buckets)
    ]
    sets, *_ = run("hold out", [Task(stages.split, "sets", steps.make_sets), *hashing])
    splitting = [
        Task(stages.split, shard, steps.split, corpus.name, shard, sets, buckets)
        for shard, corpus in shards.items()
    ]
    total = sum(run("deduplicate", splitting))
    if not total:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, and relax cleaning or holdout."
        )

    learning = [
        Task(stages.vocabulary, "subwords", steps.learn_vocabulary, total),
        Task(stages.mine, "phrases", steps.mine, total),
    ]
    run("subwords", learning)
    write_bytes(stages.match.folder / GLOSSARY_FILE, glossary)
    measuring = [Task(stages.measure, shard, steps.measure, shard) for shard in shards]
    run("match", measuring + [Task(stages.match, shard, steps.match, shard) for shard in shards])

    (limits,) = run("select", [Task(stages.data, "limits", steps.find_limits)])
    select, tag = (
        {c: Limits(**each) for c, each in limits["select"].items()},
        Limits(**limits["tag"]),
    )
    tagging = [
        Task(stages.data, s, steps.tag, c, s, select[c.name], tag) for s, c in shards.items()
    ]
    copying = [
        Task(stages.data, f"{kind}/{name}", steps.tag_set, kind, name)
        for kind in sets
        for name in sets[kind]
    ]
    counts = dict(zip(shards, run("tag", tagging + copying), strict=False))
    if not any(shard["rows"] for shard in counts.values()):
        raise InputError(
            "select leaves no pair for training.\n"
            "Raise select.other, or use a glossary whose terms are in the corpora."
        )
    run("count terms", [Task(stages.data, "terms", steps.count_terms, list(shards))])

    for stage in stages.named().values():
        if stage != stages.data:
            stage.finish({})
    stages.data.finish(_manifest(steps.shards, counts, sets))


def _manifest(
    shards: dict[str, list[str]], counts: dict[str, dict[str, int]], sets: dict[str, list[str]]
) -> DataManifest:
    corpora = {}
    for corpus, names in shards.items():
        total = sum((Counter(counts[shard]) for shard in names), Counter())
        own = {key: total.pop(key, 0) for key in ("kept", "grounded", "rows", "tagged")}
        rejected = dict(sorted(total.items()))
        corpora[corpus] = CorpusCounts(read=own["kept"] + total.total(), rejected=rejected, **own)
    return DataManifest(
        corpora=corpora,
        train=[f"train/{shard}.parquet" for shard in counts],
        rejected=[f"rejected/{shard}.parquet" for shard in counts],
        valid={name: f"valid/{name}.parquet" for name in sets["valid"]},
        test={name: f"test/{name}.parquet" for name in sets["test"]},
        terms="terms.parquet",
        cache=[f"cache/{shard}.arrow" for shard in counts],
    )
