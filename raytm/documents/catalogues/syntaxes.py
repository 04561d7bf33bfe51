"""The syntaxes of messages: their escapes, their arguments, and what makes one unreadable."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import ClassVar

from raytm.documents.pieces import Piece, segment_of, write
from raytm.segments.icu import Malformed, argument_names, without_quoting
from raytm.segments.markup import read_markup
from raytm.segments.printf import has_printf_fields
from raytm.segments.segment import Code, CodeKind, Segment
from raytm.segments.selections import may_select, read_selections

Arguments = dict[object, str]
"""By what a program must pass for it, each field as it is written."""


class Syntax:
    """That of a message which no library parses. Its fields are still kept, as any line's are."""

    def read(self, message: Segment) -> Segment:
        """The message without its escapes, and with codes for what is no text."""
        return message

    def write(self, translation: Segment) -> Segment:
        return translation

    def mend(self, text: str, source: str) -> str:
        """An engine's text without what some library would misread."""
        return text

    def arguments(self, text: str) -> Arguments:
        """Raises `Malformed`."""
        return {}

    def parses(self, source: str) -> bool:
        """Whether a source is a message of this syntax. One with no field is only ever shown."""
        try:
            return bool(self.arguments(source))
        except Malformed:
            return False

    def fault(self, sources: Sequence[str], text: str) -> str | None:
        """Why a program could not use the text in place of its source.

        A plural form has several sources, and need not show all of their arguments.
        """
        if not (sound := [*filter(self.parses, sources)]):
            return None
        try:
            theirs = self.arguments(text)
        except Malformed as error:
            return str(error)
        ours = {key: field for each in sound for key, field in self.arguments(each).items()}
        lost = (f"lost or misplaced {ours[key]}" for key in ours if key not in theirs)
        stray = (f"has a stray {theirs[key]}" for key in theirs if key not in ours)
        return next(iter([*(lost if len(sources) == 1 else ()), *stray]), None)


def _code(kind: CodeKind, written: str, text: str | None = None) -> Piece:
    return Piece(written if text is None else text, Code(kind, 0, 0, written))


class Data(Syntax):
    """A string that a program reads, and no person."""

    def read(self, message: Segment) -> Segment:
        return message if message.codes else segment_of([_code("named", message.text)])


class Printf(Syntax):
    """That of C, Python, Java and Apple's platforms."""

    _FIELD = re.compile(
        r"""%(?: [%n] | (?: (?P<place>\d+)\$ | \((?P<name>\w+)\) )?
        (?: (?P<variable>\#@\w+@|arg)
          | [-+\#0,(']* (?:\d+|\*)? (?:\.(?:\d+|\*))? (?P<type>(?:hh?|ll?|[qLzjt])?[a-zA-Z@]) )
        | (?P<bare>) )""",
        re.VERBOSE,
    )
    _ALIKE = str.maketrans("iuoxXFeEgGS", "dddddfffffs")

    def parses(self, source: str) -> bool:
        return "%" in source and has_printf_fields(read_markup(source)) and super().parses(source)

    def arguments(self, text: str) -> Arguments:
        arguments, places = Arguments(), count(1)
        for field in self._FIELD.finditer(text):
            if field["bare"] is not None:
                raise Malformed("has a bare %, which printf reads as a field. Write it as %%")
            if kind := field["variable"] or (field["type"] or "").translate(self._ALIKE):
                arguments[field["place"] or field["name"] or str(next(places)), kind] = field[0]
        return arguments


class Named(Syntax):
    """One whose fields need no escapes. The pattern's last group that matches is the name."""

    def __init__(self, field: str) -> None:
        self._field = re.compile(field)

    def arguments(self, text: str) -> Arguments:
        return {each[each.lastindex or 0]: each[0] for each in self._field.finditer(text)}


class Web(Named):
    """What JSON and YAML hold. Only the program knows which library reads it."""

    # Vue I18n quotes a sign in braces, and links to other messages. It parts its plural forms with
    # a bar, as Laravel does, which may put the numbers of a form before it.
    _RANGE = r"(?:\{\d+\}|\[[\d*]+, ?[\d*]+\]) ?"
    _SIGNS = re.compile(
        rf"""( \| |(?<![ |])\|(?![ |])(?:{_RANGE})?|\A{_RANGE}(?=[^|]*[^ |]\|[{{\[]))"""
        r"""|\{'[^']+'\}|@(?:\.\w+)?:(?:\([\w.-]+\)|[\w.-]*\w)"""
    )

    def read(self, message: Segment) -> Segment:
        text = message.text
        if not ("|" in text or "@" in text or "{'" in text) or may_select(text):
            return message
        return segment_of(_split(self._SIGNS, text, self._piece))

    def _piece(self, sign: re.Match[str]) -> Piece:
        if sign[1]:
            return _code("boundary", sign[0], "\t" if sign[0] == " | " else None)
        return _code("named", sign[0])

    def mend(self, text: str, source: str) -> str:
        return without_quoting(text, source)


class Icu(Syntax):
    def __init__(self, quotes: bool) -> None:
        """Flutter reads no `quotes`, unless a project asks for them."""
        self._quotes = quotes

    def mend(self, text: str, source: str) -> str:
        return without_quoting(text, source)

    def parses(self, source: str) -> bool:
        try:
            self.arguments(source)
        except Malformed:
            return False
        return True

    def arguments(self, text: str) -> Arguments:
        return {name: f"{{{name}}}" for name in argument_names(text, self._quotes)}


class DotNet(Syntax):
    _SIGNS = re.compile(
        r"(?P<quoted>\{\{|\}\})|\{(?P<place>\d+) *(?:, *-?\d+ *)?(?::[^{}]*)?\}|[{}]"
    )
    _ESCAPES: ClassVar = {"{": "{{", "}": "}}"}

    def read(self, message: Segment) -> Segment:
        return segment_of(_split(self._SIGNS, message.text, self._piece))

    def _piece(self, sign: re.Match[str]) -> Piece:
        return _code("named", sign[0]) if sign["quoted"] else Piece(sign[0])

    def write(self, translation: Segment) -> Segment:
        return Segment(write(translation, lambda text: self._SIGNS.sub(self._escape, text)))

    def _escape(self, sign: re.Match[str]) -> str:
        return self._ESCAPES.get(sign[0], sign[0])

    def arguments(self, text: str) -> Arguments:
        signs = [*self._SIGNS.finditer(text)]
        if lone := next((sign[0] for sign in signs if len(sign[0]) == 1), None):
            raise Malformed(f"has a lone {lone}. Write it as {self._ESCAPES[lone]}")
        return {sign["place"]: sign[0] for sign in signs if sign["place"]}


class MessageFormat(DotNet):
    """Java's. A choice goes to the translator as an ICU selection, which it knows how to read."""

    _FIELD = r"\{(?P<place>\d+)(?:,(?:[^{}]|\{[^{}]*\})*)?\}"
    _SIGNS = re.compile(rf"''|(?P<quoted>'(?:[^']|'')*?[{{}}](?:[^']|'')*')|{_FIELD}|['{{}}]")
    _UNQUOTED = re.compile(rf"''|{_FIELD}|['{{}}]")
    _ESCAPES: ClassVar = {"'": "''", "{": "'{'", "}": "'}'"}
    _CHOICE = re.compile(r"\{(\d+),\s*choice\s*,(.*)\}", re.DOTALL)
    _BRANCH = re.compile(r"\s*(-?\d+)\s*([#<≤])(.*)", re.DOTALL)

    def _piece(self, sign: re.Match[str]) -> Piece:
        if not (choice := self._CHOICE.fullmatch(sign[0])):
            return Piece("'") if sign[0] == "''" else super()._piece(sign)
        branches = [*map(self._BRANCH.fullmatch, re.sub("'+", "’", choice[2]).split("|"))]
        if not all(branches):
            return _code("named", sign[0])
        written = (
            f"{'over' if each[2] == '<' else 'from'}_{each[1]} {{{each[3]}}}"
            for each in filter(None, branches)
        )
        return Piece(f"{{{choice[1]}, select, {' '.join(written)}}}")

    def write(self, translation: Segment) -> Segment:
        if not may_select(translation.text):
            return Segment(write(translation, lambda text: self._UNQUOTED.sub(self._escape, text)))
        return Segment(self._with_choices(translation.markup(), 0))

    def _with_choices(self, text: str, depth: int) -> str:
        """Java reads a branch a second time only if it has a field, so none gets a quote."""
        parts, done = list[str](), 0
        for selection in read_selections(text):
            branches = (
                f"{name[5:]}{'<' if name.startswith('over') else '#'}"
                + self._with_choices(text[start:end], depth + 1)
                for name, (start, end) in selection.branches
            )
            choice = f"{{{selection.argument.name},choice,{'|'.join(branches)}}}"
            quote = "'" * (2**depth // 2)
            parts += _curled(text[done : selection.start]), quote + choice + quote
            done = selection.end
        return "".join(parts) + _curled(text[done:])

    def arguments(self, text: str) -> Arguments:
        arguments = super().arguments(text)
        for sign in self._SIGNS.finditer(text):
            if choice := self._CHOICE.fullmatch(sign[0]):
                arguments |= {n: f"{{{n}}}" for n in re.findall(r"\{(\d+)[,}]", choice[2])}
        return arguments


def _curled(text: str) -> str:
    return re.sub(r"'[{}]+'|(')", lambda sign: "’" if sign[1] else sign[0], text)


def _split(
    pattern: re.Pattern[str], text: str, piece: Callable[[re.Match[str]], Piece]
) -> Iterator[Piece]:
    done = 0
    for sign in pattern.finditer(text):
        yield from (Piece(text[done : sign.start()]), piece(sign))
        done = sign.end()
    yield Piece(text[done:])


PLAIN, DATA, PRINTF, DOTNET, JAVA = Syntax(), Data(), Printf(), DotNet(), MessageFormat()
ICU, FLUTTER = Icu(quotes=True), Icu(quotes=False)
I18NEXT, RUBY = Web(r"\{\{-?\s*([\w.]+)[^{}]*\}\}"), Web(r"%\{(\w+)\}|%<(\w+)>")
QT = Named(r"%L?([1-9]\d?|n)")


def first_that_parses(source: str, *syntaxes: Syntax) -> Syntax:
    return next((syntax for syntax in syntaxes if syntax.parses(source)), PLAIN)
