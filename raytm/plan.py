"""A recipe's stages, each named by a fingerprint of what it depends on."""

from raytm.corpus.folder import DataManifest
from raytm.corpus.plan import DataStages
from raytm.glossary.glossary import Glossary
from raytm.model.folder import GLOSSARY_FILE, Description
from raytm.recipe import Recipe
from raytm.runtime.stages import Digests, Stage
from raytm.training.job import Job


class Plan:
    """Making a plan reads the glossary and finds every input file, and writes nothing."""

    def __init__(self, recipe: Recipe) -> None:
        self.recipe, output, languages = recipe, recipe.output, recipe.languages
        self.glossary = Glossary.load(recipe.glossary, languages.source, languages.target)
        # The run works on this copy, so the user may edit the glossary meanwhile.
        self.snapshot = self.glossary.to_json().encode()
        self.digests = Digests(output)
        self.preparation = DataStages.of(
            recipe.data_settings(), self.snapshot, output, self.digests
        )
        self._training = Stage.of(
            output / "stages" / "train",
            self.preparation.data,
            recipe.model.model_dump(exclude_defaults=True),
            recipe.training.without_resources(),
        )
        self.model = Stage.of(output / "models", self._training, recipe.tagging.choose)
        self.scores = Stage.of(output / "scores", self.model, recipe.evaluation)

    def stages(self, until: str | None) -> dict[str, Stage]:
        named = self.preparation.named() | {"model": self.model, "scores": self.scores}
        return dict(list(named.items())[: list(named).index(until or "scores") + 1])

    def job(self) -> Job:
        """What training needs, once the data is prepared."""
        recipe, stages = self.recipe, self.preparation
        manifest = DataManifest.of(stages.data)
        description = Description(
            source=recipe.languages.source,
            target=recipe.languages.target,
            shape=recipe.model.shape(manifest.rows, recipe.subwords.joint),
            tokeniser="moses+sentencepiece" if recipe.subwords.moses else "sentencepiece",
            tag_style=recipe.tagging.style if manifest.tagged else "none",
            choose=recipe.tagging.choose,
        )
        return Job(
            data=stages.data,
            vocabulary=stages.vocabulary.folder,
            glossary=stages.match.folder / GLOSSARY_FILE,
            checkpoints=self._training.folder,
            model=self.model.folder,
            description=description,
            network=recipe.model,
            tagging=recipe.tagging,
            settings=recipe.training,
            seed=recipe.seed,
        )
