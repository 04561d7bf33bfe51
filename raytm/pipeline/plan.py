"""A recipe's stages, each named by a fingerprint of what it depends on."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from raytm.core.digests import Digests, HashedFile
from raytm.core.libraries import library_versions
from raytm.core.stages import Stage, fingerprint_of
from raytm.core.storage import check_bucket, relative
from raytm.corpus.folder import DataManifest
from raytm.corpus.near import Retrieval
from raytm.corpus.plan import DataStages
from raytm.engines.spec import EngineSpec, fingerprint
from raytm.evaluation import estimator
from raytm.evaluation.settings import MODEL_SYSTEM, System
from raytm.evaluation.stage import EvaluationSets
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.languages.morphology import EARLIER_VERSIONS, VERSION
from raytm.model import loading
from raytm.model.description import Description
from raytm.model.folder import GLOSSARY_FILE, read_glossary
from raytm.model.versions import Provenance, Verdict, Version, Versions
from raytm.pipeline.recipe import Recipe
from raytm.release.registry import Registry
from raytm.report.page import ReportInputs
from raytm.training.job import Job
from raytm.training.mixture import Use
from raytm.translation.modes import Mode

_KEPT_BEST = 5
"""Up to this number, another `average_best` needs no training."""


@dataclass(frozen=True)
class Scoring:
    evaluation_sets: EvaluationSets
    parts: Sequence[tuple[Stage, System]]
    """Each system's own scores, so that a new system does not redo the others."""
    whole: Stage
    model_files: Sequence[HashedFile]

    @property
    def stages(self) -> list[Stage]:
        return [*(stage for stage, _ in self.parts), self.whole]


class Plan:
    """Making a plan reads the glossary and finds every input file, and writes nothing."""

    def __init__(self, recipe: Recipe, glossary: Glossary | None = None) -> None:
        output, languages = recipe.output, recipe.languages
        check_bucket(output)
        self.recipe = recipe = recipe.pinned()
        if glossary is None:
            glossary = Glossary.load(recipe.glossary, languages.source, languages.target)
        self.glossary = glossary = glossary.within(recipe.domain)
        self.digests = digests = Digests(output)
        start = [loading.fingerprint(recipe.model.init, digests)] if recipe.model.init else []
        network = recipe.model.model_dump(exclude_defaults=True, exclude={"init"})
        self._network, self._start = network, start
        uses = {c.name: Use(c.weight / c.copies, *c.during) for c in recipe.corpora}
        self._uses = {name: use for name, use in uses.items() if use != Use()}
        made = [each.provenance for each in Versions.read(output).by_number.values()]
        # raytm 0.2 stored only a glossary's wording, and its models stay until an input changes.
        early = {m.inputs for m in made if m.libraries.get("raytm", "0.2.").startswith("0.2.")}
        if early:
            self._name_stages(glossary.to_json(wording_only=True), early)
        if not early or self.model.fingerprint not in early:
            self._name_stages(glossary.to_json(), {each.inputs for each in made})
        self._logs = Stage(output / "tensorboard" / self.model.fingerprint)
        self.scoring = self._scoring(self.model, self.preparation.data)

        self.inputs = self.model.fingerprint
        """Changes with the glossary, the corpora, and the keys that decide the model."""
        shape = {key: value for key, value in network.items() if key != "dropout"}
        self.design = fingerprint_of(languages, recipe.subwords, shape, start)
        self.attempt = fingerprint_of(self.inputs, recipe.release.gate())

    def _name_stages(self, snapshot: str, released: set[str]) -> None:
        """What an earlier morphology made stays in use, so an upgrade alone trains no model."""
        recipe, self.snapshot = self.recipe, snapshot.encode()
        for morphology in *EARLIER_VERSIONS, (VERSION,):
            self.preparation: DataStages = DataStages(
                recipe.data_settings(), self.snapshot, recipe.output, self.digests, morphology
            )
            self.retrieval: Retrieval | None = self._retrieval()
            self.model: Stage = self._model(recipe.training.average_best)
            if self.preparation.data.done or self.model.fingerprint in released:
                break

    def _retrieval(self) -> Retrieval | None:
        if not (names := self.recipe.memory.learnt_from):
            return None
        stage = Stage.of(self.recipe.output / "stages" / "retrieve", *self.preparation.rows, names)
        return Retrieval(stage, self.preparation.data, names)

    @property
    def data_stages(self) -> list[Stage]:
        return [*self.preparation.all(), *([self.retrieval.stage] if self.retrieval else [])]

    def _training(self, average_best: int, *more: object) -> Stage:
        settings = self.recipe.training.model_copy(update={"average_best": average_best})
        inputs = self.preparation.data, self._network, settings.without_resources(), *self._start
        uses: list[object] = [self._uses] if self._uses else []
        uses += [self.retrieval.stage] if self.retrieval else []
        return Stage.of(self.recipe.output / "stages" / "train", *inputs, *uses, *more)

    def _model(self, average_best: int) -> Stage:
        training = self._training(average_best)
        return Stage.of(self.recipe.output / "models", training, self.recipe.tagging.choose)

    def only_averages_anew(self, version: Provenance) -> bool:
        """Whether a version was made of these inputs, but for `training.average_best`."""
        counts = range(1, _KEPT_BEST + 1)
        return any(self._model(count).fingerprint == version.inputs for count in counts)

    def _checkpoints(self) -> tuple[Stage, int]:
        """Their stage, and how many of the best validations it keeps."""
        averaged = self.recipe.training.average_best
        # Release 4015f59 kept just those that it averaged, and so does a run that averages more.
        if averaged > _KEPT_BEST or self._training(averaged).folder.exists():
            return self._training(averaged), averaged
        return self._training(1, _KEPT_BEST), _KEPT_BEST

    def stages(self, until: str | None) -> dict[str, Stage]:
        named = self.preparation.named()
        if self.retrieval:
            named["retrieve"] = self.retrieval.stage
        if until != "data" and self.recipe.corpora:
            named["model"] = self.model
        return named if until else named | {"scores": self.scoring.whole}

    def files(self) -> list[Path]:
        """The corpora's and the sets' files."""
        return [file.path for file in self.preparation.input_files]

    def _scoring(self, model: Stage, data: Stage) -> Scoring:
        recipe, output = self.recipe, self.recipe.output
        term_sets = [each.name for each in recipe.test if each.kind == "terms"]
        parts, memory = [], recipe.memory
        files = [(self.digests.of(each.path), each.columns, each.encoding) for each in memory.files]
        reused = [memory.corpora, files, memory.near] if memory.corpora or files else []
        if recipe.corpora:
            stage = Stage.of(output / "scores", model, recipe.evaluation, *term_sets, *reused)
            parts.append((stage, _model_as_system(model, recipe.evaluation.terms)))
        for system in recipe.systems:
            stage = Stage.of(
                output / "stages" / "systems",
                data,
                fingerprint(system.engine, self.digests),
                system.model_dump(exclude={"engine"}),
                recipe.evaluation.model_dump(exclude={"terms"}),
                term_sets,
                *reused,
            )
            parts.append((stage, system))
        comet = recipe.evaluation.comet
        judges = [estimator.fingerprint(comet, self.digests)] if comet else []
        whole = Stage.of(output / "scores", *dict(parts), *judges)
        evaluation_sets = EvaluationSets(
            data, self.glossary, recipe.evaluation, term_sets, memory=memory
        )
        whole = whole if recipe.systems or comet else parts[0][0]
        return Scoring(evaluation_sets, parts, whole, self.preparation.model_files)

    def scoring_of(self, version: Provenance) -> Scoring:
        output = self.recipe.output
        return self._scoring(Stage(output / version.model), Stage(output / version.data))

    def gate_of(
        self, version: Provenance, data: Stage, names: Sequence[str] | None
    ) -> tuple[Stage, System, EvaluationSets]:
        """The scoring of a version on some of `data`'s validation sets, with today's glossary."""
        recipe, model = self.recipe, Stage(self.recipe.output / version.model)
        mode, settings = recipe.release.terms, recipe.evaluation
        stage = Stage.of(
            recipe.output / "stages" / "gate", model, data, names, self.inputs, mode, settings
        )
        names = names or list(DataManifest.of(data).valid)
        return (
            stage,
            _model_as_system(model, [mode]),
            EvaluationSets(data, self.glossary, settings, valid=names),
        )

    def provenance(self) -> Provenance:
        output, stages = self.recipe.output, self.preparation
        model = relative(self.model.folder, output)
        needed = [
            *self.stages("data").values(),
            self._logs,
            *(stage for stage, _ in self.scoring.parts),
        ]
        needed += [stage for each in stages.synthetic.values() for stage in (each.read, each.sift)]
        return Provenance(
            model=model,
            data=relative(stages.data.folder, output),
            inputs=self.inputs,
            design=self.design,
            glossary={"path": f"{model}/{GLOSSARY_FILE}", "entries": len(self.glossary)},
            recipe=self.recipe.as_written,
            files={str(file.path): file.digest for file in stages.input_files},
            stages=[relative(stage.folder, output) for stage in needed],
            libraries=library_versions(),
        )

    def report_inputs(
        self, scores: Path, version: Version | None, verdict: Verdict | None = None
    ) -> ReportInputs:
        """What the report on these scores is about. A version keeps the gate's last verdict."""
        output, target = self.recipe.output, Language.of(self.recipe.languages.target)
        kinds = {corpus.name: corpus.provenance(target) for corpus in self.recipe.corpora}
        if not version:
            return ReportInputs(output, self.preparation.data, scores, self.glossary, kinds)
        earlier = None
        if verdict := verdict or version.verdict:
            other = Registry(output).versions.by_number[verdict.against]
            earlier = None if other.pruned else read_glossary(output / other.provenance.model)
        data, model = Stage(output / version.provenance.data), output / version.provenance.model
        return ReportInputs(
            output, data, scores, self.glossary, kinds, model, version.number, verdict, earlier
        )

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
        tags = {
            "tag_style": style,
            "choose": recipe.tagging.choose,
            "matches": bool(self.retrieval),
        }
        return start.model_copy(update=tags | recipe.languages.model_dump())

    def job(self) -> Job:
        """What training needs, once the data is prepared."""
        recipe, stages = self.recipe, self.preparation
        checkpoints, kept_best = self._checkpoints()
        return Job(
            data=stages.data,
            vocabulary=stages.vocabulary.folder,
            glossary=stages.glossary,
            checkpoints=checkpoints.folder,
            model=self.model.folder,
            logs=self._logs.folder,
            description=self._describe(),
            network=recipe.model,
            tagging=recipe.tagging,
            settings=recipe.training,
            seed=recipe.seed,
            kept_best=kept_best,
            uses=self._uses,
            retrieval=self.retrieval,
        )


def _model_as_system(model: Stage, modes: list[Mode]) -> System:
    return System(name=MODEL_SYSTEM, engine=[EngineSpec(path=model.folder)], terms=modes)
