"""The tasks that part the pairs into those to train on, the sets, and the rejected ones."""

from dataclasses import dataclass
from pathlib import Path

import polars as pl

from raytm.core.stages import Stage
from raytm.corpus import duplicates, sets
from raytm.corpus.cleaning import clean
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.reading import read_batches
from raytm.corpus.settings import NamedFiles
from raytm.corpus.shards import in_parts, read_frame, read_frames, shard_path, write_frame


@dataclass(frozen=True)
class Splitting:
    settings: DataSettings
    stages: DataStages
    shards: dict[str, list[str]]
    """The names of each corpus's shards."""

    def parts(self, group: int) -> list[tuple[str, list[str]]]:
        """A group's corpora and shards in parts, after those of the group before it."""
        corpora = [corpus for each in self.stages.groups[: group + 1] for corpus in each.corpora]
        return [(corpus.name, shards) for corpus, shards in in_parts(corpora, self.shards)]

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

    def deal(self, stage: Stage, part: int, corpus: str, shards: list[str], buckets: int) -> int:
        """Write a part's hashes and the pairs that may be held out, and count its clean pairs."""
        paths = (shard_path(self.stages.clean[corpus], shard) for shard in shards)
        pairs = read_frames(paths, None, pl.col("reason").is_null()).drop("reason")
        duplicates.deal(pairs, stage, part, buckets)
        likely = sets.find_candidates(pairs, self.settings.corpora, self.settings.seed)
        write_frame(likely, shard_path(stage, f"candidates/{part}"))
        return len(pairs)

    def make_sets(self, counts: list[int]) -> dict[str, list[str]]:
        made = {
            kind: {each.name: self._read_set(kind, each) for each in given}
            for kind, given in self.settings.sets.items()
        }
        if corpora := self.stages.groups[0].corpora:
            candidates: dict[str, list[Path]] = {corpus.name: [] for corpus in corpora}
            for part, (name, _) in enumerate(self.parts(0)):
                candidates[name].append(shard_path(self.stages.split, f"candidates/{part}"))
            sets.hold_out(made, corpora, candidates, sum(counts))
        for kind, named in made.items():
            for name, pairs in named.items():
                write_frame(pairs, shard_path(self.stages.split, f"{kind}/{name}"))
        return {kind: list(named) for kind, named in made.items()}

    def split(
        self,
        stage: Stage,
        corpus: str,
        shard: str,
        part: int,
        buckets: int,
        set_names: dict[str, list[str]],
    ) -> int:
        """Part a shard into the pairs to keep and the rejected ones, and count the first."""
        pairs = read_frame(shard_path(self.stages.clean[corpus], shard))
        tests = {
            f"in_{kind}": sets.shares_a_sentence(
                read_frames(shard_path(self.stages.split, f"{kind}/{n}") for n in names)
            )
            for kind, names in set_names.items()
            if names
        }
        tests["duplicate"] = pl.col("line").is_in(
            duplicates.duplicate_lines(stage, part, buckets).implode()
        )
        reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
        pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
        kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
        write_frame(kept, shard_path(stage, f"kept/{shard}"))
        write_frame(
            pairs.drop_nulls("reason").select(*REJECTED), shard_path(stage, f"rejected/{shard}")
        )
        return len(kept)
