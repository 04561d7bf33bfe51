"""Mine: learn phrase pairs from the sample, to be tagged like glossary terms."""

from functools import lru_cache

import polars as pl

from raytm.cluster.tasks import Task
from raytm.core.stages import Stage
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.preparation import Preparation
from raytm.corpus.rows.spans import mid_sentence, nest
from raytm.corpus.sample import sample_files, thin
from raytm.glossary.glossary import collector_paused
from raytm.glossary.mining import mine_phrases
from raytm.glossary.phrases import PhraseTable
from raytm.languages.columns import cut_out, map_distinct, map_where
from raytm.languages.language import Language

MINING_PAIRS = 100_000


def _write_phrases(preparation: Preparation, total: int) -> None:
    settings, sample = preparation.settings, pl.DataFrame()
    # Copied text would only pair each phrase with itself.
    files = sample_files(preparation, total)
    paths = [path for path, corpus in files.items() if not corpus.is_copied]
    if settings.tagging.mining and paths:
        sample = thin(read_frames(paths), MINING_PAIRS, total, settings.seed)
    phrases = mine_phrases(sample, settings.source, settings.target)
    write_frame(phrases, shard_path(preparation.stages.mine, "phrases"))


def mining_task(preparation: Preparation, total: int) -> Task:
    return Task(preparation.stages.mine, "phrases", _write_phrases, preparation, total)


@lru_cache(1)
@collector_paused()
def read_phrases(stage: Stage) -> PhraseTable:
    """A worker builds the table once, however many shards it is given."""
    return PhraseTable(read_frame(shard_path(stage, "phrases")))


def find_mined(
    pairs: pl.DataFrame, phrases: PhraseTable, language: Language, lemmas: bool = False
) -> pl.Series:
    """The mined phrases of each pair, whose targets are in `language`."""
    links = phrases.align(pairs, inside_words=lemmas and language.morphology.compounds)
    source, target = cut_out(pairs["source"], links), cut_out(pairs["target"], links, "target_")
    target = map_where(target, links["target_start"] == 0, mid_sentence)
    # Where tags hold dictionary forms, these teach the model to inflect what it copies.
    if lemmas or language.declines:
        target = map_distinct(target, language.lemma, pl.String())
    return nest("mined", links.with_columns(source=source, target=target), len(pairs))
