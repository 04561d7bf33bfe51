"""From a spreadsheet's cells, names and rules to the texts that must not change."""

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from raytm.documents.job import Job
from raytm.documents.spreadsheets.areas import ADDRESS, ANYWHERE, UNMOVED, Area, area_of
from raytm.documents.spreadsheets.formulas import Part, Token, uses_of
from raytm.languages.spacing import tidy

_COLUMN = re.compile(r"\[@?((?:'.|[^\[\]#])++)\]", re.DOTALL)
_REFERENCE = re.compile(rf"(?:.+!)?(?:{ADDRESS})")
_MOST_WARNINGS = 10


class Formula(NamedTuple):
    text: str
    sheet: str | None
    moves: Area = UNMOVED
    """How far it is moved from where it was written, if it serves other cells."""


class Dependencies:
    """Is told all that a spreadsheet has. A formula that only shows a text does not keep it."""

    def __init__(self) -> None:
        self._texts: set[str] = set()
        self._unread = defaultdict[str | None, dict[int, list[tuple[int, str | Formula]]]](dict)
        """By sheet and column, each cell's row and content."""
        self._names = defaultdict[str, list[str]](list)
        self._tables: dict[str, tuple[Area, list[str]]] = {}
        self._addresses: list[str] = []
        """The texts of cells that are addresses themselves."""
        self._computed: set[tuple[str | None, int]] = set()
        """The sheet and the number of each column that has a formula."""
        self._waiting: list[tuple[Formula, bool, Part]] = []
        self._areas: list[Area] = []

    def add(self, place: Area | None, content: str | Formula) -> None:
        if isinstance(content, Formula):
            self._waiting.append((content, False, Part()))
            self._computed.update([(place.sheet, place.left)] if place else [])
        elif _REFERENCE.fullmatch(content):
            self._addresses.append(content)
        if place:
            column = self._unread[place.sheet].setdefault(place.left, [])
            insort(column, (place.top, content), key=lambda cell: cell[0])

    def define(self, name: str, formula: str) -> None:
        self._names[name.casefold()].append(formula)
        self.add(None, Formula(formula, None, ANYWHERE))

    def add_table(self, name: str, area: Area, columns: Iterable[str]) -> None:
        self._tables[name.casefold()] = area, [column.casefold() for column in columns]

    def rule(self, formula: Formula) -> None:
        """A formula whose result decides something, as that of a validation does."""
        self._waiting.append((formula, True, Part()))

    def read(self, areas: Iterable[Area]) -> None:
        self._areas += areas

    def keep(self, texts: Iterable[str]) -> None:
        self._texts.update(text.casefold() for text in texts)

    def texts(self) -> set[str]:
        done = set[object]()
        while self._waiting or self._areas:
            if self._areas:
                self._take(self._areas.pop())
            elif (task := self._waiting.pop()) not in done:
                done.add(task)
                for token, is_read, part in uses_of(task[0].text, *task[1:]):
                    self._follow(token, is_read, part, task[0])
        return self._texts

    def _take(self, area: Area) -> None:
        for sheet in list(self._unread) if area.sheet is None else [area.sheet]:
            for number, column in self._unread[sheet].items():
                if area.left <= number <= area.right:
                    rows = area.top, area.bottom + 1
                    held = slice(*(bisect_left(column, at, key=lambda c: c[0]) for at in rows))
                    for _, content in column[held]:
                        if isinstance(content, Formula):
                            self.rule(content)
                        else:
                            self.keep([content])
                    del column[held]

    def _follow(self, token: Token, is_read: bool, part: Part, formula: Formula) -> None:
        if token.kind == "text":
            # People type such a text into the cells that the formula compares with it.
            self.keep([_unquoted(token)])
        elif token.kind == "table":
            self.keep(_columns_of(token))
        if not is_read:
            return
        if token.kind == "address":
            sheet = None if ":" in token.sheet else token.sheet or formula.sheet
            self._areas.append(part.of(area_of(token.text, sheet, formula.moves)))
        elif token.kind == "call":
            self._follow_indirect(token.arguments[0], formula)
        elif token.kind != "text":
            self.read(map(part.of, self._in_tables(token)))
            for text in self._names.get(token.text.casefold(), ()):
                self._waiting.append((Formula(text, None, ANYWHERE), True, part))

    def _follow_indirect(self, argument: list[Token], formula: Formula) -> None:
        match argument:
            case [Token("text") as token]:
                self.rule(Formula(_unquoted(token), formula.sheet))
            case [Token("address")] if not self._is_computed(argument[0], formula):
                # A list that depends on the choice in a cell is named by that choice.
                for text in *self._names, *self._tables, *self._addresses:
                    self.rule(Formula(text, formula.sheet))
            case _:
                self.read([ANYWHERE])

    def _is_computed(self, address: Token, formula: Formula) -> bool:
        area = area_of(address.text, address.sheet or formula.sheet, formula.moves)
        return (area.sheet, area.left) in self._computed

    def _in_tables(self, token: Token) -> Iterator[Area]:
        name, wanted = token.text.partition("[")[0].casefold(), _columns_of(token)
        for table, (area, columns) in self._tables.items():
            offsets = [at for at, column in enumerate(columns) if column in wanted]
            if offsets and name in ("", table):
                yield area._replace(left=area.left + offsets[0], right=area.left + offsets[-1])
            elif name == table:
                yield area


def _unquoted(text: Token) -> str:
    return text.text[1:-1].replace('""', '"')


def _columns_of(table: Token) -> list[str]:
    return [re.sub("'(.)", r"\1", name).casefold() for name in _COLUMN.findall(table.text)]


class KeptTexts:
    """The texts that must not change, and those of them that a file's cells were seen to have."""

    def __init__(self, texts: set[str]) -> None:
        self._texts, self._seen = texts, dict[str, None]()

    def __contains__(self, text: str) -> bool:
        return text.casefold() in self._texts

    def note(self, text: str) -> None:
        if any(map(str.isalpha, text)):
            self._seen[text] = None

    def report(self, job: Job) -> None:
        reason = "since a formula, a rule or a pivot table depends on"
        for text in list(self._seen)[:_MOST_WARNINGS]:
            job.warn(f'"{tidy(text)[:80]}" is not translated, {reason} it')
        if (rest := len(self._seen) - _MOST_WARNINGS) > 0:
            job.warn(f"more texts are not translated, {reason} them: {rest:,}")
