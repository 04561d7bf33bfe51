"""The order of the stages. Ray Data runs them, and the driver reads the receipts."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from raytm.cluster.cluster import Cluster
from raytm.cluster.tasks import run_tasks
from raytm.core.errors import InputError
from raytm.core.records import read_record
from raytm.core.stages import Stage
from raytm.core.storage import copy_file, write_bytes
from raytm.corpus.cache import tags_path, text_path
from raytm.corpus.clean import clean_corpora
from raytm.corpus.coverage import COVERAGE_FILE, Coverage, coverage_task
from raytm.corpus.default_valid import DEFAULT_VALID, hold_out_selected
from raytm.corpus.files.shards import check_frame, read_frame, write_frame
from raytm.corpus.folder import CorpusCounts, DataManifest, Encoding, FilterSample
from raytm.corpus.hold_out import SetNames
from raytm.corpus.like import select_like
from raytm.corpus.match import matching_step
from raytm.corpus.measure import measuring_step
from raytm.corpus.mine import mining_task
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.preparation import Preparation
from raytm.corpus.read import read_corpora
from raytm.corpus.sample import sampling_tasks
from raytm.corpus.select import select_pairs
from raytm.corpus.split import split_corpora
from raytm.corpus.stream import matcher_pool, stream_shards
from raytm.corpus.subwords import read_vocabulary, subwords_task
from raytm.corpus.synthesize import synthesize
from raytm.corpus.tag import tag_corpora
from raytm.model.vocabulary import VOCABULARY_FILES


def prepare(settings: DataSettings, stages: DataStages, glossary: bytes, cluster: Cluster) -> None:
    """Fill the data folder. A task whose receipt exists is not run again."""
    write_bytes(stages.glossary, glossary)
    shards = read_corpora(settings, stages, cluster)
    for key in stages.synthetic:
        synthesize(settings, stages, key, shards[key], cluster)
    preparation = Preparation(settings, stages, shards)
    apostrophe = clean_corpora(preparation, cluster)
    for name, like in stages.like.items():
        if name not in stages.synthetic:
            select_like(settings, like, shards[name], cluster)
    sets, total = split_corpora(preparation, apostrophe, cluster)
    if settings.corpora:
        if not (stages.vocabulary.done and stages.mine.done):
            run_tasks(cluster, "sample", sampling_tasks(preparation, total))
        learning = [subwords_task(preparation, total), mining_task(preparation, total)]
        run_tasks(cluster, "subwords", learning)
        stream_shards(
            cluster,
            lambda shard: read_frame(preparation.group_of(shard).kept(shard)),
            measuring_step(preparation),
            matching_step(preparation),
            actors=partial(matcher_pool, cluster),
        )
    limits = {
        corpus.name: select_pairs(preparation, corpus, cluster) for corpus in settings.corpora
    }
    if stages.mirrors_selection:
        hold_out_selected(preparation, limits, sets["test"], cluster)
        sets["valid"] = [DEFAULT_VALID]
    counts = tag_corpora(preparation, limits, sets, cluster)
    if counts and not any(shard["rows"] for shard in counts.values()):
        raise InputError(
            "select leaves no pair for training.\n"
            "Raise select.other, or use a glossary whose terms are in the corpora."
        )
    run_tasks(cluster, "count terms", [coverage_task(stages, list(counts))])
    for stage in stages.named().values():
        if stage != stages.data and not stage.done:
            stage.finish({})
    stages.data.finish(_manifest(preparation, counts, sets))


def _manifest(
    preparation: Preparation, counts: dict[str, dict[str, int]], sets: SetNames
) -> DataManifest:
    settings, stages, corpora, encoding = preparation.settings, preparation.stages, {}, None
    # A shard that an earlier release tagged has its tags with its text.
    apart = [shard for shard, receipt in counts.items() if receipt.pop("cached_tags", 0)]
    for corpus in settings.corpora:
        total = sum(
            (Counter(counts[shard]) for shard in preparation.shards[corpus.name]), Counter()
        )
        kept = {key: total.pop(key, 0) for key in ("kept", "grounded", "rows", "tagged")}
        rejected = dict(sorted(total.items()))
        corpora[corpus.name] = CorpusCounts(
            read=kept["kept"] + total.total(), rejected=rejected, **kept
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
    samples = {}
    for name, each in stages.filtering.items():
        if each.scorer.is_on:
            samples[name] = FilterSample(path=f"filters/{name}.parquet", thresholds=each.thresholds)
            write_frame(read_frame(each.sample), stages.data.folder / samples[name].path)
    return DataManifest(
        corpora=corpora,
        train=[f"train/{shard}.parquet" for shard in counts],
        rejected=[f"rejected/{shard}.parquet" for shard in counts],
        valid={name: f"valid/{name}.parquet" for name in sets["valid"]},
        test={name: f"test/{name}.parquet" for name in sets["test"]},
        terms="terms.parquet",
        coverage=COVERAGE_FILE,
        filters=samples,
        encoding=encoding,
        cache=[*map(text_path, counts)],
        cached_tags={text_path(shard): tags_path(shard) for shard in apart},
    )


def check_data(data: Stage) -> DataManifest:
    """The manifest of a data folder. Raises `Damaged` for a file that is missing or changed."""
    manifest = DataManifest.of(data)
    frames = [*manifest.train, *manifest.cache, *manifest.rejected, manifest.terms]
    frames += [*manifest.valid.values(), *manifest.test.values()]
    frames += [*manifest.cached_tags.values(), *(each.path for each in manifest.filters.values())]
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(check_frame, (data.folder / path for path in frames)))
    if manifest.coverage:
        read_record(Coverage, data.folder / manifest.coverage)
    if encoding := manifest.encoding:
        languages = encoding.source, encoding.target
        read_vocabulary(data.folder / encoding.vocabulary, *languages, encoding.moses)
    return manifest
