"""Quantities: a number with its scale, unit and comparison, or the hour of a time."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from itertools import pairwise

import regex

from raytm.languages import cldr
from raytm.languages.cues import cues_of, searchable, word_edges
from raytm.languages.language import Language
from raytm.languages.numbers import ARITHMETIC, Number
from raytm.languages.units import CURRENCY_SIGN, Units, unit_names

_SIGNS = {"<=": "≤", "=<": "≤", "⩽": "≤", "≦": "≤", ">=": "≥", "⩾": "≥", "≧": "≥"}
_SIGNS |= {"+/-": "±", "+-": "±", "+ /-": "±", "+ / -": "±"}
_SIGN = "|".join(map(re.escape, [*_SIGNS, *"<>≤≥±"]))
_PERIOD = re.compile(r" ?([ap])(?:m\b|\. ?m\b\.?)")
_HOUR = r"(?::| ?h ?| uhr | heures? | ?[点點時时시] ?)"
_MINUTES = re.compile(rf"{_HOUR}[0-5]\d(?!\d)(?::00)?[分분]?")
_DOTTED_TIME = re.compile(r"(?<![\d.])([01]?\d|2[0-4])\.([0-5]\d)(?!\.?\d)")
_PLAIN_TIME = re.compile(rf"\d{_HOUR}(\d\d)|\.(\d\d) ?[ap]\.?m\b")
_MINUS = regex.compile(r"(?<=(?:^|[ (])(?<!\d\w{0,2} )[-−])")
_BARE = re.compile(r"[.,;)\]]|$")
_RANGE = re.compile(r" ?(?:[-–—~〜/,、x×±]|[^\W\d]{1,4}) ?")
_MONEY_SCALES = {"k": 3, "m": 6, "b": 9}
_MONEY_SCALE = re.compile(r" ?([kmb])(?:\b|(?=[$€£]))")


@dataclass(slots=True, eq=False)
class Quantity:
    """It is written from `start` to `end` of its text."""

    number: Number
    start: int
    end: int
    value: Decimal
    """The number times its scale."""
    units: Units = frozenset()
    per: Units = frozenset()
    sign: str = ""
    """One of <, ≤, >, ≥ and ±."""
    worded: bool = False
    """Whether words stand for the sign, which then tells only the direction."""
    is_hour: bool = False
    period: str = ""
    """The a of a.m. or the p of p.m."""
    also: Decimal | None = None
    """Another reading: 5m may be five million, and each number of 1/2 is part of a half."""
    leads_to: "Quantity | None" = None
    """The next quantity of a range or a list, whose unit and scale this one may share."""


class QuantityReader:
    def __init__(self, language: Language) -> None:
        cues, (before, after) = cues_of(language), word_edges(language)
        self._units = unit_names(language)
        scales = [(re.escape(searchable(n)), power) for n, power in cldr.scale_names(language)]
        scales = [(f"{name}(?:{cues.endings})", power) for name, power in dict(scales).items()]
        scales += [(pattern, int(power)) for power, pattern in cues.scales.items()]
        scales.sort(key=lambda scale: -scale[1])
        self._powers = [power for _, power in scales]
        names = "|".join(f"({name})" for name, _ in scales) or "(?!)"
        self._scale = re.compile(rf"[ -]?[多余餘]?(?:{names}){after}\.?")
        self._link = re.compile(r"(?: (?:de |d'|di |of )(?<=\D{5})| ?-? ?[多余餘]?)")
        self._gap = re.compile(r" ?-? ?[多余餘]?")
        self._per = re.compile(rf" ?/ ?| (?:{cues.per})(?: |(?<='))")
        self._clock = re.compile(rf" ?(?:{cues.clock}){after}")
        words = f"(?:(?P<less>{cues.less_after})|(?P<more>{cues.more_after}))"
        self._after = re.compile(rf"(?:'\w+)? ?{words}{after}(?! ?\d)")
        words = f"(?:(?P<less>{cues.less})|(?P<more>{cues.more}))"
        # Matched backwards from the number.
        self._before = regex.compile(
            rf"(?r)(?:(?<![-=])(?P<sign>{_SIGN}) ?|{before}{words} ?)?"
            rf"(?:(?<![a-z])(?P<unit>{CURRENCY_SIGN}|(?<!\d ?)(?:{cues.percent})) ?)?"
        )

    def with_colons(self, text: str, other: str) -> str:
        """The text with 22:30 for 22.30, where a cue or the other text shows it to be a time."""
        if not _DOTTED_TIME.search(text):
            return text
        minutes = {first or second for first, second in _PLAIN_TIME.findall(other)}

        def written(match: re.Match[str]) -> str:
            marked = _PERIOD.match(text, match.end()) or self._clock.match(text, match.end())
            return f"{match[1]}:{match[2]}" if marked or match[2] in minutes else match[0]

        return _DOTTED_TIME.sub(written, text)

    def read(self, text: str, numbers: Iterable[Number]) -> list[Quantity]:
        """The quantities of a `searchable` text, given its numbers from left to right."""
        quantities: list[Quantity] = []
        for number in numbers:
            last = quantities[-1] if quantities else None
            quantity = Quantity(number, number.start, number.end, number.value)
            if last and number.start < last.end:
                # The minutes of a time are a plain number, and 10:00 is 10.
                quantities += [quantity] if last.is_hour and number.value else []
                continue
            self._read_before(text, quantity, last.end if last else 0)
            is_field = text[number.start - 1 : number.start] == "%" and not quantity.units
            is_bare = is_field or _BARE.match(text, number.end)
            if not is_bare and not self._read_time(text, quantity):
                self._read_after(text, quantity)
            if last and _continues(last, quantity, text):
                quantity.value = ARITHMETIC.add(last.value, quantity.value)
                quantity.start, quantity.sign, quantity.worded = last.start, last.sign, last.worded
                quantities.pop()
            quantities.append(quantity)
        for one, other in pairwise(quantities):
            if _RANGE.fullmatch(text, one.end, other.start):
                one.leads_to = other
                if text[one.end : other.start] == "/" and 0 < one.value < other.value <= 10:
                    one.also = other.also = one.value / other.value
        return quantities

    def _read_before(self, text: str, quantity: Quantity, limit: int) -> None:
        match = self._before.match(text, max(limit, quantity.start - 40), quantity.start)
        if not match or not match[0]:
            return
        quantity.start = match.start() + match[0].startswith(" ")
        if name := match["unit"]:
            quantity.units = self._units.meaning(name) or frozenset(["percent"])
            if _MINUS.match(text, match.start("unit")):
                quantity.start, quantity.value = quantity.start - 1, quantity.value.copy_negate()
        if sign := match["sign"]:
            quantity.sign = _SIGNS.get(sign, sign)
        elif match["less"] or match["more"]:
            quantity.sign, quantity.worded = "<" if match["less"] else ">", True

    def _read_time(self, text: str, quantity: Quantity) -> bool:
        _, end, value = quantity.number
        if quantity.units or not 0 <= value < 25 or value % 1:
            return False
        minutes = _MINUTES.match(text, end)
        end = minutes.end() if minutes else end
        period = _PERIOD.match(text, end) if 1 <= value < 13 else None
        # In German, 10 am Tag is no time.
        if period and period[0] == " am" and self._per.match(text, end):
            period = None
        mark = period or self._clock.match(text, end)
        if not (mark or minutes):
            return False
        quantity.is_hour, quantity.end = True, mark.end() if mark else end
        quantity.period = period[1] if period else ""
        return True

    def _read_after(self, text: str, quantity: Quantity) -> None:
        end, link = quantity.end, self._gap
        # Spanish has two, in mil millones.
        while (
            quantity.value.adjusted() < 15
            and quantity.value
            and (scale := self._scale.match(text, end))
        ):
            if self._units.at(text, end + 1)[1] >= scale.end() > end + 2:  # French milles.
                break
            power = self._powers[(scale.lastindex or 0) - 1]
            quantity.value, end = ARITHMETIC.scaleb(quantity.value, power), scale.end()
            link = self._link
        scale = _MONEY_SCALE.match(text, end)
        if scale and (quantity.units or text[scale.end() :].lstrip()[:1] in ("$", "€", "£")):
            power = _MONEY_SCALES[scale[1]]
            quantity.value, end = ARITHMETIC.scaleb(quantity.value, power), scale.end()
        elif scale:
            quantity.also = ARITHMETIC.scaleb(quantity.value, _MONEY_SCALES[scale[1]])
        gap = link.match(text, end)
        units, after = self._units.at(text, gap.end() if gap else end)
        if text[end:after] == "s":  # The 90s.
            return
        if units and not quantity.units:
            quantity.units, end = units, after
        while quantity.units and (per := self._per.match(text, end)):
            units, after = self._units.at(text, per.end())
            if not units:
                break
            quantity.per, end = quantity.per | units, after
        if not quantity.sign and (words := self._after.match(text, end)):
            quantity.sign, quantity.worded = "<" if words["less"] else ">", True
            end = words.end()
        quantity.end = end


def _continues(first: Quantity, second: Quantity, text: str) -> bool:
    """Whether the two are one number, as in 1万5千 and two hundred and five."""
    is_round = first.value != first.number.value or not text[first.number.end - 1].isdigit()
    return (
        is_round
        and not first.units
        and text[first.end : second.start] in ("", " ", " and ")
        and 100 <= first.value < 1e15
        and 0 < second.value < 10 ** int(first.value.normalize().as_tuple().exponent)
    )


@cache
def quantity_reader(language: Language) -> QuantityReader:
    return QuantityReader(language)
