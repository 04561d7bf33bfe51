"""A language pair as it is served, which follows its run's live version and its glossary files."""

import ctypes
import gc
import logging
import sys
import time
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, replace
from threading import Timer
from typing import Self
from urllib.parse import quote

from raytm.core.storage import stamp
from raytm.decoding.ctranslate import count_threads
from raytm.engines.spec import EngineSpec, pin_engine, trained_glossary
from raytm.glossary.domains import chosen_domains
from raytm.glossary.glossary import Glossary
from raytm.memory.memory import Memory
from raytm.model.folder import find_model, split_version
from raytm.model.versions import Versions
from raytm.serving.batching import BatchingEngine
from raytm.serving.metrics import Metrics
from raytm.serving.settings import PairGlossary, ServerSettings
from raytm.translation.translator import Translator, warm_up

log = logging.getLogger(__name__)

_RETRY_SECONDS, _DRAINING_SECONDS = 60, 20


class BatchingTranslator(Translator):
    def pool_calls(self, metrics: Metrics) -> None:
        if not self._engine.abilities.remote:
            self._engine = BatchingEngine(self._engine, count_threads(), metrics.batches.observe)

    def remembering(self, memory: Memory) -> Self:
        """One with the same engine, and another memory."""
        other = copy(self)
        other._memory = memory
        return other


@dataclass(frozen=True)
class Live:
    """What a request holds from its start to its end, whatever changes meanwhile."""

    translator: BatchingTranslator
    version: str
    glossary: Glossary


def _free_memory() -> None:
    gc.collect()
    # glibc keeps the pages that the old model's threads used.
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _Watch:
    """Loads something again when it has changed. If that fails, the old one stays in use."""

    def __init__(self, name: str, look: Callable[[], object], load: Callable[[], None]) -> None:
        self._name, self._look, self._load = name, look, load
        self._loaded = self._seen = self._state()
        self._retry_at = 0.0

    def _state(self) -> object:
        try:
            return self._look()
        except Exception as error:
            return str(error)

    def check(self) -> None:
        before, self._seen = self._seen, self._state()
        if self._seen != before:
            # A file may still be being written, so it must look the same twice.
            self._retry_at = 0
        elif self._seen != self._loaded and time.monotonic() >= self._retry_at:
            try:
                self._load()
                self._loaded = self._seen
            except Exception as error:
                self._retry_at = time.monotonic() + _RETRY_SECONDS
                log.warning("%s stays as it was: %s", self._name, " ".join(str(error).split()))
            # The old model is large and part of a cycle, and requests in flight still hold it.
            collector = Timer(_DRAINING_SECONDS, _free_memory)
            collector.daemon = True
            collector.start()


class Pair:
    def __init__(
        self,
        steps: list[EngineSpec],
        files: list[PairGlossary],
        memory: Memory,
        settings: ServerSettings,
        metrics: Metrics,
    ) -> None:
        """The steps know their languages, and a run among them is still named as a run."""
        self._steps, self._files, self._settings, self._metrics = steps, files, settings, metrics
        self.memory = memory
        self._optional_domains = set(chosen_domains(settings.domain))
        """Those that may be another pair's. Any other must outlast a change of the glossary."""
        self.source, self.target = steps[0].source or "", steps[-1].target or ""
        self.languages = self.source, self.target
        paths = [file.path for file in files]
        self.watches = [
            _Watch(f"the model of {self}", self._models, self._change_model),
            _Watch(f"the glossary of {self}", lambda: [*map(stamp, paths)], self._change_glossary),
        ]
        self.live = self._open(self._read_glossary() if files else None)
        self._optional_domains -= {*self.live.glossary.domains}

    def __str__(self) -> str:
        return f"{self.source}:{self.target}"

    def _models(self) -> object:
        return [find_model(step.path) for step in self._steps if step.path]

    def _open(self, glossary: Glossary | None) -> Live:
        pinned = pin_engine(self._steps, self.source, self.target)
        glossary = self._in_domain(trained_glossary(pinned)) if glossary is None else glossary
        translator = BatchingTranslator(
            pinned, {}, memory=self.memory, terms=self._settings.terms, beam=self._settings.beam
        )
        warm_up(translator, pinned, glossary)
        translator.pool_calls(self._metrics)
        return Live(translator, "+".join(map(_version, self._steps, pinned)), glossary)

    def _change_model(self) -> None:
        self.live = self._open(self.live.glossary if self._files else None)
        log.info("%s is now at version %s", self, self.live.version)

    def _read_glossary(self) -> Glossary:
        return self._in_domain(self._settings.read_glossary(self._files, self.source, self.target))

    def _in_domain(self, glossary: Glossary) -> Glossary:
        return glossary.within(self._settings.domain, optional=self._optional_domains)

    def _change_glossary(self) -> None:
        glossary = self._read_glossary()
        glossary.match("")
        self.live = replace(self.live, glossary=glossary)
        log.info("the glossary of %s now has %s entries", self, f"{len(glossary):,}")


def _version(named: EngineSpec, pinned: EngineSpec) -> str:
    if named.path and pinned.path:
        run = split_version(named.path)[0]
        for version in reversed(Versions.read(run).by_number.values()):
            if run / version.provenance.model == pinned.path:
                return str(version.number)
    folder = pinned.path and pinned.path.name
    return quote(
        pinned.version or pinned.model or folder or (pinned.revision or "unversioned")[:12]
    )
