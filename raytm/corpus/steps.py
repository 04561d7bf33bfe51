"""The tasks that turn kept pairs into tagged rows. Each reads and writes a few files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import polars as pl
from pydantic_core import to_jsonable_python

from raytm.corpus import selection
from raytm.corpus.annotation import find_mined, find_terms
from raytm.corpus.coverage import COVERAGE_FILE, Loss, find_losses, summarise
from raytm.corpus.draws import EVERY, draw
from raytm.corpus.folder import PAIRS, ROWS
from raytm.corpus.plan import DataSettings, DataStages, Group
from raytm.corpus.selection import FLAGS, NAMES, Limits
from raytm.corpus.settings import Corpus, Selection
from raytm.corpus.shards import read_frame, shard_path, write_frame
from raytm.corpus.snapshot import read_snapshot, target_matcher
from raytm.corpus.tagging import tag_rows
from raytm.glossary.mining import PhraseTable, mine_phrases
from raytm.model.loading import open_model
from raytm.model.vocabulary import Vocabulary, learn_vocabulary
from raytm.runtime.storage import children, read_json, write_json
from raytm.text.language import Language

VOCABULARY_SAMPLE, MINING_SAMPLE = 300_000, 100_000

# A worker builds each of these once, however many shards it is given.
_vocabulary = lru_cache(1)(Vocabulary.load)


@lru_cache(1)
def _phrases(path: Path, language: Language) -> PhraseTable:
    return PhraseTable(read_frame(path), language)


@dataclass(frozen=True)
class Steps:
    settings: DataSettings
    stages: DataStages
    shards: dict[str, list[str]]
    """The names of each corpus's shards."""

    def _sample(
        self, corpora: Sequence[Corpus], size: int, total: int
    ) -> tuple[list[str], list[str]]:
        sample, limit = [PAIRS.to_frame()], EVERY * min(size, total) // total
        for corpus in corpora:
            for shard in self.shards[corpus.name]:
                pairs = read_frame(shard_path(self.stages.split, f"kept/{shard}"))
                chosen = draw(pairs["pair_hash"], self.settings.seed, "sample") < limit
                sample.append(pairs.filter(chosen).select(*PAIRS))
        pairs = pl.concat(sample)
        return pairs["source"].to_list(), pairs["target"].to_list()

    def make_vocabulary(self, total: int) -> None:
        settings = self.settings
        if settings.init:
            vocabulary = open_model(settings.init).vocabulary
        else:
            sample = self._sample(self.stages.groups[0].corpora, VOCABULARY_SAMPLE, total)
            languages = settings.source, settings.target
            vocabulary = learn_vocabulary(*sample, *languages, settings.subwords, total)
        vocabulary.save(self.stages.vocabulary.folder)

    def mine(self, total: int) -> None:
        settings = self.settings
        # Copied text would only pair each phrase with itself.
        corpora = [
            c for c in self.stages.groups[0].corpora if settings.tagging.mining and not c.is_copied
        ]
        sample = self._sample(corpora, MINING_SAMPLE, total)
        phrases = mine_phrases(*sample, settings.source, settings.target)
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
        return find_terms(pairs, read_snapshot(self.stages.glossary)).to_frame()

    def measure(self, group: Group, shard: str) -> None:
        measured = self._measured(read_frame(shard_path(group.split, f"kept/{shard}")))
        write_frame(measured, shard_path(group.measure, shard))

    def match(self, group: Group, shard: str) -> None:
        matched = self._matched(read_frame(shard_path(group.split, f"kept/{shard}")))
        write_frame(matched, shard_path(group.match, shard))

    def _annotated(self, corpus: Corpus, shard: str) -> pl.DataFrame:
        group = self.stages.group_of(corpus.name)
        paths = [shard_path(group.split, f"kept/{shard}")]
        paths += [shard_path(stage, shard) for stage in (group.measure, group.match)]
        columns = pl.concat(map(read_frame, paths), how="horizontal")
        return columns.with_columns(*[NAMES] if corpus.select.per_term else [], **FLAGS)

    def find_limits(self) -> dict[str, Any]:
        seed, limits, rows = self.settings.seed, {}, []
        for corpus in self.settings.corpora:
            needed = pl.selectors.by_name("pair_hash", "names", *FLAGS, require_all=False)
            pairs = pl.concat(
                self._annotated(corpus, shard).select(needed) for shard in self.shards[corpus.name]
            )
            # A synthetic corpus was selected before it was translated.
            wanted = Selection() if corpus.engine else corpus.select
            limits[corpus.name] = selection.selection_limits(pairs, wanted, seed)
            pairs = pairs.filter(selection.is_selected(pairs, limits[corpus.name], seed))
            rows.append(selection.repeat(pairs.select("pair_hash", *FLAGS), corpus.repeat, seed))
        return {
            "select": limits,
            "tag": selection.tagging_limits(rows, self.settings.tagging.ceiling),
        }

    def tag(self, corpus: Corpus, shard: str, select: Limits, tag: Limits) -> dict[str, int]:
        settings, data = self.settings, self.stages.data
        pairs = self._annotated(corpus, shard)
        selected = selection.is_selected(pairs, select, settings.seed)
        unselected = pairs.filter(~selected).select(*PAIRS, reason=pl.lit("not_selected"))
        earlier = shard_path(self.stages.group_of(corpus.name).split, f"rejected/{shard}")
        rejected = pl.concat([read_frame(earlier), unselected]).sort("line")
        pairs = pairs.filter(selected)
        rows = selection.repeat(pairs, corpus.repeat, settings.seed)
        rows = tag_rows(rows, tag, settings.tagging.style, settings.source)
        write_frame(rejected, shard_path(data, f"rejected/{shard}"))
        write_frame(rows, shard_path(data, f"train/{shard}"))
        write_frame(rows.drop("tagged_source"), data.folder / "cache" / f"{shard}.arrow")
        if corpus.engine and not corpus.is_copied:
            losses = find_losses(pairs, target_matcher(self.stages.glossary))
            write_json(data.folder / "losses" / f"{shard}.json", to_jsonable_python(losses))
        return {
            "kept": len(pairs),
            "grounded": int(pairs["grounded"].sum()),
            "rows": len(rows),
            "tagged": rows["tagged_source"].count(),
            **dict(rejected["reason"].value_counts(sort=True).iter_rows()),
        }

    def tag_set(self, kind: str, name: str) -> None:
        """Write a test set as it is, and a validation set tagged like the training rows."""
        settings, pairs = self.settings, read_frame(shard_path(self.stages.split, f"{kind}/{name}"))
        if kind == "valid" and settings.corpora:
            pairs = pairs.hstack(self._measured(pairs)).hstack(self._matched(pairs))
            rows = selection.repeat(pairs.with_columns(**FLAGS), 1, settings.seed)
            limits = selection.tagging_limits([rows], settings.tagging.ceiling)
            pairs = tag_rows(rows, limits, settings.tagging.style, settings.source)
        else:
            pairs = pairs.select(*PAIRS)
        write_frame(pairs, shard_path(self.stages.data, f"{kind}/{name}"))

    def count_terms(self, shards: Sequence[str]) -> None:
        data, paths = self.stages.data, [shard_path(self.stages.data, f"train/{s}") for s in shards]
        rows = [
            ROWS.to_frame().select(NAMES),
            *(read_frame(p, ["terms"]).select(NAMES) for p in paths),
        ]
        terms = pl.concat(rows).select(source="names").explode("source").drop_nulls()
        counts = terms.group_by("source").len("rows").sort("source")
        write_frame(counts, shard_path(data, "terms"))
        losses = (
            {name: Loss(**loss) for name, loss in read_json(path).items()}
            for path in children(data.folder / "losses")
            if path.suffix == ".json"
        )
        coverage = summarise(read_snapshot(self.stages.glossary), set(counts["source"]), losses)
        write_json(data.folder / COVERAGE_FILE, coverage.model_dump())
