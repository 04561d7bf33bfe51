"""Stages that belong together, each with what it needs to know. `plan` names them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from raytm.core.digests import HashedFile
from raytm.core.stages import Stage
from raytm.corpus.files.shards import shard_path
from raytm.corpus.filters.scoring import NEAR_COPY, Scorer
from raytm.corpus.settings import Corpus, DomainText, NamedFiles, TermSelection
from raytm.corpus.weights import Precedence
from raytm.languages.language import Language


@dataclass(frozen=True)
class Filtering:
    """The stage that scores a corpus's `pairs`, and how the later stages judge them."""

    scorer: Scorer
    thresholds: Mapping[str, float]
    pairs: Stage
    stage: Stage

    @property
    def sample(self) -> Path:
        return shard_path(self.stage, "sample")

    @property
    def near_copy(self) -> float | None:
        filters = self.scorer.filters
        return filters.threshold("near_copy", NEAR_COPY) if filters.is_on("near_copy") else None

    def inputs(self) -> list[object]:
        """What judging adds to a fingerprint, which is nothing if the filters are off."""
        twins = self.scorer.filters.is_on("near_duplicate"), self.near_copy
        return [[*self.thresholds.items()], twins] if self.scorer.is_on or self.near_copy else []


@dataclass(frozen=True)
class LikeSelection:
    """The stage that takes those `pairs` of the stage `before` it that are most like a domain."""

    domain: NamedFiles | DomainText
    hashed: Sequence[HashedFile]
    sides: dict[str, Language]
    pairs: int
    before: Stage
    thresholds: Mapping[str, float]
    """Those for the scores of `before`."""
    stage: Stage


@dataclass(frozen=True)
class Synthesis:
    """The stages of a corpus or a set of which an engine makes one side."""

    files: NamedFiles
    select: TermSelection
    read: Stage
    sift: Stage
    like: LikeSelection | None
    pairs: Stage
    cache: Path
    """All that this version of the engine has translated."""

    @property
    def sifted(self) -> Stage:
        """The rows among which terms select."""
        return self.like.stage if self.like else self.sift


@dataclass(frozen=True)
class Group:
    """Corpora that are deduplicated, measured and matched together."""

    corpora: Sequence[Corpus]
    precedence: Precedence
    split: Stage
    measure: Stage
    match: Stage

    def kept(self, shard: str) -> Path:
        """The pairs of a shard that are left to train on."""
        return shard_path(self.split, f"kept/{shard}")

    def measured(self, shard: str) -> Path:
        """Their text with all that `measure` adds, in the form that training maps."""
        return self.measure.folder / f"{shard}.arrow"
