"""The tasks that part the pairs into those to train on, the sets, and the rejected ones."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from raytm.corpus import sets
from raytm.corpus.cleaning import clean
from raytm.corpus.duplicates import find_duplicates
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.settings import NamedFiles
from raytm.corpus.shards import read_batches, read_frame, read_frames, shard_path, write_frame


@dataclass(frozen=True)
class Splitting:
    settings: DataSettings
    stages: DataStages
    shards: dict[str, list[str]]
    """The names of each corpus's shards."""

    def _cleaned(self, corpus: str) -> list[Path]:
        return [shard_path(self.stages.clean[corpus], shard) for shard in self.shards[corpus]]

    def cleaned(self, group: int) -> list[Path]:
        """The shards of a group, after those of the group before it."""
        corpora = [corpus for each in self.stages.groups[: group + 1] for corpus in each.corpora]
        return [path for corpus in corpora for path in self._cleaned(corpus.name)]

    def clean(self, corpus: str, shard: str) -> None:
        settings, pairs = self.settings, read_frame(shard_path(self.stages.pairs[corpus], shard))
        rules, synthesis = settings.cleaning, self.stages.synthetic.get(corpus)
        if synthesis and synthesis.files.is_copied:
            rules = rules.model_copy(update={"drop_identical": False})
        pairs = clean(pairs, rules, settings.source, settings.target)
        write_frame(pairs, shard_path(self.stages.clean[corpus], shard))

    def _read_set(self, kind: str, files: NamedFiles) -> pl.DataFrame:
        languages, key = (self.settings.source, self.settings.target), f"{kind}/{files.name}"
        if synthesis := self.stages.synthetic.get(key):
            paths = [shard_path(synthesis.pairs, shard) for shard in self.shards[key]]
            pairs = read_frames(paths, PAIRS.names())
        else:
            pairs = pl.concat(read_batches(files, *languages))
        return sets.tidy_set(files.name, pairs, *languages)

    def make_sets(self) -> dict[str, list[str]]:
        made = {
            kind: {each.name: self._read_set(kind, each) for each in given}
            for kind, given in self.settings.sets.items()
        }
        if corpora := self.stages.groups[0].corpora:
            cleaned = {corpus.name: self._cleaned(corpus.name) for corpus in corpora}
            sets.hold_out(made, corpora, cleaned, self.settings.seed)
        for kind, named in made.items():
            for name, pairs in named.items():
                write_frame(pairs, shard_path(self.stages.split, f"{kind}/{name}"))
        return {kind: list(named) for kind, named in made.items()}

    def find_duplicates(self, group: int, bucket: int, buckets: int) -> None:
        path = shard_path(self.stages.groups[group].split, f"duplicates/{bucket}")
        write_frame(find_duplicates(self.cleaned(group), bucket, buckets), path)

    def split(self, corpus: str, shard: str, set_names: dict[str, list[str]], buckets: int) -> int:
        """Part a shard into the pairs to keep and the rejected ones, and count the first."""
        pairs = read_frame(shard_path(self.stages.clean[corpus], shard))
        stage = self.stages.group_of(corpus).split
        duplicates = read_frames(
            (shard_path(stage, f"duplicates/{bucket}") for bucket in range(buckets)),
            None,
            pl.col("corpus") == corpus,
            pl.col("line").is_between(*pairs["line"][[0, -1]]),
        )
        tests = {
            f"in_{kind}": sets.shares_a_sentence(
                read_frames(shard_path(self.stages.split, f"{kind}/{n}") for n in names)
            )
            for kind, names in set_names.items()
            if names
        }
        tests["duplicate"] = pl.col("line").is_in(duplicates["line"].implode())
        reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
        pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
        kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
        write_frame(kept, shard_path(stage, f"kept/{shard}"))
        write_frame(
            pairs.drop_nulls("reason").select(*REJECTED), shard_path(stage, f"rejected/{shard}")
        )
        return len(kept)
