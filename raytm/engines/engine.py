"""The interface of every engine. It keeps nothing of a call, so many threads may share one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from pydantic import Field, PositiveFloat, PositiveInt

from raytm.checks.source import Source
from raytm.core.stages import Digests
from raytm.engines.request import Request
from raytm.glossary.entries import Choice
from raytm.model.spec import ModelSpec
from raytm.nn.devices import Device
from raytm.segments.results import Flag, TokenUsage
from raytm.segments.segment import Span

if TYPE_CHECKING:
    import numpy as np

    from raytm.segments.alignment import Words


@dataclass(frozen=True)
class Abilities:
    markup: bool = False
    """It reads and writes whole lines with their markup. Its answers are checked, never changed.

    Any other engine gets a sentence's plain text, and the codes are put back for it.
    """
    tags: bool = False
    """It can be told each term's target."""
    copying: bool = False
    """It copies a target that stands in the source in its term's place, or a name for it."""
    continuing: bool = False
    """It can go on from a request's prefix, and avoid what it bans."""
    forcing: bool = False
    """It can search under the constraints."""
    scoring: bool = False
    """It can score any translation, and its alignment of words is its own."""
    examples: bool = False
    """It reads a request's examples."""
    matches: bool = False
    """It has learnt to build on a near match, which is the request's one example."""
    feedback: bool = False
    """It reads a request's feedback, and may then answer otherwise."""
    remote: bool = False
    """It waits for a server and limits its own requests, so one copy of it serves everyone."""
    translating: bool = True
    """It is meant to change the language, so a line that it leaves as it is gets a flag."""


@dataclass(frozen=True)
class Strategy:
    """How to translate a batch. An engine is asked only for what its abilities offer."""

    beam: int = 5
    tags: bool = False
    force: bool = False
    candidates: int = 1
    """The most translations that are wanted for each segment."""


@dataclass(frozen=True)
class Candidate:
    text: str
    flags: tuple[Flag, ...] = ()
    """What only the engine can know, such as that it did not end the sentence."""
    score: float | None = None
    """Its log-probability, over all of its subwords."""
    subwords: int = 1
    usage: TokenUsage | None = None


class Scoring(NamedTuple):
    """A translation to be scored, with the spans in it that are to be scored by themselves too."""

    source: Source
    text: str
    spans: tuple[Span, ...] = ()


class Score(NamedTuple):
    """Log-probabilities, given the plain source."""

    total: float
    subwords: int
    spans: list[float]


class Engine(ABC):
    """A recipe's is made from its pinned keys: `SomeEngine(spec)`."""

    abilities = Abilities()
    choose: Choice = "first"

    def __init__(self, spec: Any = None) -> None:
        self._spec = spec

    @abstractmethod
    def translate(self, segments: Sequence[Request], strategy: Strategy) -> list[list[Candidate]]:
        """One or more translations of each segment, best first."""

    def estimate(self, segments: Sequence[Request]) -> TokenUsage:
        """About what one translation of each would cost."""
        return TokenUsage()

    def score(self, questions: Sequence[Scoring]) -> list[Score]:
        raise NotImplementedError

    def fits(self, segment: Source) -> bool:
        """Whether the segment is short enough."""
        return True

    def length_class(self, segment: Source) -> int:
        """Segments of one class are translated together, at less cost than apart."""
        return 0

    def align(self, pairs: Sequence[tuple[Words, Words]]) -> list[np.ndarray]:
        """For each source and its translation, a table of target words by source words."""
        from raytm.segments.alignment import by_position

        return [by_position(*pair) for pair in pairs]

    @classmethod
    def name(cls, spec: Any) -> str:
        """What messages call it. It holds no secret."""
        return next(key for key, kind in spec.engines().items() if kind is cls)

    @classmethod
    def fingerprint(cls, spec: Any, digests: Digests) -> object:
        """What decides its translations. They are reused while this stays the same."""
        return spec.model_dump(exclude_defaults=True, exclude={"batch_lines", "device"})


class EngineKeys(ModelSpec):
    """The keys of every engine in a recipe. Each kind adds its keys in a subclass."""

    version: str | None = None
    """Change it when a command or a server would answer otherwise, so nothing old is reused."""
    batch_lines: PositiveInt = 250
    """The lines of a batch, after which the work is saved. A command starts anew for each."""
    timeout: PositiveFloat = Field(600, le=1e6)
    """The most seconds that a command may take over a batch, or a chat server over an answer."""
    device: Device | None = None
    """By default a model uses a GPU if there is one. A command is given one only with cuda."""

    def engines(self) -> dict[str, type[Engine]]:
        """Each key that names a kind of engine, and that engine's class."""
        return {}
