"""A run's last stage: translating its test sets on Ray actors, and scoring the translations."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.cluster.translating import engine_workers, translate_on_actors
from raytm.core.progress import progress_bar
from raytm.core.stages import Stage
from raytm.core.storage import copy_file, write_bytes, write_json
from raytm.corpus.files.shards import read_frame, read_frames
from raytm.corpus.folder import DataManifest
from raytm.evaluation.bare_terms import score_terms
from raytm.evaluation.estimator import estimate
from raytm.evaluation.folder import (
    COSTS_FILE,
    SCORES_FILE,
    Cost,
    ScoresFile,
    read_costs,
    read_scores,
    translation_file,
    with_sentences,
)
from raytm.evaluation.score import count_terms, score
from raytm.evaluation.settings import EvaluationSettings, System
from raytm.glossary.glossary import Glossary
from raytm.languages.language import Language
from raytm.memory.files import index_of
from raytm.memory.memory import Memory
from raytm.memory.settings import MemorySettings
from raytm.segments.results import TokenUsage, Translation
from raytm.translation.modes import Mode


@dataclass(frozen=True)
class EvaluationSets:
    """What every system of a run is scored on."""

    data: Stage
    glossary: Glossary
    settings: EvaluationSettings
    term_sets: Collection[str] = ()
    """The test sets whose lines are bare terms."""
    valid: Collection[str] = ()
    """Validation sets to use, in place of the test sets."""
    memory: MemorySettings | None = None


def _load_memory(sets: EvaluationSets, manifest: DataManifest) -> Memory | None:
    """A corpus gives its training rows, and so none of the pairs that were held out of it."""
    if not (settings := sets.memory):
        return None
    paths = [sets.data.folder / path for path in manifest.train_of(settings.corpora)]
    rows = read_frames(paths, ["source", "target"]).unique(maintain_order=True) if paths else None
    memory = Memory(() if rows is None else rows.iter_rows(), settings.near)
    source, target = sets.glossary.source, sets.glossary.target
    for file in settings.files:
        memory.add(index_of(file, source, target), str(file.path), target)
    return memory


def evaluate(
    stage: Stage, system: System, evaluation_sets: EvaluationSets, cluster: Cluster
) -> None:
    """Score a system. Its engine is pinned, or is a model folder."""
    data, glossary, manifest = (
        evaluation_sets.data,
        evaluation_sets.glossary,
        DataManifest.of(evaluation_sets.data),
    )
    on = "test" if manifest.test and not evaluation_sets.valid else "valid"
    paths = getattr(manifest, on)
    sets = {name: read_frame(data.folder / paths[name]) for name in evaluation_sets.valid or paths}
    modes = list(dict.fromkeys(system.terms))[: None if glossary else 1]
    seen = set(read_frame(data.folder / manifest.terms)["source"])
    beam, memory = evaluation_sets.settings.beam, _load_memory(evaluation_sets, manifest)
    translations, costs = _translate(sets, modes, system, glossary, memory, beam, cluster)
    write_json(stage.folder / COSTS_FILE, [each.model_dump() for each in costs])
    scores = []
    with progress_bar("score", len(translations)) as update:
        for (name, mode), lines in translations.items():
            sources, references = (sets[name][side].to_list() for side in ("source", "target"))
            texts = sources, references, [*map(str, lines)]
            languages = glossary.source, glossary.target
            unseen = count_terms(*texts, glossary, lambda entry: entry.source not in seen)
            metrics = {
                **score(*texts, *languages, glossary, tokenize=evaluation_sets.settings.tokenize),
                **{f"unseen_{key}": count for key, count in unseen._asdict().items()},
                "flagged": sum(bool(line.flags or line.error) for line in lines),
            }
            if on == "test" and name in evaluation_sets.term_sets:
                metrics |= score_terms(*texts[1:], Language.of(glossary.target))
            scores.append({"system": system.name, "test": name, "terms": mode, **metrics})
            content = "".join(f"{line}\n" for line in lines)
            write_bytes(stage.folder / translation_file(system.name, name, mode), content.encode())
            update(advance=1)
    file = ScoresFile.model_validate({"on": on, "scores": scores})
    write_json(stage.folder / SCORES_FILE, file.model_dump())
    stage.finish({})


def gather(
    stage: Stage, parts: Sequence[Stage], evaluation_sets: EvaluationSets, cluster: Cluster
) -> None:
    """Put several systems' scores and translations in one folder, and add COMET's."""
    files = [read_scores(part.folder / SCORES_FILE) for part in parts]
    for part, file in zip(parts, files, strict=True):
        for row in file.scores:
            name = translation_file(row["system"], row["test"], row["terms"])
            copy_file(part.folder / name, stage.folder / name)
    costs = [each.model_dump() for part in parts for each in read_costs(part.folder).values()]
    write_json(stage.folder / COSTS_FILE, costs)
    whole = ScoresFile(on=files[0].on, scores=[row for file in files for row in file.scores])
    if evaluation_sets.settings.comet:
        scored = with_sentences(whole, stage.folder, evaluation_sets.data)
        texts = [(each.sources, each.translations, each.references) for each in scored]
        for row, mean in zip(
            whole.scores, estimate(evaluation_sets.settings.comet, texts, cluster), strict=True
        ):
            row["comet"] = mean
    write_json(stage.folder / SCORES_FILE, whole.model_dump())
    stage.finish({})


def _translate(
    sets: Mapping[str, pl.DataFrame],
    modes: Sequence[Mode],
    system: System,
    glossary: Glossary,
    memory: Memory | None,
    beam: int,
    cluster: Cluster,
) -> tuple[dict[tuple[str, Mode], list[Translation]], list[Cost]]:
    engine, seconds = system.engine, dict.fromkeys(modes, 0.0)
    sources = sorted({line for pairs in sets.values() for line in pairs["source"]})
    sources.sort(key=len, reverse=True)
    size = min(step.batch_lines for step in engine)
    starts = range(0, len(sources), size)
    batches = [(sources[start : start + size], mode) for mode in modes for start in starts]
    workers = engine_workers(cluster, len(batches), engine)
    done: dict[tuple[str, Mode], Translation] = {}
    with progress_bar("translate", len(batches)) as update:
        results = translate_on_actors(cluster, workers, engine, glossary, beam, batches, memory)
        for (lines, mode), batch in zip(batches, results, strict=True):
            done.update(zip(((line, mode) for line in lines), batch.translations, strict=True))
            seconds[mode] += batch.seconds
            update(advance=1)
    costs = []
    for mode in modes:
        usage = sum(filter(None, (done[line, mode].usage for line in sources)), TokenUsage())
        speed = len(sources) / seconds[mode] if sources and not usage.cached else None
        costs.append(Cost(system=system.name, terms=mode, sentences_per_second=speed, usage=usage))
    by_set = {
        (name, mode): [done[line, mode] for line in pairs["source"]]
        for name, pairs in sets.items()
        for mode in modes
    }
    return by_set, costs
