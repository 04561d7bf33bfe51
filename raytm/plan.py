"""A recipe's stages, each named by a fingerprint of what it depends on."""

from raytm.corpus.folder import DataManifest
from raytm.corpus.plan import DataStages
from raytm.evaluation.settings import OWN_SYSTEM, System
from raytm.evaluation.stage import Exam
from raytm.glossary.glossary import Glossary
from raytm.model import loading
from raytm.model.folder import Description
from raytm.recipe import Recipe
from raytm.runtime.stages import Digests, Stage
from raytm.training.job import Job
from raytm.translation.engines import Step, fingerprint, pin_engine


class Plan:
    """Making a plan reads the glossary and finds every input file, and writes nothing."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe = recipe = recipe.pinned()
        output, languages, init = recipe.output, recipe.languages, recipe.model.init
        self.glossary = Glossary.load(recipe.glossary, languages.source, languages.target)
        self.snapshot = self.glossary.to_json().encode()
        self.digests = digests = Digests(output)
        self.preparation = DataStages(recipe.data_settings(), self.snapshot, output, digests)
        data = self.preparation.data
        self._training = Stage.of(
            output / "stages" / "train",
            data,
            recipe.model.model_dump(exclude_defaults=True, exclude={"init"}),
            recipe.training.without_resources(),
            *[loading.fingerprint(init, digests)] if init else [],
        )
        self.model = Stage.of(output / "models", self._training, recipe.tagging.choose)

        term_sets = [each.name for each in recipe.test if each.kind == "terms"]
        self.exam = Exam(data, self.glossary, recipe.evaluation, term_sets)
        self.scoring: dict[str, Stage] = {}
        """Each system's own scores, so that a new system does not redo the others."""
        if recipe.corpora:
            own = Stage.of(output / "scores", self.model, recipe.evaluation, *term_sets)
            self.scoring[OWN_SYSTEM] = own
        for system in recipe.systems:
            self.scoring[system.name] = Stage.of(
                output / "stages" / "systems",
                data,
                fingerprint(system.engine, digests),
                system.model_dump(exclude={"engine"}),
                recipe.evaluation.model_dump(exclude={"terms"}),
                term_sets,
            )
        parts = self.scoring.values()
        self.scores = Stage.of(output / "scores", *parts) if recipe.systems else own

    def stages(self, until: str | None) -> dict[str, Stage]:
        named = self.preparation.named()
        if until != "data" and self.recipe.corpora:
            named["model"] = self.model
        return named if until else named | {"scores": self.scores}

    def system(self, name: str) -> System:
        """One of the recipe's systems or, once it is trained, its model."""
        if name != OWN_SYSTEM:
            return next(system for system in self.recipe.systems if system.name == name)
        engine = pin_engine([Step(path=self.model.folder)], None, None)
        return System(name=name, engine=engine, terms=self.recipe.evaluation.terms)

    def _describe(self) -> Description:
        recipe, manifest = self.recipe, DataManifest.of(self.preparation.data)
        if recipe.model.init:
            start = loading.describe(recipe.model.init)
        else:
            start = Description(
                source=recipe.languages.source,
                target=recipe.languages.target,
                shape=recipe.model.shape(manifest.rows, recipe.subwords.joint),
                tokeniser="moses+sentencepiece" if recipe.subwords.moses else "sentencepiece",
                tag_style="none",
                choose="first",
            )
        style = recipe.tagging.style if manifest.tagged else start.tag_style
        own = {"tag_style": style, "choose": recipe.tagging.choose}
        return start.model_copy(update=own | recipe.languages.model_dump())

    def job(self) -> Job:
        """What training needs, once the data is prepared."""
        recipe, stages = self.recipe, self.preparation
        return Job(
            data=stages.data,
            vocabulary=stages.vocabulary.folder,
            glossary=stages.glossary,
            checkpoints=self._training.folder,
            model=self.model.folder,
            description=self._describe(),
            network=recipe.model,
            tagging=recipe.tagging,
            settings=recipe.training,
            seed=recipe.seed,
        )
