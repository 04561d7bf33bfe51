"""What every protocol asks for: a pair, its glossaries, and translations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from threading import Event, Thread
from typing import TypeVar

from anyio import CapacityLimiter, to_thread

from raytm.checking.results import Flag, Translation
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code
from raytm.serving.access import Keys
from raytm.serving.detection import rank_languages
from raytm.serving.glossaries import GlossaryStore
from raytm.serving.layers import LayeredGlossary
from raytm.serving.limits import Refusal, RequestLimits
from raytm.serving.metrics import Metrics
from raytm.serving.pairs import Live, Pair, open_pairs
from raytm.serving.settings import ServerSettings
from raytm.serving.texts import TextFormat, cut_text
from raytm.translation.modes import Mode
from raytm.translation.translator import Input

Result = TypeVar("Result")
WATCH_SECONDS = 1.0
_SHORT_CHARACTERS, _SHORT_THREADS, _LONG_THREADS = 4000, 128, 4


@dataclass(frozen=True)
class Order:
    """What a request wants, in any protocol."""

    owner: str
    source: str | None
    target: str | None
    glossaries: Sequence[str] = ()
    terms: Mode | None = None
    beam: int | None = None


@dataclass(frozen=True)
class TranslatedText:
    text: str
    flags: list[Flag]
    source: str
    version: str


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings, self.metrics = settings, Metrics()
        self.keys = Keys(settings.key_file) if settings.key_file else None
        settings.state.mkdir(0o700, parents=True, exist_ok=True)
        self.glossaries = GlossaryStore(settings.state / "glossaries.sqlite")
        self.pairs = open_pairs(settings, self.metrics)
        self._open_requests = Counter[RequestLimits]()
        self._short, self._long = CapacityLimiter(_SHORT_THREADS), CapacityLimiter(_LONG_THREADS)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Do what needs no request. Each chore has a thread, since any of them may take long."""
        stopping = Event()

        def repeat(chore: Callable[[], None]) -> None:
            while not stopping.wait(WATCH_SECONDS):
                chore()

        threads = [Thread(target=repeat, args=[self._follow_changes], daemon=True)]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()

    def _follow_changes(self) -> None:
        for pair in self.pairs:
            for watch in pair.watches:
                watch.check()

    @contextmanager
    def counting(self, limits: RequestLimits) -> Iterator[None]:
        """Count a request while it is open. Only the event loop calls this."""
        if self._open_requests[limits] >= limits.max_open:
            raise Refusal(429, f"{limits.max_open:,} {limits.name} requests are waiting already.")
        self._open_requests[limits] += 1
        try:
            yield
        finally:
            self._open_requests[limits] -= 1

    async def in_thread(self, characters: int, work: Callable[[], Result]) -> Result:
        """Long requests have threads of their own, so they cannot take those of short ones."""
        with self.metrics.queue.track_inprogress():
            limiter = self._short if characters <= _SHORT_CHARACTERS else self._long
            return await to_thread.run_sync(work, limiter=limiter)

    def choose_pair(self, order: Order, text: str | None) -> Pair:
        """The closest pair. If several source languages fit, the text decides."""
        fitting: dict[Pair, int] = {}
        for pair in self.pairs:
            source, target = _far(pair.source, order.source), _far(pair.target, order.target)
            if source is not None and target is not None and target < OTHER_SCRIPT:
                fitting[pair] = source + target
        served = f"This server translates {', '.join(map(str, self.pairs))}."
        if not fitting:
            wanted = f"from {(order.source or 'any language')[:20]} to {(order.target or '')[:20]}"
            raise Refusal(400, f"There is no engine {wanted.removesuffix(' to ')}. {served}")
        pairs = sorted(fitting, key=fitting.__getitem__)
        if not order.source and len(sources := dict.fromkeys(p.source for p in pairs)) > 1:
            if text is None:
                raise Refusal(400, f"Name the source language. {served}")
            detected = rank_languages(text, sources)[0][0]
            pairs = [pair for pair in pairs if pair.source == detected]
        if not order.target and len({pair.target for pair in pairs}) > 1:
            raise Refusal(400, f"Name the target language. {served}")
        return pairs[0]

    def prepare(self, order: Order, pair: Pair) -> Live:
        """The pair as it is now, with the order's glossaries over its own."""
        live, languages = pair.live, (pair.source, pair.target)
        layers = [self.glossaries.open(order.owner, id, *languages) for id in order.glossaries]
        return replace(live, glossary=LayeredGlossary([*layers, live.glossary])) if layers else live

    def translate_lines(
        self, order: Order, pair: Pair, lines: Sequence[Input]
    ) -> tuple[list[Translation], str]:
        """The translations, and the version that made them."""
        live = self.prepare(order, pair)
        translations = live.translator.translate(
            lines, glossary=live.glossary, terms=order.terms, beam=order.beam
        )
        self.metrics.count(str(pair), translations)
        return translations, live.version

    async def translate_texts(
        self, order: Order, texts: Sequence[str], format: TextFormat
    ) -> list[TranslatedText]:
        characters = sum(map(len, texts))
        return await self.in_thread(characters, lambda: self._translate_texts(order, texts, format))

    def _translate_texts(
        self, order: Order, texts: Sequence[str], format: TextFormat
    ) -> list[TranslatedText]:
        pairs, results = [self.choose_pair(order, text) for text in texts], {}
        for pair in dict.fromkeys(pairs):
            cuts = {at: cut_text(texts[at], format) for at, p in enumerate(pairs) if p is pair}
            lines = [line for cut in cuts.values() for line in cut.lines]
            translations, version = self.translate_lines(order, pair, lines)
            rest = iter(translations)
            for at, cut in cuts.items():
                own = [next(rest) for _ in cut.lines]
                if error := next((each.error for each in own if each.error), None):
                    raise Refusal(400, f"A line of text {at + 1}: {' '.join(error.split())}")
                text = cut.join(each.text for each in own)
                flags = [flag for each in own for flag in each.flags]
                results[at] = TranslatedText(text, flags, pair.source, version)
        return [results[at] for at in range(len(texts))]


def _far(served: str, wanted: str | None) -> int | None:
    return distance(parse_code(served), wanted[:35]) if wanted else 0
