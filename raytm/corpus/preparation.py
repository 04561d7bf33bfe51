"""A preparation under way: its plan, and the shards into which its corpora were cut."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from raytm.core.stages import Stage
from raytm.corpus.files.shards import in_parts, read_frame, shard_path
from raytm.corpus.filters.scoring import judge
from raytm.corpus.filters.settings import Filters
from raytm.corpus.filters.twins import are_near_copies
from raytm.corpus.groups import Group
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.settings import Corpus


@dataclass(frozen=True)
class Preparation:
    """What the stages after `read` are told."""

    settings: DataSettings
    stages: DataStages
    shards: dict[str, list[str]]
    """The names of each corpus's shards."""

    def parts(self, corpora: Sequence[Corpus]) -> list[tuple[Corpus, list[str]]]:
        return [(corpus, part) for corpus in corpora for part in in_parts(self.shards[corpus.name])]

    def corpus_of(self, shard: str) -> Corpus:
        name = shard.rpartition("-")[0]
        return next(corpus for corpus in self.settings.corpora if corpus.name == name)

    def group_of(self, shard: str) -> Group:
        return self.stages.group_of(self.corpus_of(shard).name)

    @property
    def mends(self) -> bool:
        """Whether any corpus of the first group is mended."""
        return any(self.filters_of(each).is_on("mend") for each in self.stages.groups[0].corpora)

    def filters_of(self, corpus: Corpus) -> Filters:
        return self.stages.filtering[corpus.name].scorer.filters

    def near_copies(
        self,
        corpus: Corpus,
        sources: pl.Series,
        in_valid: Iterable[str] = (),
        in_test: Iterable[str] = (),
    ) -> pl.Series:
        """Whether each of a corpus's sources is nearly one of these sets'."""
        # A reviewer's correction does not make way for a validation set that nobody chose.
        is_spared = corpus.authority > 0 and bool(self.stages.mirrored)
        sentences = pl.Series([*(() if is_spared else in_valid), *in_test], dtype=pl.String)
        similarity = self.stages.filtering[corpus.name].near_copy
        if not similarity or sentences.is_empty() or sources.is_empty():
            return pl.repeat(False, len(sources), eager=True)
        return pl.Series(are_near_copies(sources, sentences.unique(), similarity))

    def read_usable(self, shard: str) -> pl.DataFrame:
        """A cleaned shard, with a `reason` for each pair that is not to be trained on."""
        corpus = self.corpus_of(shard).name
        pairs = read_frame(shard_path(self.stages.usable[corpus], shard))
        judged = judge(pairs, self.stages.filtering[corpus].thresholds)
        return judged.select(pl.exclude("scores"))

    def by_shard(self, stage: Callable[[str], Stage]) -> dict[str, Stage]:
        """Each shard of the corpora, with the stage that this gives for its corpus's name."""
        names = (corpus.name for corpus in self.settings.corpora)
        return {shard: stage(name) for name in names for shard in self.shards[name]}
