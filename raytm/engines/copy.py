"""The `copy` engine, which gives each line back as it is."""

from collections.abc import Sequence

from pydantic import Field

from raytm.core.stages import Digests
from raytm.engines.engine import Abilities, Candidate, Engine, EngineKeys, Strategy
from raytm.engines.request import Request

COPY = "copy"


class CopyKeys(EngineKeys):
    copies: bool = Field(False, alias=COPY)

    def engines(self) -> dict[str, type[Engine]]:
        return super().engines() | {COPY: CopyEngine}


class CopyEngine(Engine):
    abilities = Abilities(markup=True, translating=False)

    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        return [[Candidate(segment.markup())] for segment in segments]

    @classmethod
    def fingerprint(cls, spec: CopyKeys, digests: Digests) -> object:
        return None, spec.version
