"""The order in which Ray Data runs the tasks of preparation. The driver sees only receipts."""

from collections import Counter
from functools import partial

from raytm.corpus.coverage import COVERAGE_FILE
from raytm.corpus.duplicates import SHARDS_PER_BUCKET
from raytm.corpus.folder import CorpusCounts, DataManifest, Encoding
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.selection import Limits
from raytm.corpus.shards import write_shards
from raytm.corpus.splitting import Splitting
from raytm.corpus.steps import Steps
from raytm.corpus.synthesis import synthesize
from raytm.model.vocabulary import VOCABULARY_FILES
from raytm.runtime.cluster import Cluster
from raytm.runtime.errors import InputError
from raytm.runtime.storage import copy_file, write_bytes
from raytm.runtime.tasks import Task, run_tasks

Names = dict[str, list[str]]


def prepare(settings: DataSettings, stages: DataStages, glossary: bytes, cluster: Cluster) -> None:
    """Fill the data folder. A task whose receipt exists is not run again."""
    write_bytes(stages.glossary, glossary)
    shards = _read(settings, stages, cluster)
    for key, synthesis in stages.synthetic.items():
        synthesize(settings, synthesis, shards[key], stages.glossary, cluster)
    sets, total = _split(Splitting(settings, stages, shards), cluster)
    counts = _tag(Steps(settings, stages, shards), sets, total, cluster)
    for stage in stages.named().values():
        if stage != stages.data and not stage.done:
            stage.finish({})
    manifest = _manifest({c.name: shards[c.name] for c in settings.corpora}, counts, sets)
    if settings.corpora:
        manifest.encoding = Encoding(
            source=settings.source.tag,
            target=settings.target.tag,
            tag_style=settings.tagging.style,
            moses=settings.subwords.moses,
        )
        for name in VOCABULARY_FILES:
            if (path := stages.vocabulary.folder / name).exists():
                copy_file(path, stages.data.folder / manifest.encoding.vocabulary / name)
    stages.data.finish(manifest)


def _read(settings: DataSettings, stages: DataStages, cluster: Cluster) -> Names:
    """The names of the shards of each corpus, and of each synthetic set."""
    inputs = {corpus.name: (corpus, stages.read[corpus.name]) for corpus in settings.corpora}
    reading = inputs | {key: (each.files, each.read) for key, each in stages.synthetic.items()}
    tasks = [
        Task(stage, "shards", write_shards, files, settings.source, settings.target, stage)
        for files, stage in reading.values()
    ]
    return dict(zip(reading, run_tasks(cluster, "read", tasks), strict=True))


def _split(steps: Splitting, cluster: Cluster) -> tuple[Names, int]:
    """The names of the sets, and the number of pairs that the first group keeps."""
    run, stages = partial(run_tasks, cluster), steps.stages
    shards = {s: c.name for c in steps.settings.corpora for s in steps.shards[c.name]}
    run("clean", [Task(stages.clean[c], s, steps.clean, c, s) for s, c in shards.items()])
    buckets, hashing = {}, []
    for index, group in enumerate(stages.groups if shards else ()):
        count = buckets[group.split] = 1 + len(steps.cleaned(index)) // SHARDS_PER_BUCKET
        hashing += [
            Task(group.split, f"bucket{bucket}", steps.find_duplicates, index, bucket, count)
            for bucket in range(count)
        ]
    sets, *_ = run("hold out", [Task(stages.split, "sets", steps.make_sets), *hashing])
    splits = {shard: stages.group_of(corpus).split for shard, corpus in shards.items()}
    splitting = [
        Task(at, s, steps.split, shards[s], s, sets, buckets[at]) for s, at in splits.items()
    ]
    kept = zip(splits.values(), run("deduplicate", splitting), strict=True)
    total = sum(count for stage, count in kept if stage == stages.split)
    if shards and not total:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, and relax cleaning or holdout."
        )
    return sets, total


def _tag(steps: Steps, sets: Names, total: int, cluster: Cluster) -> dict[str, dict[str, int]]:
    """Write the finished rows, and count them for each shard."""
    run, stages, data = partial(run_tasks, cluster), steps.stages, steps.stages.data
    shards = {s: c for c in steps.settings.corpora for s in steps.shards[c.name]}
    tagging = []
    if shards:
        learning = [
            Task(stages.vocabulary, "subwords", steps.make_vocabulary, total),
            Task(stages.mine, "phrases", steps.mine, total),
        ]
        run("subwords", learning)
        groups = {shard: stages.group_of(corpus.name) for shard, corpus in shards.items()}
        measuring = [Task(g.measure, s, steps.measure, g, s) for s, g in groups.items()]
        run("match", measuring + [Task(g.match, s, steps.match, g, s) for s, g in groups.items()])
        (limits,) = run("select", [Task(data, "limits", steps.find_limits)])
        select = {corpus: Limits(**each) for corpus, each in limits["select"].items()}
        tag = Limits(**limits["tag"])
        tagging = [Task(data, s, steps.tag, c, s, select[c.name], tag) for s, c in shards.items()]
    copying = [Task(data, f"{k}/{name}", steps.tag_set, k, name) for k in sets for name in sets[k]]
    counts = dict(zip(shards, run("tag", tagging + copying), strict=False))
    if shards and not any(shard["rows"] for shard in counts.values()):
        raise InputError(
            "select leaves no pair for training.\n"
            "Raise select.other, or use a glossary whose terms are in the corpora."
        )
    run("count terms", [Task(data, "terms", steps.count_terms, list(shards))])
    return counts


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
        coverage=COVERAGE_FILE,
        cache=[f"cache/{shard}.arrow" for shard in counts],
    )
