"""From the settings to the pairs: each engine's languages, and the files that are for them."""

import logging
from collections.abc import Callable, Sequence
from itertools import islice
from typing import TypeVar

from raytm.core.errors import InputError
from raytm.documents.memories import load_memory
from raytm.engines.spec import EngineSpec, pin_engine
from raytm.formats.bilingual import read_rows
from raytm.formats.rows import BilingualFile
from raytm.glossary.domains import check_domains, chosen_domains
from raytm.languages.tags import same_language
from raytm.serving.glossaries import Languages
from raytm.serving.metrics import Metrics
from raytm.serving.pairs import Pair
from raytm.serving.settings import PairFile, PairGlossary, ServerSettings

log = logging.getLogger(__name__)

_File = TypeVar("_File", bound=PairFile)
_Sample = Callable[[_File, str, str], Sequence[object]]
"""Some of a file's translations from one language to another."""
_SAMPLE_ROWS = 1000


def open_pairs(settings: ServerSettings, metrics: Metrics) -> list[Pair]:
    engines: dict[Languages, list[EngineSpec]] = {}
    for steps in settings.engines:
        pinned = _with_languages(steps, settings)
        source, target = pinned[0].source, pinned[-1].target
        if not (source and target):
            raise InputError(
                f"the engine {steps[0]} does not say which languages it translates.\n"
                "Give --from and --to, or write `from` and `to` among the engine's keys."
            )
        if (source, target) in engines:
            raise InputError(f"two engines translate from {source} to {target}.\nKeep one.")
        engines[source, target] = [
            # A server keeps no text on its disk, unless it is told to.
            exact.model_copy(update={"path": step.path, "cache": step.cache or False})
            for step, exact in zip(steps, pinned, strict=True)
        ]

    def terms(file: PairGlossary, source: str, target: str) -> Sequence[object]:
        glossary = settings.read_glossary([file], source, target)
        translated = (e for e in glossary if not e.is_no_term and e.targets != (e.source,))
        return [*islice(translated, _SAMPLE_ROWS)]

    glossaries = _files_by_pair(settings.glossary, list(engines), terms)
    memories = _files_by_pair(settings.memory, list(engines), _units)
    loaded = {pair: load_memory(files, *pair, settings.near) for pair, files in memories.items()}
    pairs = [
        Pair(engines[each], glossaries[each], loaded[each], settings, metrics) for each in engines
    ]
    known = (name for pair in pairs for name in pair.live.glossary.domains)
    check_domains(chosen_domains(settings.domain), known)
    return pairs


def _with_languages(steps: list[EngineSpec], settings: ServerSettings) -> list[EngineSpec]:
    try:
        return pin_engine(steps, settings.source, settings.target)
    except InputError:
        if len(settings.engines) == 1:
            raise
        # Among several engines, --from and --to are for the one that needs them.
        return pin_engine(steps, None, None)


def _units(file: PairFile, source: str, target: str) -> Sequence[object]:
    memory = BilingualFile(file.path, source, target, file.columns, file.encoding)
    rows = islice(read_rows(memory), _SAMPLE_ROWS)
    return [(row.source, row.target) for row in rows if row.target not in ("", row.source)]


def _files_by_pair(
    files: list[_File], pairs: list[Languages], sample: _Sample[_File]
) -> dict[Languages, list[_File]]:
    uses = [(file, _pairs_of_file(file, pairs, sample)) for file in files]
    return {pair: [file for file, used in uses if pair in used] for pair in pairs}


def _pairs_of_file(file: _File, pairs: list[Languages], sample: _Sample[_File]) -> list[Languages]:
    """The pairs that a file is for."""
    path = file.path
    if named := file.pair:
        chosen = [named] if named in pairs else []
        chosen = chosen or [pair for pair in pairs if all(map(same_language, pair, named))]
        if not chosen:
            raise InputError(
                f"no engine translates from {named[0]} to {named[1]}.\nCorrect the pair of {path}."
            )
        return chosen
    if len(pairs) == 1:
        return pairs
    samples, errors = {}, {}
    for pair in pairs:
        try:
            samples[pair] = sample(file, *pair)
        except InputError as error:
            errors[pair] = error
    if not samples:
        raise errors[pairs[0]]
    for pair, rows in samples.items():
        twins = [other for other in samples if rows and samples[other] == rows]
        if not all(all(map(same_language, pair, other)) for other in twins):
            raise InputError(
                f"{path} does not say which language pair it is for.\n"
                f"Name its languages in a header, or write it as {':'.join(pair)}={path}"
            )
    for pair, cause in errors.items():
        log.warning("%s is not used for %s:%s: %s", path, *pair, str(cause).partition("\n")[0])
    return list(samples)
