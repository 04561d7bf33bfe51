"""The references whose words a formula reads, as a comparison does and a sum does not."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from raytm.documents.spreadsheets.areas import ADDRESS, ANYWHERE, Area

_TOKEN = re.compile(
    rf"""
    (?P<text> "(?:[^"]|"")*+" )
    | (?P<call> [\w.]*+\( | \{{ )
    | (?P<table> [\w.\\]*+ \[ (?: '. | [^\[\]] | \[ (?:'.|[^\[\]])*+ \] )*+ \] )
    | (?P<number> \d++ (?:\.\d*+)? (?:E[-+]?\d++)? (?![\w:!]) )
    | (?: (?P<sheet> '(?:[^']|'')*+' | [\w.]++(?::[\w.]++)? ) ! )?
      (?: (?P<address> {ADDRESS} ) (?![\w.(]) | (?P<name> [\w.\\]++ ) )
    | (?P<sign> \S )
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
# This is how Excel's own rules ask whether a cell is blank.
_HAS_LENGTH = re.compile(r"\bLEN(\((?:TRIM\([^()]*\)|[^()]*)\))(?=(?:=|>|<>)0(?![\d.]))")
_COUNTING = """AGGREGATE AVERAGE AVERAGEA COLUMN COLUMNS COUNT COUNTA COUNTBLANK IRR ISBLANK ISERR
    ISERROR ISFORMULA ISNA ISNONTEXT ISNUMBER ISTEXT LARGE MAX MEDIAN MIN N NPV PERCENTILE PRODUCT
    QUARTILE RANK ROW ROWS SMALL STDEV STDEVP SUBTOTAL SUM SUMPRODUCT VAR VARP"""
# For each argument: does the function read its words (r), show them (s), or ignore them (i)? The
# last letter holds for the rest. Any function that is not listed reads everything.
_ARGUMENTS = {
    **dict.fromkeys(["", "CONCAT", "CONCATENATE", "IFERROR", "IFNA", "LOWER", "PROPER"], "s"),
    **dict.fromkeys(["T", "TEXTJOIN", "TRANSPOSE", "TRIM", "UPPER"], "s"),
    **dict.fromkeys(["CHOOSE", "HYPERLINK", "IF"], "rs"),
    **dict.fromkeys(["HLOOKUP", "VLOOKUP"], "rsr"),
    **dict.fromkeys(["INDEX", "OFFSET"], "sr"),
    **dict.fromkeys(["AVERAGEIF", "SUMIF"], "rri"),
    **dict.fromkeys(["AVERAGEIFS", "MAXIFS", "MINIFS", "SUMIFS"], "ir"),
    **dict.fromkeys(_COUNTING.split(), "i"),
    "FILTER": "srs",
    "LOOKUP": "rrs",
    "XLOOKUP": "rrssr",
}


class Token(NamedTuple):
    kind: str
    text: str
    sheet: str = ""
    arguments: tuple[list["Token"], ...] = ()


class Part(NamedTuple):
    """Which cells are read, given those that a reference names."""

    kind: Literal["all", "column", "row", "columns", "sheet"] = "all"
    offset: int = 0

    def of(self, area: Area) -> Area:
        return {
            "all": area,
            "column": area.column(self.offset),
            "row": area.row(self.offset),
            "columns": area._replace(top=ANYWHERE.top, bottom=ANYWHERE.bottom),
            "sheet": ANYWHERE._replace(sheet=area.sheet),
        }[self.kind]


class Use(NamedTuple):
    """A text, an address, a name, a table, or a call of INDIRECT."""

    token: Token
    is_read: bool
    part: Part


@lru_cache(4096)
def uses_of(formula: str, is_read: bool, part: Part) -> tuple[Use, ...]:
    """`is_read` says whether anything reads the words of the formula's own result."""
    uses, waiting = [], [(_parse(formula), is_read, part)]
    while waiting:
        tokens, is_read, part = waiting.pop()
        signs = {token.text for token in tokens if token.kind == "sign"}
        if signs & set("+-*/^"):
            is_read = True
        elif signs & set("=<>"):
            operands = [token for token in tokens if token.kind != "sign"]
            is_wordless = any(each.kind == "number" or each.text == '""' for each in operands)
            is_read = len(operands) > 2 or not is_wordless
        if signs:
            # Between two functions' results, a colon may span any cells.
            part = Part("sheet") if ":" in signs or part.kind == "sheet" else Part()
        for token in tokens:
            if token.kind == "call":
                waiting += _arguments(token, is_read, part)
            if token.kind in ("text", "address", "name", "table") or token.text == "INDIRECT":
                uses.append(Use(token, is_read, part))
    return tuple(uses)


def _arguments(call: Token, is_read: bool, part: Part) -> Iterator[tuple[list[Token], bool, Part]]:
    name, arguments = call.text, call.arguments
    letters = _ARGUMENTS.get(name, "r")
    written = ["".join(token.text for token in each) for each in arguments] + [""] * 4
    for at, argument in enumerate(arguments):
        letter = letters[min(at, len(letters) - 1)]
        own = part if letter == "s" and part.kind in ("sheet", "columns") else Part()
        if name in ("VLOOKUP", "HLOOKUP") and at == 1:
            first = Part("column" if name == "VLOOKUP" else "row")
            yield argument, True, first
            own = first._replace(offset=int(written[2]) - 1) if written[2].isdecimal() else Part()
        elif name == "OFFSET" and not at:
            own = Part(
                "columns" if written[2] in ("", "0") and written[4] in ("", "1") else "sheet"
            )
        yield argument, letter == "r" or (letter == "s" and is_read), own


def _parse(formula: str) -> list[Token]:
    stack = [("", [list[Token]()])]

    def close() -> None:
        name, arguments = stack.pop()
        stack[-1][1][-1].append(Token("call", name, arguments=tuple(arguments)))

    for found in _TOKEN.finditer(_HAS_LENGTH.sub(r"ISBLANK\1", formula)):
        kind = found.lastgroup or ""
        if kind == "call":
            name = re.sub(r"(?:_XL\w+\.)+|COM\.MICROSOFT\.", "", found[0][:-1].upper())
            stack.append((name.partition(".")[0], [[]]))
        elif found[0] in (")", "}") and stack[1:]:
            close()
        elif found[0] in (",", ";") and stack[1:]:
            stack[-1][1].append([])
        else:
            sheet = re.sub(r"\A'|'\Z", "", found["sheet"] or "").replace("''", "'")
            stack[-1][1][-1].append(Token(kind, found[kind], sheet.casefold()))
    while stack[1:]:
        close()
    return stack[0][1][0]
