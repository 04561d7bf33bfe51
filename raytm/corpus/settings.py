"""The recipe's `corpora`, `valid` and `test` sections."""

import math
from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, Self

from pydantic import AliasChoices, Field, NonNegativeInt, PositiveInt, model_validator

from raytm.core.errors import InputError
from raytm.core.settings import Section
from raytm.corpus.files.readers import CorpusFiles
from raytm.corpus.filters.settings import Filters, FilterSettings
from raytm.engines.spec import UNKNOWN_LANGUAGE, EngineChain, pin_engine
from raytm.formats.bilingual import MAX_COLUMNS
from raytm.languages.language import Language
from raytm.translation.modes import MAX_BEAM

Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=100)]
_OF_A_COPY = Filters(swapped=False, untranslated=False, source_language=False)
Share = Annotated[float, Field(ge=0, le=1)]


class NamedFiles(CorpusFiles):
    name: Name
    """Letters, digits, dots and hyphens."""
    engine: EngineChain | None = None
    """Makes the side that the files lack. If they have both, it makes the source side anew."""
    distil: bool = False
    """Have the engine make the target side, although the files have one."""
    beam: int = Field(5, ge=1, le=MAX_BEAM)
    """The beam of `engine`."""

    @model_validator(mode="after")
    def _has_both_sides(self) -> Self:
        if not (self.path or (self.source and self.target) or self.engine):
            raise ValueError(
                f"give `{'target' if self.source else 'source'}` too, or an `engine` to make it"
            )
        if self.distil and not (self.engine and (self.path or self.source)):
            raise ValueError("`distil` needs an `engine`, and a source side for it to translate")
        return self

    @property
    def is_distilled(self) -> bool:
        """Whether its engine translates forward, from the source side."""
        return self.distil or bool(self.source and not self.target)

    @property
    def sides(self) -> list[str]:
        """Those that are taken from its files."""
        return ["source" if self.is_distilled else "target"] if self.engine else super().sides

    @property
    def is_copied(self) -> bool:
        return bool(self.engine) and all(step.copies for step in self.engine or ())

    def pinned(self, source: str, target: str) -> Self:
        """With its engine as it is now, for a recipe from `source` to `target`."""
        if not self.engine:
            return self
        reads = target if self.is_copied or not (self.path or self.source) else None
        languages = (source, target) if self.is_distilled else (reads, source)
        try:
            return self.model_copy(update={"engine": pin_engine(self.engine, *languages)})
        except InputError as error:
            raise InputError(f"the engine of {self.name}: {error}") from None

    def back_translates(self, target: Language) -> bool:
        """Whether its pinned engine reads the target side."""
        reads = self.engine[0].source if self.engine and not self.is_distilled else None
        return reads is not None and Language.of(reads).code == target.code

    def provenance(self, target: Language) -> str:
        """How its pairs come about, once it is pinned."""
        if not self.engine or self.is_copied:
            return "copied" if self.engine else "parallel"
        if self.is_distilled:
            return "distilled"
        return (
            "back-translated"
            if self.back_translates(target)
            else "translated from a third language"
        )

    def written_in(self, source: Language, target: Language) -> tuple[str, str]:
        """The languages of its files."""
        if not self.engine or self.is_distilled or self.back_translates(target):
            return source.tag, target.tag
        return self.engine[0].source or UNKNOWN_LANGUAGE, target.tag


class TestSet(NamedFiles):
    kind: Literal["sentences", "terms"] = "sentences"
    """A set of bare terms is also scored by strict match and sentence BLEU."""


class DomainText(CorpusFiles):
    """Text of the domain: files in one language or both, or a corpus or a set of the recipe."""

    name: str | None = None
    """The name of a corpus or a validation set, instead of files."""

    @model_validator(mode="before")
    @classmethod
    def _from_bare_name(cls, value: object) -> object:
        return value if isinstance(value, Mapping | cls) else {"name": value}

    @model_validator(mode="after")
    def _one_kind_of_files(self) -> Self:
        if sum(map(bool, (self.name, self.path, self.source or self.target))) != 1:
            raise ValueError("give one of a name, `path`, and `source` or `target`")
        return self

    def written_in(self, source: Language, target: Language) -> tuple[str, str]:
        return source.tag, target.tag


class TermSelection(Section):
    grounded: NonNegativeInt | Literal["all"] = "all"
    """How many pairs to take of those with a glossary term on both sides."""
    other: NonNegativeInt | Literal["all"] = "all"
    """How many to take of the rest."""
    per_term: PositiveInt | None = None
    """The most pairs that are taken for the sake of one term."""


class Selection(TermSelection):
    like: DomainText | None = None
    """Take the pairs most like this text, before any are selected by their terms."""
    pairs: PositiveInt | None = None
    """How many pairs `like` takes."""

    @model_validator(mode="after")
    def _like_has_a_count(self) -> Self:
        if bool(self.like) != bool(self.pairs):
            raise ValueError("`like` and `pairs` go together, as in {like: medline, pairs: 50000}")
        return self

    @property
    def by_terms(self) -> TermSelection:
        return TermSelection(grounded=self.grounded, other=self.other, per_term=self.per_term)


class Holdout(Section):
    valid: NonNegativeInt = 0
    test: NonNegativeInt = 0
    by: int | str | None = None
    """Hold out whole documents: `file`, or the column that names each row's document."""

    @model_validator(mode="after")
    def _by_is_usable(self) -> Self:
        if self.by is not None and not (self.valid or self.test):
            raise ValueError("`by` needs a number of pairs in `valid` or `test`")
        if self.by == "" or (isinstance(self.by, int) and not 1 <= self.by <= MAX_COLUMNS):
            raise ValueError("`by` is file, a column's name, or its number counted from 1")
        return self


class Corpus(NamedFiles):
    select: Selection = Selection()
    """With an engine, this comes before translating, and goes by the side that is kept."""
    weight: float = Field(1.0, gt=0, le=1000, validation_alias=AliasChoices("weight", "repeat"))
    """How many times an epoch has each pair. It may be a fraction."""
    during: tuple[Share, Share] = (0.0, 1.0)
    """The fractions of training between which it is used, such as [0, 0.7] for early only."""
    corrects: bool | None = None
    """Whether its pairs replace others with the same source. By default, if weight is above 1."""
    filters: FilterSettings = Filters()
    """Keys that differ from the recipe's `filters`, or false for none."""
    holdout: Holdout = Holdout()
    """Pairs to set aside as a validation or test set with this corpus's name."""

    @model_validator(mode="before")
    @classmethod
    def _has_one_weight(cls, value: object) -> object:
        if isinstance(value, Mapping) and {"weight", "repeat"} <= value.keys():
            raise ValueError("`repeat` is another name for `weight`; give only one of them")
        return value

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        if self.during[0] >= self.during[1]:
            raise ValueError("`during` must start before it ends, as in [0, 0.7]")
        if self.corrects and self.engine:
            raise ValueError("an engine's text cannot correct other corpora; remove `corrects`")
        if self.holdout.by not in (None, "file") and not self.path:
            raise ValueError("only a table in `path` has columns; set holdout.by to file")
        return self

    def filters_under(self, recipe: Filters) -> Filters:
        filters = self.filters.over(recipe)
        return _OF_A_COPY.over(filters) if self.is_copied else filters

    @property
    def copies(self) -> int:
        """How many rows each pair becomes. An epoch takes as many of them as `weight` asks for."""
        return math.ceil(self.weight)

    @property
    def authority(self) -> float:
        """Its pairs replace those with the same source in any corpus where this is lower."""
        # A pair that is itself left out, for all of training or for its end, can replace no other.
        is_trusted = not self.engine and self.select == Selection() and self.during[1] == 1
        corrects = self.weight > 1 and is_trusted if self.corrects is None else self.corrects
        return self.weight if corrects else 0.0

    @property
    def selects_by_terms(self) -> bool:
        return self.select.by_terms != TermSelection()

    @property
    def is_selected_after_split(self) -> bool:
        """A synthetic corpus is selected by terms before it is translated."""
        return self.selects_by_terms and not self.engine

    def domain_among(self, others: Sequence[NamedFiles]) -> NamedFiles | DomainText | None:
        """The files that `select.like` means. A name means the first of `others` to have it."""
        if not (like := self.select.like):
            return None
        named = (each for each in others if each.name == like.name and each is not self)
        if not (found := next(named, None) if like.name else like):
            raise ValueError(
                f"select.like of {self.name} names {like.name}, which is no other corpus or "
                "validation set; for a file, write {path: FILE}, {source: FILE} or {target: FILE}"
            )
        if set(found.sides).isdisjoint(self.sides):
            raise ValueError(
                f"select.like of {self.name} needs {self.sides[0]} text, since an engine makes "
                "the other side"
            )
        return found
