"""A line to translate, with the terms that it may bring: the input of `--format jsonl`."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeInt,
    ValidationError,
    model_validator,
)

from raytm.core.errors import InputError
from raytm.glossary.entries import Entry, Match, MatchKind
from raytm.glossary.files import MAX_TERM_CHARACTERS
from raytm.glossary.glossary import Glossary
from raytm.glossary.merging import trim

MAX_LINE_CHARACTERS, MAX_LINE_TERMS = 20_000, 1_000
NOT_UTF8 = "this is not UTF-8 text.\nSave the input as UTF-8."
_EXAMPLE = '{"text": "a fever", "terms": [{"source": "fever", "targets": ["fièvre"]}]}'


def _not_blank(phrase: str) -> str:
    if not trim(phrase):
        raise ValueError("it is blank")
    return phrase


_Phrase = Annotated[str, Field(max_length=MAX_TERM_CHARACTERS), AfterValidator(_not_blank)]


class LineTerm(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, use_attribute_docstrings=True)

    source: _Phrase
    targets: list[_Phrase] = Field([], max_length=100)
    """The allowed translations, best first."""
    forbidden: list[_Phrase] = Field([], max_length=100)
    start: NonNegativeInt | None = None
    """With `end`, half-open code point offsets. Without them, the term covers every occurrence."""
    end: NonNegativeInt | None = None
    match: MatchKind | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if (self.start is None) != (self.end is None):
            raise ValueError("it needs both start and end, or neither")
        if not self.targets and not self.forbidden:
            raise ValueError("it has no targets")
        return self

    def entry(self) -> Entry:
        targets, forbidden = tuple(self.targets), tuple(self.forbidden)
        return Entry(self.source, targets, forbidden, case_sensitive=False, match=self.match)


class Line(BaseModel):
    """A line of `raytm translate --format jsonl`. Other keys are copied to the output."""

    model_config = ConfigDict(strict=True, use_attribute_docstrings=True)

    text: str
    terms: list[LineTerm] | None = Field(None, max_length=MAX_LINE_TERMS)
    """If given, even empty, they replace the glossary."""

    @classmethod
    def of(cls, given: str | Mapping[str, Any]) -> Self:
        try:
            line = cls.model_validate({"text": given} if isinstance(given, str) else given)
            line.text.encode()
        except UnicodeError:
            raise InputError(NOT_UTF8) from None
        except ValidationError as error:
            problem = error.errors()[0]
            place = ".".join(map(str, problem["loc"])) or "the line"
            cause = problem["msg"].removeprefix("Value error, ")
            raise InputError(f"{place}: {cause}.\nWrite a line as {_EXAMPLE}") from None
        if len(line.text) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"it has {len(line.text):,} characters, and the limit is {MAX_LINE_CHARACTERS:,}.\n"
                "Put each paragraph on a line of its own."
            )
        return line

    def find_terms(self, glossary: Glossary) -> tuple[Glossary, list[Match]]:
        """The glossary that applies to the line, and the terms whose offsets it gives."""
        if self.terms is None:
            return glossary, []
        languages = glossary.source, glossary.target
        placed = sorted(
            (
                self._place(term, Glossary([term.entry()], *languages))
                for term in self.terms
                if term.start is not None
            ),
            key=lambda match: match.start,
        )
        for one, other in pairwise(placed):
            if other.start < one.end:
                raise InputError(
                    f"the terms at {one.start}-{one.end} and {other.start}-{other.end} overlap.\n"
                    "Keep one of them."
                )
        return Glossary([t.entry() for t in self.terms if t.start is None], *languages), placed

    def _place(self, term: LineTerm, tidied: Glossary) -> Match:
        start, end = term.start or 0, term.end or 0
        written = self.text[start:end]
        if end > len(self.text) or not trim(written):
            raise InputError(
                f"the offsets {start}-{end} of {term.source} are outside the text, which has "
                f"{len(self.text):,} characters, or hold none of its words.\n"
                "Count code points from 0; end is the first one after the term."
            )
        start += len(written) - len(written.lstrip())
        return Match(tidied.entries[0], start, start + len(written.strip()))
