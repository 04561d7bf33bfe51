"""The recipe: one YAML file that describes one model."""

from collections import Counter
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, model_validator

from raytm.corpus.plan import DataSettings
from raytm.corpus.settings import Cleaning, Corpus, NamedFiles
from raytm.evaluation.settings import EvaluationSettings
from raytm.glossary.glossary import GlossaryFile
from raytm.model.settings import ModelSettings, SubwordSettings, TaggingSettings
from raytm.runtime.errors import InputError
from raytm.runtime.settings import LocalPath, Section
from raytm.text.language import Language
from raytm.training.settings import TrainingSettings


def _canonical(tag: str) -> str:
    try:
        return Language.of(tag).tag
    except InputError as error:
        raise ValueError(str(error)) from None


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


class Languages(Section):
    """BCP 47 tags, such as fr, pt-BR or zh-Hans."""

    source: Annotated[str, AfterValidator(_canonical)]
    target: Annotated[str, AfterValidator(_canonical)]


class Recipe(Section):
    version: Literal[1] = 1
    languages: Languages
    output: LocalPath
    seed: NonNegativeInt = 1
    glossary: Annotated[list[GlossaryFile], BeforeValidator(_listed)] = Field([])
    """A later file overrides an earlier one."""
    corpora: list[Corpus] = Field(min_length=1)
    valid: list[NamedFiles] = Field([])
    test: list[NamedFiles] = Field([])
    cleaning: Cleaning = Cleaning()
    tagging: TaggingSettings = TaggingSettings()
    subwords: SubwordSettings = SubwordSettings()
    model: ModelSettings = ModelSettings()
    training: TrainingSettings = TrainingSettings()
    evaluation: EvaluationSettings = EvaluationSettings()

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        for key, sets in ("corpora", self.corpora), ("valid", self.valid), ("test", self.test):
            held = [c for c in self.corpora if getattr(c.holdout, key, 0)]
            for name, count in Counter(each.name for each in (*sets, *held)).items():
                if count > 1:
                    raise ValueError(f"{key} has the name {name} twice; rename one")
        if self.model.tie_embeddings and not self.subwords.joint:
            raise ValueError("model.tie_embeddings needs subwords.joint; change one of them")
        for rows in (0, 10**9):
            self.model.shape(rows, self.subwords.joint)
        return self

    def data_settings(self) -> DataSettings:
        return DataSettings(
            source=Language.of(self.languages.source),
            target=Language.of(self.languages.target),
            seed=self.seed,
            corpora=self.corpora,
            valid=self.valid,
            test=self.test,
            cleaning=self.cleaning,
            subwords=self.subwords,
            tagging=self.tagging,
        )
