"""The order in which Ray Data runs the tasks of preparation. The driver sees only receipts."""

from collections import Counter
from functools import partial

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import Task, run_tasks
from raytm.core.errors import InputError
from raytm.core.storage import copy_file, write_bytes
from raytm.corpus import duplicates, ranking, selection
from raytm.corpus.coverage import COVERAGE_FILE
from raytm.corpus.folder import CorpusCounts, DataManifest, Encoding
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.reading import read_corpora
from raytm.corpus.selection import Limits
from raytm.corpus.shards import in_parts
from raytm.corpus.splitting import Splitting
from raytm.corpus.steps import Steps
from raytm.corpus.synthesis import synthesize
from raytm.corpus.terms import plan_matching
from raytm.model.vocabulary import VOCABULARY_FILES

Names = dict[str, list[str]]


def prepare(settings: DataSettings, stages: DataStages, glossary: bytes, cluster: Cluster) -> None:
    """Fill the data folder. A task whose receipt exists is not run again."""
    write_bytes(stages.glossary, glossary)
    inputs = {corpus.name: (corpus, stages.read[corpus.name]) for corpus in settings.corpora}
    reading = inputs | {key: (each.files, each.read) for key, each in stages.synthetic.items()}
    shards = read_corpora(reading, settings.source, settings.target, cluster)
    for key, synthesis in stages.synthetic.items():
        synthesize(settings, synthesis, shards[key], stages.glossary, cluster)
    sets, total = _split(Splitting(settings, stages, shards), cluster)
    steps = Steps(settings, stages, shards)
    if settings.corpora:
        _annotate(steps, total, cluster)
    counts = _tag(steps, sets, cluster)
    for stage in stages.named().values():
        if stage != stages.data and not stage.done:
            stage.finish({})
    stages.data.finish(_manifest(steps, counts, sets))


def _split(steps: Splitting, cluster: Cluster) -> tuple[Names, int]:
    """The names of the sets, and the number of pairs that the first group keeps."""
    run, stages = partial(run_tasks, cluster), steps.stages
    shards = {s: c.name for c in steps.settings.corpora for s in steps.shards[c.name]}
    run("clean", [Task(stages.clean[c], s, steps.clean, c, s) for s, c in shards.items()])
    dealing, hashing, splitting = [], [], []
    for index, group in enumerate(stages.groups if shards else ()):
        stage, parts = group.split, steps.parts(index)
        buckets = 1 + sum(len(own) for _, own in parts) // duplicates.SHARDS_PER_BUCKET
        for at, (corpus, own) in enumerate(parts):
            if not stage.done:
                dealing.append(
                    Task(stage, f"deal {at}", steps.deal, stage, at, corpus, own, buckets)
                )
            if stages.group_of(corpus) == group:
                splitting += [(stage, corpus, shard, at, buckets) for shard in own]
        for bucket in range(0 if stage.done else buckets):
            work = duplicates.find_duplicates
            hashing.append(Task(stage, f"bucket {bucket}", work, stage, len(parts), bucket))
    counts = run("hash", dealing)[: len(steps.parts(0))]
    sets, *_ = run("hold out", [Task(stages.split, "sets", steps.make_sets, counts), *hashing])
    kept = run(
        "deduplicate", [Task(each[0], each[2], steps.split, *each, sets) for each in splitting]
    )
    total = sum(n for (stage, *_), n in zip(splitting, kept, strict=True) if stage == stages.split)
    if shards and not total:
        raise InputError(
            "no pair is left for training after cleaning and holding out.\n"
            f"See the reasons in {stages.split.folder / 'rejected'}, and relax cleaning or holdout."
        )
    return sets, total


def _annotate(steps: Steps, total: int, cluster: Cluster) -> None:
    """Learn the subwords and phrases, and find each pair's length, phrases and terms."""
    run, stages = partial(run_tasks, cluster), steps.stages
    parts = list(in_parts(stages.groups[0].corpora, steps.shards))
    if not (stages.vocabulary.done and stages.mine.done):
        sampling = enumerate(parts)
        run(
            "sample",
            [
                Task(stages.split, f"sample {i}", steps.sample, i, own, total)
                for i, (_, own) in sampling
            ],
        )
    corpora = [corpus for corpus, _ in parts]
    learning = [
        Task(stages.vocabulary, "subwords", steps.make_vocabulary, corpora, total),
        Task(stages.mine, "phrases", steps.mine, corpora, total),
    ]
    run("subwords", learning)
    tasks = []
    for group in stages.groups:
        shards = [shard for corpus in group.corpora for shard in steps.shards[corpus.name]]
        tasks += [Task(group.measure, shard, steps.measure, group, shard) for shard in shards]
        tasks += plan_matching(group, shards, stages.glossary)
    run("match", tasks)


def _tag(steps: Steps, sets: Names, cluster: Cluster) -> dict[str, dict[str, int]]:
    """Write the finished rows, and count them for each shard."""
    run, settings, data = partial(run_tasks, cluster), steps.settings, steps.stages.data
    parts, choices = list(in_parts(settings.corpora, steps.shards)), steps.stages.choices
    select = {corpus.name: Limits() for corpus in settings.corpora}
    # A synthetic corpus was selected before it was translated.
    for corpus in (corpus for corpus in settings.corpora if not corpus.engine):
        own = [partial(steps.flags, corpus, shards) for each, shards in parts if each is corpus]
        wanted = corpus.select, settings.seed
        select[corpus.name] = selection.find_selection(cluster, choices, corpus.name, own, *wanted)
    tagging = []
    if parts:
        sources = [partial(steps.tagging_draws, c, shards, select[c.name]) for c, shards in parts]
        share = partial(selection.count_tagged, settings.tagging.ceiling)
        tag = Limits(**ranking.find_limits(cluster, choices, "choose tags", sources, share))
        tagging = [
            Task(data, s, steps.tag, c, s, select[c.name], tag) for c, own in parts for s in own
        ]
    copying = [Task(data, f"{k}/{name}", steps.tag_set, k, name) for k in sets for name in sets[k]]
    shards = [shard for _, own in parts for shard in own]
    counts = dict(zip(shards, run("tag", tagging + copying), strict=False))
    if shards and not any(shard["rows"] for shard in counts.values()):
        raise InputError(
            "select leaves no pair for training.\n"
            "Raise select.other, or use a glossary whose terms are in the corpora."
        )
    run("count terms", [Task(data, "terms", steps.count_terms, shards)])
    return counts


def _manifest(steps: Steps, counts: dict[str, dict[str, int]], sets: Names) -> DataManifest:
    settings, stages, corpora, encoding = steps.settings, steps.stages, {}, None
    for corpus in settings.corpora:
        total = sum((Counter(counts[shard]) for shard in steps.shards[corpus.name]), Counter())
        own = {key: total.pop(key, 0) for key in ("kept", "grounded", "rows", "tagged")}
        rejected = dict(sorted(total.items()))
        corpora[corpus.name] = CorpusCounts(
            read=own["kept"] + total.total(), rejected=rejected, **own
        )
    if corpora:
        encoding = Encoding(
            source=settings.source.tag,
            target=settings.target.tag,
            tag_style=settings.tagging.style,
            moses=settings.subwords.moses,
        )
        for name in VOCABULARY_FILES:
            if (path := stages.vocabulary.folder / name).exists():
                copy_file(path, stages.data.folder / encoding.vocabulary / name)
    return DataManifest(
        corpora=corpora,
        train=[f"train/{shard}.parquet" for shard in counts],
        rejected=[f"rejected/{shard}.parquet" for shard in counts],
        valid={name: f"valid/{name}.parquet" for name in sets["valid"]},
        test={name: f"test/{name}.parquet" for name in sets["test"]},
        terms="terms.parquet",
        coverage=COVERAGE_FILE,
        encoding=encoding,
        cache=[f"cache/{shard}.arrow" for shard in counts],
    )
