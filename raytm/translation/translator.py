"""`raytm.Translator`: lines in, checked translations out."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import TYPE_CHECKING, Any, overload

from raytm.checking.constraints import find_constraints
from raytm.checking.results import Flag, Translation
from raytm.checking.segments import Segment, cut_line, find_sentences, join_line
from raytm.core.errors import InputError
from raytm.engines.spec import (
    EngineSource,
    languages_of,
    parse_engine,
    pin_engine,
    trained_glossary,
)
from raytm.glossary.entries import Choice
from raytm.glossary.glossary import Glossary, GlossarySource
from raytm.languages.language import Language
from raytm.languages.numbers import changed_numbers
from raytm.model.loading import open_model
from raytm.translation.lines import Line
from raytm.translation.modes import MAX_BEAM, MODES, Mode
from raytm.translation.relay import Relay

if TYPE_CHECKING:
    from raytm.translation.passes import Passes

Input = str | Mapping[str, Any]
"""A line's text, or a mapping of `text` and `terms` as in `--format jsonl`."""
_STREAMED_LINES = 1000


class Translator:
    """An engine and a glossary.

    `model` is a run's output folder, a model folder, "hf:NAME", or any other engine as a recipe
    writes it. `source`, `target` and `prefix` are for an engine that does not know them.
    `glossary` is a `Glossary`, a mapping of terms, or files; by default it is the model's own.
    Assign to `glossary` to change it.
    """

    def __init__(
        self,
        model: EngineSource,
        glossary: GlossarySource | None = None,
        *,
        terms: Mode = "guarantee",
        beam: int = 5,
        source: str | None = None,
        target: str | None = None,
        prefix: str | None = None,
    ) -> None:
        if not 1 <= beam <= MAX_BEAM:
            raise InputError(f"the beam is {beam}.\nGive a number from 1 to {MAX_BEAM}.")
        self._mode = _checked(terms)
        *earlier, last = steps = pin_engine(parse_engine(model, prefix), source, target)
        self.source, self.target = languages_of(steps, needed=bool(glossary))
        self._languages = Language.of(self.source), Language.of(self.target)
        self.glossary = trained_glossary(steps) if glossary is None else glossary
        pivot = Translator(earlier, {}, terms="off", beam=beam)._texts if earlier else None
        self._choose: Choice = "first"
        self._passes: Passes | Relay = Relay(last, self._languages[1], pivot)
        if last.is_model:
            from raytm.translation import passes

            opened = open_model(last)
            self._passes, self._choose = (
                passes.Passes(opened, beam, pivot),
                opened.description.choose,
            )

    def _texts(self, lines: list[str]) -> list[str]:
        return [translation.text for translation in self.stream(lines)]

    @property
    def glossary(self) -> Glossary:
        return self._glossary

    @glossary.setter
    def glossary(self, glossary: GlossarySource) -> None:
        self._glossary = Glossary.of(glossary, self.source, self.target)

    @overload
    def translate(self, lines: Input, *, terms: Mode | None = None) -> Translation: ...  # type: ignore[overload-overlap]

    @overload
    def translate(
        self, lines: Iterable[Input], *, terms: Mode | None = None
    ) -> list[Translation]: ...

    def translate(
        self, lines: Input | Iterable[Input], *, terms: Mode | None = None
    ) -> Translation | list[Translation]:
        """Translate one line or several. A bad line gets an empty text and an `error`."""
        if isinstance(lines, str | Mapping):
            return next(self.stream([lines], terms=terms))
        return list(self.stream(lines, terms=terms))

    def stream(self, lines: Iterable[Input], *, terms: Mode | None = None) -> Iterator[Translation]:
        """Translate any number of lines in bounded memory, in order."""
        mode, rest = _checked(terms or self._mode), iter(lines)
        while block := list(islice(rest, _STREAMED_LINES)):
            yield from self._translate_block(block, mode)

    def _translate_block(self, block: list[Input], mode: Mode) -> Iterator[Translation]:
        lines: list[tuple[str, list[Segment], str | None]] = []
        for given in block:
            try:
                line = Line.of(given)
                lines.append((line.text, self._cut(line), None))
            except InputError as error:
                lines.append(("", [], str(error)))
        parts = iter(self._passes.translate([each for _, own, _ in lines for each in own], mode))
        for text, segments, problem in lines:
            own = list(islice(parts, len(segments)))
            yield Translation("", error=problem) if problem else self._join(text, segments, own)

    def _cut(self, line: Line) -> list[Segment]:
        sentences, matches = (
            find_sentences(line.text, self._languages[0]),
            line.matches(self.glossary),
        )
        constraints = find_constraints(line.text, matches, sentences, self._languages, self._choose)
        if isinstance(self._passes, Relay):
            sentences = [(0, len(line.text))]
        return cut_line(line.text, sentences, constraints, self._passes.fits)

    def _join(self, source: str, segments: list[Segment], parts: list[Translation]) -> Translation:
        text = join_line(source, segments, [part.text for part in parts], *self._languages)
        terms = [term for part in parts for term in part.terms]
        flags = [flag for part in parts for flag in part.flags]
        # The numbers of a term are the glossary's business: it may turn "type 2" into "type II".
        expected = source
        for term in reversed(terms):
            expected = expected[: term.start] + (term.translation or "") + expected[term.end :]
        if changed_numbers(source, text) and (numbers := changed_numbers(expected, text)):
            flags.append(Flag("number", f"numbers changed: {'; '.join(numbers)}"))
        return Translation(text, terms, flags)


def _checked(mode: Mode) -> Mode:
    if mode not in MODES:
        raise InputError(f"{mode!r} is not a way to use terms.\nUse one of {', '.join(MODES)}.")
    return mode
