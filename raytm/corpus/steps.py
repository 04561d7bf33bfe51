"""The tasks that turn kept pairs into tagged rows. Each reads and writes a few files."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import polars as pl
from pydantic_core import to_jsonable_python

from raytm.core.storage import children, read_json, write_json
from raytm.corpus import selection
from raytm.corpus.annotation import find_mined, flatten
from raytm.corpus.coverage import COVERAGE_FILE, Loss, find_losses, summarise
from raytm.corpus.draws import EVERY, draw
from raytm.corpus.folder import PAIRS
from raytm.corpus.plan import DataSettings, DataStages, Group
from raytm.corpus.ranking import Draws
from raytm.corpus.selection import FLAGS, NAMES, Limits
from raytm.corpus.settings import Corpus
from raytm.corpus.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.snapshot import read_snapshot, target_matcher
from raytm.corpus.tagging import tag_rows
from raytm.corpus.terms import match_all
from raytm.glossary.mining import PhraseTable, mine_phrases
from raytm.languages.language import Language
from raytm.model.loading import open_model
from raytm.model.vocabulary import Vocabulary, learn_vocabulary

VOCABULARY_SAMPLE, MINING_SAMPLE = 300_000, 100_000
_TERM_COUNTS = pl.Schema({"source": pl.String, "rows": pl.UInt32})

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

    def _sampled(self, pairs: pl.DataFrame, size: int, total: int) -> pl.DataFrame:
        limit = EVERY * min(size, total) // total
        return pairs.filter(draw(pairs["pair_hash"], self.settings.seed, "sample") < limit)

    def sample(self, part: int, shards: Sequence[str], total: int) -> None:
        pairs = read_frames(shard_path(self.stages.split, f"kept/{shard}") for shard in shards)
        write_frame(self._sampled(pairs, VOCABULARY_SAMPLE, total), self._sample_path(part))

    def _sample_path(self, part: int) -> Path:
        return shard_path(self.stages.split, f"sample/{part}")

    def make_vocabulary(self, parts: Sequence[Corpus], total: int) -> None:
        settings = self.settings
        if settings.init:
            vocabulary = open_model(settings.init).vocabulary
        else:
            sample = read_frames(map(self._sample_path, range(len(parts))))
            sides = sample["source"].to_list(), sample["target"].to_list()
            languages = settings.source, settings.target
            vocabulary = learn_vocabulary(*sides, *languages, settings.subwords, total)
        vocabulary.save(self.stages.vocabulary.folder)

    def mine(self, parts: Sequence[Corpus], total: int) -> None:
        # Copied text would only pair each phrase with itself.
        usable = [self.settings.tagging.mining and not corpus.is_copied for corpus in parts]
        paths = [self._sample_path(part) for part, use in enumerate(usable) if use]
        sample = (
            self._sampled(read_frames(paths), MINING_SAMPLE, total) if paths else pl.DataFrame()
        )
        phrases = mine_phrases(sample, self.settings.source, self.settings.target)
        write_frame(phrases, shard_path(self.stages.mine, "phrases"))

    def _measured(self, pairs: pl.DataFrame) -> pl.DataFrame:
        source, target = self.settings.source, self.settings.target
        folder, moses = self.stages.vocabulary.folder, self.settings.subwords.moses
        subwords = _vocabulary(folder, source.tag, target.tag, moses).target
        lengths = (subwords.count(pairs["target"]) + 1).alias("length")
        phrases = _phrases(shard_path(self.stages.mine, "phrases"), source)
        return pl.DataFrame([lengths, find_mined(pairs, phrases, target)])

    def measure(self, group: Group, shard: str) -> None:
        measured = self._measured(read_frame(shard_path(group.split, f"kept/{shard}")))
        write_frame(measured, shard_path(group.measure, shard))

    def _annotated(
        self, corpus: Corpus, shard: str, columns: list[str] | None = None
    ) -> pl.DataFrame:
        group = self.stages.group_of(corpus.name)
        pairs = read_frame(shard_path(group.split, f"kept/{shard}"), columns)
        beside = (read_frame(shard_path(stage, shard)) for stage in (group.measure, group.match))
        pairs = pl.concat([pairs, *beside], how="horizontal")
        return pairs.with_columns(*[NAMES] if corpus.select.per_term else [], **FLAGS)

    def flags(self, corpus: Corpus, shards: Sequence[str]) -> pl.DataFrame:
        annotated = (self._annotated(corpus, shard, ["pair_hash"]) for shard in shards)
        return pl.concat(pairs.drop("length", "mined", "terms") for pairs in annotated)

    def tagging_draws(self, corpus: Corpus, shards: Sequence[str], select: Limits) -> Draws:
        pairs, seed = self.flags(corpus, shards), self.settings.seed
        pairs = pairs.filter(selection.is_selected(pairs, select, seed))
        return selection.tagging_draws(selection.repeat(pairs, corpus.repeat, seed))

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
        write_frame(
            rows.drop("corpus", "line", "tagged_source"), data.folder / "cache" / f"{shard}.arrow"
        )
        terms = flatten(rows["terms"]).select("row", "source").unique()
        write_frame(terms.group_by("source").len("rows"), shard_path(self.stages.choices, shard))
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
            pairs = pairs.hstack([*self._measured(pairs), match_all(pairs, self.stages.glossary)])
            rows = selection.repeat(pairs.with_columns(**FLAGS), 1, settings.seed)
            limits = selection.tagging_limits(rows, settings.tagging.ceiling)
            pairs = tag_rows(rows, limits, settings.tagging.style, settings.source)
        else:
            pairs = pairs.select(*PAIRS)
        write_frame(pairs, shard_path(self.stages.data, f"{kind}/{name}"))

    def count_terms(self, shards: Sequence[str]) -> None:
        data, counts = self.stages.data, _TERM_COUNTS.to_frame()
        for at in range(0, len(shards), 100):
            paths = (shard_path(self.stages.choices, shard) for shard in shards[at : at + 100])
            counts = pl.concat([counts, read_frames(paths)]).group_by("source").sum().sort("source")
        write_frame(counts, shard_path(data, "terms"))
        losses = (
            {name: Loss(**loss) for name, loss in read_json(path).items()}
            for path in children(data.folder / "losses")
            if path.suffix == ".json"
        )
        coverage = summarise(read_snapshot(self.stages.glossary), set(counts["source"]), losses)
        write_json(data.folder / COVERAGE_FILE, coverage.model_dump())
