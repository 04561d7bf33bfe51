"""The work on each shard of a synthetic corpus, before its engine translates and after."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl
from pydantic_core import to_jsonable_python

from raytm.core.stages import fingerprint_of
from raytm.corpus.files.shards import read_frame, read_frames, shard_path, write_frame
from raytm.corpus.files.snapshot import read_snapshot, target_matcher
from raytm.corpus.filters.sizes import is_too_long
from raytm.corpus.folder import PAIRS
from raytm.corpus.groups import Synthesis
from raytm.corpus.plan import DataSettings
from raytm.corpus.rows.draws import hash_texts
from raytm.corpus.select import Limits, is_selected
from raytm.corpus.settings import TermSelection
from raytm.glossary.entries import Entry
from raytm.glossary.glossary import Glossary
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language
from raytm.segments.markup import read_markup

VERSION_MARK = "\t"
"""In the cache, it parts a distilled sentence from its terms' fingerprint. Tidy text has none."""
_FLAGS = "pair_hash", "grounded", "names", "reason"


@dataclass(frozen=True)
class SynthesisTasks:
    settings: DataSettings
    stages: Synthesis
    glossary: Path

    @property
    def _kept(self) -> str:
        """The side that the engine does not write."""
        return "source" if self.stages.files.is_distilled else "target"

    @property
    def _language(self) -> Language:
        return getattr(self.settings, self._kept)

    def sift(self, shard: str, pairs: pl.DataFrame) -> None:
        """Give each row the `text` that the engine would read, and the names of its terms."""
        settings, files = self.settings, self.stages.files
        kept = tidy_column(pairs[self._kept], self._language)
        texts, language = kept, self._language
        if not (files.is_distilled or files.back_translates(settings.target)):
            language = Language.of(files.written_in(settings.source, settings.target)[0])
            texts = tidy_column(pairs["source"], language)
        pairs = pairs.with_columns(kept, text=texts)
        most, side = settings.cleaning.max_words, self._kept
        too_long = is_too_long("text", language, most) | is_too_long(side, self._language, most)
        pairs = pairs.with_columns(
            reason=pl.when((pl.col("text") == "") | (pl.col(side) == ""))
            .then(pl.lit("empty"))
            .when(too_long)
            .then(pl.lit("too_long"))
        )
        names: list[list[str]] = [[] for _ in kept]
        if files.is_distilled:
            glossary = read_snapshot(self.glossary)
            usable = kept.zip_with(pairs["reason"].is_null(), pl.Series([""]))
            entries = [_entries_in(text, glossary) for text in usable]
            names = [sorted({e.source for e in each if not e.is_no_term}) for each in entries]
            # So a translation is reused until one of its own terms changes.
            bans = fingerprint_of(glossary.blacklist)
            versions = pl.Series([_version(bans, each) for each in entries])
            pairs = pairs.with_columns(text=kept + VERSION_MARK + versions)
        elif self.stages.select != TermSelection():
            match = target_matcher(self.glossary).match
            names = [sorted({n for m in match(text) for n in m.entry.targets}) for text in kept]
        pairs = pairs.with_columns(names=pl.Series(names, dtype=pl.List(pl.String)))
        pairs = pairs.with_columns(
            hash=hash_texts(pairs["text"]),
            pair_hash=hash_texts(texts + "\t" + kept),
            grounded=pl.col("names").list.len() > 0,
        )
        write_frame(pairs, shard_path(self.stages.sift, shard))

    def flags(self, shards: Sequence[str]) -> pl.DataFrame:
        paths = (shard_path(self.stages.sifted, shard) for shard in shards)
        return read_frames(paths, _FLAGS, pl.col("reason").is_null()).unique("pair_hash")

    def selected(
        self, limits: Limits, shard: str, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        """A shard's rows. Those that are not to be translated have a `reason`."""
        rows = read_frame(shard_path(self.stages.sifted, shard), columns)
        left_out = ~pl.Series(is_selected(rows, limits, self.settings.seed))
        reason = pl.coalesce("reason", pl.when(left_out).then(pl.lit("not_selected")))
        return rows.with_columns(reason)

    def sentences(self, limits: Limits, shard: str) -> pl.DataFrame:
        rows = self.selected(limits, shard, [*_FLAGS, "hash", "text"]).with_row_index("row")
        wanted = rows.filter(pl.col("reason").is_null())
        return wanted.select("hash", "text", "row", shard=pl.lit(shard))

    def pair(self, translated: Collection[str], shard: str, rows: pl.DataFrame) -> None:
        files, made = self.stages.files, pl.Series([""] * len(rows), dtype=pl.String)
        if files.is_copied:
            made = rows[self._kept].zip_with(rows["reason"].is_null(), made)
        elif shard in translated:
            found = read_frame(shard_path(self.stages.pairs, f"translated/{shard}"))
            made = made.scatter(found["row"], found["translation"].fill_null(""))
        if files.is_distilled:
            flagged = pl.when(made == "").then(pl.lit("flagged"))
            rows = rows.with_columns(pl.coalesce("reason", flagged), target=made)
        else:
            rows = rows.with_columns(source=made)
        rows = rows.select(*PAIRS, "^document$", "reason")
        write_frame(rows, shard_path(self.stages.pairs, shard))


def _version(bans: str, entries: list[Entry]) -> str:
    """`keep` counts only where it is set, so that caches from before it existed still serve."""
    fields = to_jsonable_python(entries)
    said = [{key: value for key, value in e.items() if key != "keep" or value} for e in fields]
    return fingerprint_of(bans, said) if entries else bans


def _entries_in(line: str, glossary: Glossary) -> list[Entry]:
    """Those that the translator may find, with the line's markup or without it."""
    texts = dict.fromkeys((line, read_markup(line).text))
    return [match.entry for text in texts for match in glossary.match(text)]
