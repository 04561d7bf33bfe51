"""What every protocol asks for: a pair, its glossaries, and translations."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event, Thread
from typing import BinaryIO, Self, TypeVar

from anyio import CapacityLimiter, to_thread

from raytm.core.errors import InputError
from raytm.documents.document import Document
from raytm.engines.spec import UNKNOWN_LANGUAGE
from raytm.languages.tags import OTHER_SCRIPT, distance, parse_code, same_language
from raytm.segments.results import Flag, Translation
from raytm.serving.access import Keys
from raytm.serving.corrections import Corrections
from raytm.serving.detection import is_clearly_in, rank_languages
from raytm.serving.failures import unexpected
from raytm.serving.glossaries import GlossaryStore
from raytm.serving.layers import LayeredGlossary
from raytm.serving.limits import NoEngine, Refusal, RequestLimits
from raytm.serving.metrics import Metrics
from raytm.serving.opening import open_pairs
from raytm.serving.orders import Order
from raytm.serving.pairs import Live, Pair
from raytm.serving.reviews import make_drafts, write_drafts
from raytm.serving.settings import ServerSettings
from raytm.serving.termbases import Termbase, Termbases
from raytm.serving.texts import TextFormat, cut_text
from raytm.serving.uploads import Segments, Upload, Uploads
from raytm.translation.inputs import Input

Result = TypeVar("Result")
WATCH_SECONDS = 1.0
_SHORT_CHARACTERS, _SHORT_THREADS, _LONG_THREADS, _DOCUMENT_THREADS = 4000, 128, 4, 2


@dataclass(frozen=True)
class TranslatedText:
    text: str
    flags: list[Flag]
    source: str
    version: str

    @classmethod
    def of(cls, text: str, lines: Sequence[Translation], source: str, version: str) -> Self:
        for error in filter(None, (line.error for line in lines)):
            raise Refusal(400, f"A line cannot be translated: {' '.join(error.split())}")
        flags = [flag for line in lines for flag in line.flags]
        # Other people's clients show no flags, and would paste the gap over the user's text.
        if any(flag.kind == "empty" for flag in flags):
            raise Refusal(502, "The translation failed: the engine gave no text for a sentence.")
        return cls(text, flags, source, version)


class Service:
    def __init__(self, settings: ServerSettings) -> None:
        self.settings, self.metrics = settings, Metrics()
        self.keys = Keys(settings.key_file) if settings.key_file else None
        settings.state.mkdir(0o700, parents=True, exist_ok=True)
        self.glossaries = GlossaryStore(settings.state / "glossaries.sqlite", settings.domain)
        self.termbases = Termbases(self.glossaries)
        self.corrections = Corrections(settings.state / "memories.sqlite")
        self.pairs = open_pairs(settings, self.metrics)
        self.uploads = Uploads(settings.state / "documents", self._translate_upload)
        self.metrics.documents.set_function(self.uploads.count_waiting)
        self._open_requests = Counter[RequestLimits]()
        self._short, self._long = CapacityLimiter(_SHORT_THREADS), CapacityLimiter(_LONG_THREADS)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Do what needs no request. Each chore has a thread, since any of them may take long."""
        stopping = Event()

        def repeat(chore: Callable[[], None], wake: Event) -> None:
            while not stopping.is_set():
                try:
                    chore()
                except Exception as error:
                    unexpected(error)
                if wake.wait(WATCH_SECONDS) and not stopping.is_set():
                    wake.clear()

        translating = partial(self.uploads.translate_waiting, stopping), self.uploads.arrived
        chores = [(self._follow_changes, stopping), (self.uploads.delete_old, stopping)]
        chores += [translating] * _DOCUMENT_THREADS
        threads = [Thread(target=repeat, args=chore, daemon=True) for chore in chores]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            self.uploads.arrived.set()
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

    def choose_pair(self, order: Order, text: str) -> Pair:
        """The closest pair. If several source languages fit, the text decides."""
        fitting = {
            pair: source + (_far(pair.target, order.target) or 0)
            for pair in self.pairs
            if (source := _far(pair.source, order.source)) is not None
            and _serves(pair.target, order.target)
        }
        served = f"This server translates {', '.join(map(str, self.pairs))}."
        if not fitting:
            wanted = f"from {(order.source or 'any language')[:20]} to {(order.target or '')[:20]}"
            reachable = any(_serves(pair.target, order.target) for pair in self.pairs)
            raise NoEngine(
                "source" if reachable else "target",
                f"There is no engine {wanted.removesuffix(' to ')}. {served}",
            )
        pairs = sorted(fitting, key=fitting.__getitem__)
        if not order.source and len(sources := dict.fromkeys(p.source for p in pairs)) > 1:
            detected = rank_languages(text, sources)[0][0]
            pairs = [pair for pair in pairs if pair.source == detected]
        if not order.target and len({pair.target for pair in pairs}) > 1:
            raise Refusal(400, f"Name the target language. {served}")
        return pairs[0]

    def pair_named(self, name: str) -> Pair:
        """The pair that is written just so, as in en:fr."""
        for pair in self.pairs:
            if str(pair) == name:
                return pair
        raise Refusal(
            400, f"This server translates {', '.join(map(str, self.pairs))}, and not {name[:40]}."
        )

    def termbase(self, owner: str, pair: Pair) -> Termbase | None:
        alike = [p for p in self.pairs if all(map(same_language, p.languages, pair.languages))]
        # A glossary does not say which variety it is for. Only the browser that made it knows.
        if alike == [pair]:
            self.termbases.adopt(owner, pair.languages)
        return self.termbases.find(owner, pair.languages)

    def own_order(self, owner: str, pair: Pair) -> Order:
        """An order with the owner's terms."""
        termbase = self.termbase(owner, pair)
        return Order(owner, *pair.languages, [termbase.id] if termbase else [])

    def prepare(self, order: Order, pair: Pair) -> Live:
        """The pair as it is now, with the owner's corrections and the order's glossaries."""
        live, languages = pair.live, pair.languages
        if (
            memory := self.corrections.over(pair.memory, order.owner, languages)
        ) is not pair.memory:
            live = replace(live, translator=live.translator.remembering(memory))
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
        for at, text in enumerate(texts):
            if format.is_whole_page(text):
                results[at] = self._translate_page(order, pairs[at], text)
        for pair in dict.fromkeys(pairs):
            mine = (at for at, each in enumerate(pairs) if each is pair and at not in results)
            cuts = {at: cut_text(texts[at], format) for at in mine}
            lines = [line for cut in cuts.values() for line in cut.lines]
            translations, version = self.translate_lines(order, pair, lines)
            rest = iter(translations)
            for at, cut in cuts.items():
                own = [next(rest) for _ in cut.lines]
                text = cut.join(each.text for each in own)
                results[at] = TranslatedText.of(text, own, pair.source, version)
        return [results[at] for at in range(len(texts))]

    def _translate_page(self, order: Order, pair: Pair, html: str) -> TranslatedText:
        with self.uploads.scratch() as folder:
            input, output = folder / "text.html", folder / "translation.html"
            input.write_bytes(html.encode())
            try:
                segments, version = self._translate_file(order, pair, input, output, "utf-8")
            except InputError as error:
                raise Refusal(400, str(error).replace(str(input), "The HTML")) from None
            translations = [translation for _, translation in segments]
            text = output.read_bytes().decode()
        return TranslatedText.of(text, translations, pair.source, version)

    def add_document(self, order: Order, name: str, content: BinaryIO, has_link: bool) -> Upload:
        # The order is checked while the client is still there to be told.
        self.choose_pair(order, "")
        for id in order.glossaries:
            self.glossaries.get(order.owner, id)
        return self.uploads.add(order, name, content, has_link)

    def _translate_upload(self, upload: Upload) -> tuple[Segments, str]:
        order, input, output = upload.order, self.uploads.input(upload), self.uploads.output(upload)
        if upload.has_review:
            return self._draft(upload)
        if order.source:
            return self._translate_file(order, self.choose_pair(order, ""), input, output)
        units = Document(input, (UNKNOWN_LANGUAGE, UNKNOWN_LANGUAGE)).units
        pair = self.choose_pair(order, sample := " ".join(unit.source.text for unit in units))
        if is_clearly_in(sample, pair.target, rather_than=pair.source):
            raise Refusal(
                400,
                f"Source and target language are equal: the document seems to be in {pair.target}. "
                "If it is not, name its source language.",
            )
        return self._translate_file(order, pair, input, output)

    def _draft(self, upload: Upload) -> tuple[Segments, str]:
        pair = self.pair_named(":".join(upload.pair))
        live = self.prepare(upload.order, pair)
        document = Document(self.uploads.input(upload), pair.languages, encoding=upload.encoding)
        _, job = document.fill(drafts := make_drafts(document, live))
        write_drafts(self.uploads.drafts(upload), drafts)
        self.metrics.count(str(pair), drafts.values())
        return [*job.results.values()], live.version

    def _translate_file(
        self, order: Order, pair: Pair, input: Path, output: Path, encoding: str | None = None
    ) -> tuple[Segments, str]:
        live = self.prepare(order, pair)
        segments = live.translator.translate_document(
            input, output, encoding=encoding, glossary=live.glossary
        )
        self.metrics.count(str(pair), (translation for _, translation in segments))
        return segments, live.version


def _far(served: str, wanted: str | None) -> int | None:
    return distance(parse_code(served), wanted[:35]) if wanted else 0


def _serves(served: str, wanted: str | None) -> bool:
    """Whether a target language will do. A reader may not know another script."""
    return (far := _far(served, wanted)) is not None and far < OTHER_SCRIPT
