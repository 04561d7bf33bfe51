"""The recipe: one YAML file that describes one model."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, NonNegativeInt, PrivateAttr, model_validator

from raytm.core.settings import Location, Section, listed
from raytm.corpus.filters.settings import Cleaning, Filters, FilterSettings
from raytm.corpus.plan import DataSettings
from raytm.corpus.settings import Corpus, NamedFiles, TestSet
from raytm.engines.spec import pin_engine
from raytm.evaluation.settings import MODEL_SYSTEM, EvaluationSettings, System
from raytm.glossary.files import GlossaryFile
from raytm.languages.language import Language, LanguageTag
from raytm.memory.settings import MemorySettings
from raytm.model.hub import local_folder
from raytm.model.loading import describe, pin
from raytm.model.settings import ModelSettings, SubwordSettings, TaggingSettings
from raytm.model.spec import ModelSpec
from raytm.release.settings import ReleaseSettings
from raytm.training.settings import TrainingSettings


class Languages(Section):
    """BCP 47 tags, such as fr or pt-BR. A list of targets makes one recipe for each."""

    source: LanguageTag
    target: LanguageTag


class Recipe(Section):
    version: Literal[1] = 1
    languages: Languages
    output: Location
    seed: NonNegativeInt = 1
    glossary: Annotated[list[GlossaryFile], BeforeValidator(listed)] = Field([])
    """A later file overrides an earlier one."""
    domain: Annotated[list[str], BeforeValidator(listed)] = Field([])
    """The glossary's domains that apply, beside its entries that have none. By default, all do."""
    corpora: list[Corpus] = Field([])
    """Without any, nothing is trained, and only `systems` are scored."""
    valid: list[NamedFiles] = Field([])
    test: list[TestSet] = Field([])
    memory: MemorySettings = MemorySettings()
    cleaning: Cleaning = Cleaning()
    filters: FilterSettings = Filters()
    """False turns them all off."""
    tagging: TaggingSettings = TaggingSettings()
    subwords: SubwordSettings = SubwordSettings()
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    evaluation: EvaluationSettings = EvaluationSettings()
    systems: list[System] = Field([])
    release: ReleaseSettings = ReleaseSettings()
    _written: dict[str, Any] = PrivateAttr(default_factory=dict)

    @property
    def as_written(self) -> dict[str, Any]:
        """The keys of its files, with their variables left in."""
        return self._written

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        for key, sets in ("corpora", self.corpora), ("valid", self.valid), ("test", self.test):
            held = [c for c in self.corpora if getattr(c.holdout, key, 0)]
            for name, count in Counter(each.name for each in (*sets, *held)).items():
                if count > 1:
                    raise ValueError(f"{key} has the name {name} twice; rename one")
        names = [MODEL_SYSTEM, *(system.name for system in self.systems)]
        if len(set(names)) < len(names):
            raise ValueError(f"each of systems needs a name of its own, other than {MODEL_SYSTEM}")
        if not self.corpora and not (self.systems and (self.test or self.valid)):
            raise ValueError("add corpora to train on, or systems and a test set to score them on")
        if self.model.init and self.model.init.path == self.output:
            raise ValueError(
                "model.init is the run's own output; use `raytm retrain` to go on from it"
            )
        if self.model.tie_embeddings and not self.subwords.joint:
            raise ValueError("model.tie_embeddings needs subwords.joint; change one of them")
        for rows in (0, 10**9):
            self.model.shape(rows, self.subwords.joint)
        return self

    @model_validator(mode="after")
    def _corpora_agree(self) -> Self:
        written = [corpus.name for corpus in self.corpora if not corpus.engine]
        for name in set(self.memory.corpora).difference(written):
            raise ValueError(
                f"memory.corpora names {name}, which is no corpus that people translated; "
                "give a corpus's name, or put a file in memory.files"
            )
        covered = 0.0
        for corpus in sorted(self.corpora, key=lambda corpus: corpus.during):
            corpus.domain_among([*self.corpora, *self.valid])
            if corpus.during[0] <= covered:
                covered = max(covered, corpus.during[1])
        if self.corpora and covered < 1:
            raise ValueError(f"no corpus is in use after {covered:g} of training; widen a `during`")
        return self

    def pinned(self) -> Self:
        """The recipe with each model that it names as that model is now."""
        source, target = self.languages.source, self.languages.target
        keys: dict[str, object] = {
            key: [files.pinned(source, target) for files in getattr(self, key)]
            for key in ("corpora", "valid", "test")
        }
        keys["systems"] = [
            system.model_copy(update={"engine": pin_engine(system.engine, source, target)})
            for system in self.systems
        ]
        if self.model.init:
            init = pin(self.model.init, source, target)
            start = describe(init)
            self.model.check_fits(start.shape, init)
            keys["model"] = ModelSettings(init=init, dropout=self.model.dropout)
            keys["subwords"] = SubwordSettings(moses=start.moses)
            keys["training"] = self.training.for_fine_tuning(start.network)
        return self.model_copy(update=keys)

    def model_folders(self) -> list[Path]:
        users: list[NamedFiles | System] = [*self.corpora, *self.valid, *self.test, *self.systems]
        models = [self.model.init, *(step for user in users for step in user.engine or ())]
        return [path for model in models if model and (path := model.path or local_folder(model))]

    def fine_tuning_from(self, model: Path) -> Self:
        """The recipe that fine-tunes this model, which the recipe itself made earlier."""
        keys, later = (
            t.model_dump(exclude_unset=True) for t in (self.training, self.release.training)
        )
        if self.training.learning_rate and not self.model.init:
            # That rate was chosen for this optimiser.
            keys["optimizer"] = self.training.optimizer
        if later.get("max_epochs"):
            keys["min_epochs"] = min(self.training.min_epochs, later["max_epochs"])
        network = ModelSettings(init=ModelSpec(path=model), dropout=self.model.dropout)
        return self.model_copy(
            update={"model": network, "training": TrainingSettings(**keys | later)}
        )

    def data_settings(self) -> DataSettings:
        return DataSettings(
            source=Language.of(self.languages.source),
            target=Language.of(self.languages.target),
            seed=self.seed,
            corpora=self.corpora,
            valid=self.valid,
            test=self.test,
            cleaning=self.cleaning,
            filters=self.filters,
            subwords=self.subwords,
            tagging=self.tagging,
            init=self.model.init,
        )
