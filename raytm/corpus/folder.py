"""The data folder: the Parquet that preparation hands to training, and its manifest."""

from collections.abc import Container
from pathlib import PurePosixPath
from typing import Literal

import polars as pl
from pydantic import BaseModel

from raytm.core.records import read_record
from raytm.core.stages import Stage
from raytm.model.settings import TagStyle

SPAN = pl.Struct(
    {
        "source": pl.String,
        "target": pl.String,
        "start": pl.Int32,
        "end": pl.Int32,
        "target_start": pl.Int32,
        "target_end": pl.Int32,
    }
)
SPANS = pl.List(SPAN)
PAIRS = pl.Schema({"corpus": pl.String, "line": pl.Int64, "source": pl.String, "target": pl.String})
REJECTED = pl.Schema([*PAIRS.items(), ("reason", pl.String)])
ROWS = pl.Schema(
    [
        *PAIRS.items(),
        ("terms", SPANS),
        ("mined", SPANS),
        ("tags", SPANS),
        ("tagged_source", pl.String),
        ("length", pl.Int32),
    ]
)


class CorpusCounts(BaseModel):
    """`read` is `kept` plus all that was rejected; `rows` is `kept` times `weight`, rounded up."""

    read: int
    rejected: dict[str, int]
    kept: int
    grounded: int
    """Kept pairs with a glossary term on both sides."""
    rows: int
    tagged: int
    """Rows with at least one tag."""


class FilterSample(BaseModel):
    """A sample of a corpus, with each pair's `scores`, and the thresholds that were applied."""

    path: str
    thresholds: dict[str, float]


class Encoding(BaseModel):
    """How the rows become subwords."""

    source: str
    target: str
    tag_style: TagStyle
    moses: bool
    vocabulary: str = "vocabulary"


class DataManifest(BaseModel):
    """manifest.json of a data folder. Paths are relative to that folder."""

    format: Literal[1] = 1
    corpora: dict[str, CorpusCounts]
    train: list[str]
    rejected: list[str]
    valid: dict[str, str]
    test: dict[str, str]
    terms: str
    """How many training rows hold each source term."""
    coverage: str | None = None
    """The terms without an example, and those that an engine lost."""
    filters: dict[str, FilterSample] = {}
    encoding: Encoding | None = None
    cache: list[str]
    """Private: the training rows again, with their ids, in a form that workers map into memory."""
    cached_tags: dict[str, str] = {}
    """Private: for each file of `cache` that lacks its terms and tags, the file that has them."""

    @classmethod
    def of(cls, data: Stage) -> "DataManifest":
        return read_record(cls, data.manifest_path)

    def train_of(self, corpora: Container[str]) -> list[str]:
        """The training files of these corpora. A shard's name is its corpus's, and a number."""
        return [p for p in self.train if PurePosixPath(p).stem.rpartition("-")[0] in corpora]

    @property
    def rows(self) -> int:
        return sum(counts.rows for counts in self.corpora.values())

    @property
    def tagged(self) -> int:
        return sum(counts.tagged for counts in self.corpora.values())
