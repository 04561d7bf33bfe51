"""What the corpora's weights decide in preparation. `training/mixture.py` does the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from raytm.corpus.settings import Corpus


@dataclass(frozen=True)
class Precedence:
    """Which corpus keeps a pair or a source that several have."""

    order: list[str]
    """Their names. The first to have a pair keeps it."""
    authority: dict[str, float]
    """A source is kept only in the corpora where this is highest."""

    @classmethod
    def of(cls, *groups: Sequence[Corpus]) -> Self:
        """An earlier group comes first, since it is split without regard to a later one."""
        order = [corpus.name for group in groups for corpus in sorted(group, key=_least_used_last)]
        return cls(order, {corpus.name: corpus.authority for group in groups for corpus in group})

    @property
    def has_corrections(self) -> bool:
        return len(set(self.authority.values())) > 1

    def inputs(self) -> list[object]:
        """What it adds to a fingerprint, which is nothing if the recipe's order decides."""
        return [self] if self.has_corrections or self.order != list(self.authority) else []


def _least_used_last(corpus: Corpus) -> tuple[float, ...]:
    start, end = corpus.during
    return -corpus.authority, corpus.is_selected_after_split, -end, start, -corpus.weight


def validation_weights(corpora: Sequence[Corpus]) -> dict[str, float]:
    """The corpora that the default validation set mirrors, which are those that end training."""
    usual = [corpus for corpus in corpora if not corpus.corrects] or corpora
    end = max((corpus.during[1] for corpus in usual), default=1)
    weights = {corpus.name: corpus.weight for corpus in usual if corpus.during[1] == end}
    return weights if len(weights) > 1 else dict.fromkeys(weights, 1.0)
