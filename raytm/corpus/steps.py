"""The tasks of preparation. Each reads and writes a few files, and returns its receipt."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl

from raytm.corpus import selection, sets
from raytm.corpus.annotation import find_mined, find_terms
from raytm.corpus.cleaning import clean
from raytm.corpus.draws import EVERY, draw
from raytm.corpus.duplicates import find_duplicates
from raytm.corpus.folder import PAIRS, REJECTED
from raytm.corpus.plan import DataSettings, DataStages
from raytm.corpus.selection import FLAGS, Limits
from raytm.corpus.settings import Corpus
from raytm.corpus.shards import read_frame, scan_frames, shard_path, write_frame
from raytm.corpus.tagging import tag_rows
from raytm.glossary.glossary import Glossary
from raytm.glossary.mining import PhraseTable, mine_phrases
from raytm.model.folder import GLOSSARY_FILE
from raytm.model.vocabulary import Vocabulary, learn_vocabulary
from raytm.runtime.storage import replacing
from raytm.text.language import Language

VOCABULARY_SAMPLE, MINING_SAMPLE = 300_000, 100_000

# A worker builds each of these once, however many shards it is given.
_vocabulary = lru_cache(1)(Vocabulary.load)


@lru_cache(1)
def _glossary(path: Path) -> Glossary:
    return Glossary.from_json(path.read_text(encoding="utf-8"))


@lru_cache(1)
def _phrases(path: Path, language: Language) -> PhraseTable:
    return PhraseTable(read_frame(path), language)


@dataclass(frozen=True)
class Steps:
    settings: DataSettings
    stages: DataStages
    shards: dict[str, list[str]]
    """The names of each corpus's shards."""

    def _cleaned(self, corpus: str) -> list[Path]:
        return [shard_path(self.stages.clean[corpus], shard) for shard in self.shards[corpus]]

    def _split(self, kind: str, name: str) -> Path:
        return shard_path(self.stages.split, f"{kind}/{name}")

    def clean(self, corpus: str, shard: str) -> None:
        settings, pairs = self.settings, read_frame(shard_path(self.stages.read[corpus], shard))
        pairs = clean(pairs, settings.cleaning, settings.source, settings.target)
        write_frame(pairs, shard_path(self.stages.clean[corpus], shard))

    def make_sets(self) -> dict[str, list[str]]:
        settings = self.settings
        made = {
            kind: {
                each.name: sets.read_set(each, settings.source, settings.target) for each in given
            }
            for kind, given in (("valid", settings.valid), ("test", settings.test))
        }
        cleaned = {corpus: self._cleaned(corpus) for corpus in self.shards}
        sets.hold_out(made, settings.corpora, cleaned, settings.seed)
        for kind, named in made.items():
            for name, pairs in named.items():
                write_frame(pairs, self._split(kind, name))
        return {kind: list(named) for kind, named in made.items()}

    def find_duplicates(self, bucket: int, buckets: int) -> None:
        every = [path for corpus in self.shards for path in self._cleaned(corpus)]
        write_frame(find_duplicates(every, bucket, buckets), self._split("duplicates", str(bucket)))

    def split(self, corpus: str, shard: str, set_names: dict[str, list[str]], buckets: int) -> int:
        """Part a shard into the pairs to keep and the rejected ones, and count the first."""
        pairs = read_frame(shard_path(self.stages.clean[corpus], shard))
        duplicates = scan_frames(self._split("duplicates", str(i)) for i in range(buckets)).filter(
            pl.col("corpus") == corpus, pl.col("line").is_between(*pairs["line"][[0, -1]])
        )
        tests = {
            f"in_{kind}": sets.shares_a_sentence(
                scan_frames(self._split(kind, name) for name in names).collect()
            )
            for kind, names in set_names.items()
            if names
        }
        tests["duplicate"] = pl.col("line").is_in(duplicates.collect()["line"].implode())
        reasons = (pl.when(test).then(pl.lit(reason)) for reason, test in tests.items())
        pairs = pairs.with_columns(reason=pl.coalesce("reason", *reasons))
        kept = pairs.filter(pl.col("reason").is_null()).select(*PAIRS, "pair_hash")
        write_frame(kept, self._split("kept", shard))
        write_frame(pairs.drop_nulls("reason").select(*REJECTED), self._split("rejected", shard))
        return len(kept)

    def _sample(self, size: int, total: int) -> tuple[list[str], list[str]]:
        sample, limit = [], EVERY * min(size, total) // total
        for shards in self.shards.values():
            for shard in shards:
                pairs = read_frame(self._split("kept", shard))
                chosen = draw(pairs["pair_hash"], self.settings.seed, "sample") < limit
                sample.append(pairs.filter(chosen))
        pairs = pl.concat(sample)
        return pairs["source"].to_list(), pairs["target"].to_list()

    def learn_vocabulary(self, total: int) -> None:
        settings, (sources, targets) = self.settings, self._sample(VOCABULARY_SAMPLE, total)
        vocabulary = learn_vocabulary(
            sources, targets, settings.source, settings.target, settings.subwords, total
        )
        vocabulary.save(self.stages.vocabulary.folder)

    def mine(self, total: int) -> None:
        sample = self._sample(MINING_SAMPLE, total) if self.settings.tagging.mining else ([], [])
        phrases = mine_phrases(*sample, self.settings.source, self.settings.target)
        write_frame(phrases, shard_path(self.stages.mine, "phrases"))

    def _measured(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = self.settings.source, self.settings.target
        folder, moses = self.stages.vocabulary.folder, self.settings.subwords.moses
        subwords = _vocabulary(folder, source.tag, target.tag, moses).target
        lengths = [len(subwords.encode(text)) + 1 for text in pairs["target"]]
        phrases = _phrases(shard_path(self.stages.mine, "phrases"), source)
        return pl.DataFrame(
            [pl.Series("length", lengths, pl.Int32), find_mined(pairs, phrases, target)]
        )

    def _matched(self, pairs: pl.DataFrame) -> pl.DataFrame:
        return find_terms(pairs, _glossary(self.stages.match.folder / GLOSSARY_FILE)).to_frame()

    def measure(self, shard: str) -> None:
        measured = self._measured(read_frame(self._split("kept", shard)))
        write_frame(measured, shard_path(self.stages.measure, shard))

    def match(self, shard: str) -> None:
        matched = self._matched(read_frame(self._split("kept", shard)))
        write_frame(matched, shard_path(self.stages.match, shard))

    def _annotated(self, shard: str) -> pl.LazyFrame:
        beside = [shard_path(stage, shard) for stage in (self.stages.measure, self.stages.match)]
        columns = [scan_frames([path]) for path in (self._split("kept", shard), *beside)]
        return pl.concat(columns, how="horizontal").with_columns(**FLAGS)

    def find_limits(self) -> dict[str, Any]:
        seed, limits, rows = self.settings.seed, {}, []
        for corpus in self.settings.corpora:
            pairs = pl.concat(
                self._annotated(shard).select("pair_hash", *FLAGS).collect()
                for shard in self.shards[corpus.name]
            )
            limits[corpus.name] = selection.selection_limits(pairs, corpus.select, seed)
            pairs = pairs.filter(selection.is_selected(pairs, limits[corpus.name], seed))
            rows.append(selection.repeat(pairs, corpus.repeat, seed))
        return {
            "select": limits,
            "tag": selection.tagging_limits(rows, self.settings.tagging.ceiling),
        }

    def tag(self, corpus: Corpus, shard: str, select: Limits, tag: Limits) -> dict[str, int]:
        settings, data = self.settings, self.stages.data
        pairs = self._annotated(shard).collect()
        selected = selection.is_selected(pairs, select, settings.seed)
        unselected = pairs.filter(~selected).select(*PAIRS, reason=pl.lit("not_selected"))
        rejected = pl.concat([read_frame(self._split("rejected", shard)), unselected]).sort("line")
        pairs = pairs.filter(selected)
        rows = selection.repeat(pairs, corpus.repeat, settings.seed)
        rows = tag_rows(rows, tag, settings.tagging.style, settings.source)
        write_frame(rejected, shard_path(data, f"rejected/{shard}"))
        write_frame(rows, shard_path(data, f"train/{shard}"))
        with replacing(data.folder / "cache" / f"{shard}.arrow") as scratch:
            rows.drop("tagged_source").rechunk().write_ipc(scratch)
        return {
            "kept": len(pairs),
            "grounded": int(pairs["grounded"].sum()),
            "rows": len(rows),
            "tagged": rows["tagged_source"].count(),
            **dict(rejected["reason"].value_counts(sort=True).iter_rows()),
        }

    def tag_set(self, kind: str, name: str) -> None:
        """Write a test set as it is, and a validation set tagged like the training rows."""
        settings, pairs = self.settings, read_frame(self._split(kind, name))
        if kind == "valid":
            pairs = pairs.hstack(self._measured(pairs)).hstack(self._matched(pairs))
            rows = selection.repeat(pairs.with_columns(**FLAGS), 1, settings.seed)
            limits = selection.tagging_limits([rows], settings.tagging.ceiling)
            pairs = tag_rows(rows, limits, settings.tagging.style, settings.source)
        else:
            pairs = pairs.select(*PAIRS)
        write_frame(pairs, shard_path(self.stages.data, f"{kind}/{name}"))

    def count_terms(self, shards: Sequence[str]) -> None:
        rows = scan_frames(shard_path(self.stages.data, f"train/{shard}") for shard in shards)
        terms = pl.col("terms").list.eval(pl.element().struct["source"]).list.unique()
        counts = (
            rows.select(source=terms).explode("source").drop_nulls().group_by("source").len("rows")
        )
        write_frame(counts.sort("source").collect(), shard_path(self.stages.data, "terms"))
