"""Units and currencies: their names in each language, and how they convert."""

import math
import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from raytm.languages import cldr
from raytm.languages.cues import cues_of, searchable, word_edges
from raytm.languages.language import Language

Units = frozenset[str]
"""All that a name may mean: a pound is a mass or a currency."""


class Unit(NamedTuple):
    dimension: str
    size: float
    symbols: str = ""
    """Those that any language may use."""
    exact: bool = True
    """Whether a conversion needs no rounding."""


UNITS = {
    "nanogram": Unit("mass", 1e-9, "ng"),
    "microgram": Unit("mass", 1e-6, "µg μg ug mcg"),
    "milligram": Unit("mass", 1e-3, "mg"),
    "gram": Unit("mass", 1, "g"),
    "kilogram": Unit("mass", 1e3, "kg"),
    "tonne": Unit("mass", 1e6),
    "ounce": Unit("mass", 28.35, "oz", exact=False),
    "pound": Unit("mass", 453.6, "lb", exact=False),
    "stone": Unit("mass", 6350, exact=False),
    "microliter": Unit("volume", 1e-6, "µl μl"),
    "milliliter": Unit("volume", 1e-3, "ml cc cm3 cm³"),
    "centiliter": Unit("volume", 1e-2, "cl"),
    "deciliter": Unit("volume", 0.1, "dl"),
    "liter": Unit("volume", 1, "l"),
    "cubic-meter": Unit("volume", 1e3, "m3 m³"),
    "teaspoon": Unit("volume", 0.005, "tsp", exact=False),
    "tablespoon": Unit("volume", 0.015, "tbsp", exact=False),
    "gallon": Unit("volume", 3.785, exact=False),
    "nanometer": Unit("length", 1e-9, "nm"),
    "micrometer": Unit("length", 1e-6, "µm μm"),
    "millimeter": Unit("length", 1e-3, "mm"),
    "centimeter": Unit("length", 1e-2, "cm"),
    "meter": Unit("length", 1, "m"),
    "kilometer": Unit("length", 1e3, "km"),
    "inch": Unit("length", 0.0254, exact=False),
    "foot": Unit("length", 0.3048, "ft", exact=False),
    "yard": Unit("length", 0.9144, "yd", exact=False),
    "mile": Unit("length", 1609.3, "mph", exact=False),
    "square-centimeter": Unit("area", 1e-4, "cm2 cm²"),
    "square-meter": Unit("area", 1, "m2 m²"),
    "hectare": Unit("area", 1e4),
    "square-kilometer": Unit("area", 1e6, "km2 km²"),
    "square-foot": Unit("area", 0.0929, exact=False),
    "acre": Unit("area", 4047, exact=False),
    "square-mile": Unit("area", 2.59e6, exact=False),
    "millisecond": Unit("duration", 1e-3, "ms"),
    "second": Unit("duration", 1, "s sec"),
    "minute": Unit("duration", 60, "min"),
    "hour": Unit("duration", 3600, "h"),
    "day": Unit("duration", 86400),
    "week": Unit("duration", 604800),
    "month": Unit("duration", 2629800, exact=False),
    "year": Unit("duration", 31557600),
    "celsius": Unit("temperature", 1, "°c ºc ℃ °с ° º", exact=False),
    "fahrenheit": Unit("temperature", 5 / 9, "°f ºf ℉ ° º", exact=False),
    "percent": Unit("share", 1e-2, "% ٪"),
    "permille": Unit("share", 1e-3, "‰"),
    "micromole": Unit("substance", 1e-6, "µmol μmol umol"),
    "millimole": Unit("substance", 1e-3, "mmol ммоль"),
    "mole": Unit("substance", 1, "mol"),
    "kilobyte": Unit("data", 1e3, "kb kib"),
    "megabyte": Unit("data", 1e6, "mb mib"),
    "gigabyte": Unit("data", 1e9, "gb gib"),
    "terabyte": Unit("data", 1e12, "tb tib"),
    "hertz": Unit("frequency", 1, "hz"),
    "kilohertz": Unit("frequency", 1e3, "khz"),
    "megahertz": Unit("frequency", 1e6, "mhz"),
    "gigahertz": Unit("frequency", 1e9, "ghz"),
    "watt": Unit("power", 1),
    "kilowatt": Unit("power", 1e3, "kw"),
    "megawatt": Unit("power", 1e6, "mw"),
    "volt": Unit("voltage", 1),
    "kilovolt": Unit("voltage", 1e3, "kv"),
    "ampere": Unit("current", 1),
    "milliampere": Unit("current", 1e-3),
    "bar": Unit("pressure", 1e5),
    "kilopascal": Unit("pressure", 1e3, "kpa"),
    "megapascal": Unit("pressure", 1e6, "mpa"),
    "millimeter-ofhg": Unit("pressure", 133.3, "mmhg", exact=False),
    "pound-force-per-square-inch": Unit("pressure", 6895, "psi", exact=False),
    "kilocalorie": Unit("energy", 4184, "kcal", exact=False),
    "kilojoule": Unit("energy", 1e3, "kj"),
    "international-unit": Unit("activity", 1, "iu"),
    "tablet": Unit("tablets", 1),
    "capsule": Unit("capsules", 1),
    "drop": Unit("drops", 1),
    "time": Unit("times", 1),
}
# A currency has much the same name everywhere, so one table serves all languages.
_CURRENCY_SIGNS = {
    "dollar": r"(?:us|ca?|au?|nz|hk)? ?\$|usd|cad|aud",
    "euro": "€|eur",
    "sterling": "£|gbp",
    "yen": "¥|￥|jpy",
    "yuan": "¥|￥|cny|rmb",
    "rouble": "₽|rub",
    "franc": "chf",
    "rupee": r"₹|inr|rs\.?",
    "won": "₩|krw",
    "peso": r"\$|mxn",
    "real": r"r\$|brl",
    "crown": "sek|dkk|nok|czk",
    "zloty": "pln",
    "hryvnia": "₴|uah",
    "forint": "huf",
    "lira": "₺",
}
_CURRENCY_NAMES = {
    "dollar": r"d[oó]ll?[aá]r\w*|долл?ар\w*|долл|دولار\w*|美[元金]|[加澳港][元币幣]|米?ドル|달러",
    "euro": r"eur[oó](?!p)\w*|avro\w*|[еє]вро|يورو|[欧歐]元|ユーロ|유로",
    "sterling": r"pounds?|livres?|libras?|libera\w*|sterlin\w*|pfund|pond|pund|funt\w*|lib(?:er|ry)"
    r"|pun[tn]a\w*|font(?:ot|tal|ba|os)?|фунт\w*|جنيه\w*|英?[镑鎊]|ポンド|파운드",
    "yen": r"[yij]en(?:e?s|i)?|[ий]ен\w*|єн\w*|ين|日[元圓]|円|엔",
    "yuan": r"[yij]u[aá]n\w*|юан\w+|يوان|元|[块塊][钱錢]|人民[币幣元]|위안",
    "rouble": r"ro?ub[e]?l\w*|rupla\w*|руб(?:л\w+)?|روبل|[卢盧]布|ルーブル|루블",
    "franc": r"fran(?:cs?|cos?|chi|ken|k[oóů]\w*)|франк\w*|فرنك|(?:瑞士)?法郎|フラン|프랑",
    "rupee": r"ro?up(?:ee|i[ae])\w?|рупи\w+|روبية|[卢盧]比|ルピー|루피",
    "won": r"wone?s|вон\w?|[韩韓][元圓]|ウォン|원",
    "peso": "pesos?|песо|比索|ペソ|페소",
    "real": r"rea(?:is|les|ls)|реал(?:а|ов)?|雷亚尔",
    "crown": r"kr|kč|kron\w+|korun\w*|crowns?|couronnes?|coron(?:as?|e)|крон\w*|克朗",
    "zloty": r"zł|z[lł]ot\w+|злот\w+",
    "hryvnia": r"грн|грив\w+|hr[yi]vn\w+",
    "forint": r"forint\w*|форинт\w*",
    "lira": r"lir(?:as?|e)|tl|лир\w?",
}
CURRENCY_SIGN = "|".join(_CURRENCY_SIGNS.values())
_DEGREES = {unit: {"celsius", "fahrenheit"} for unit in ("degree", "generic")}
# CLDR's abbreviations that are also common words.
_WORDS = {"in", "st", "as", "al", "ha", "se", "sa", "ms", "me", "to", "de", "ми", "с", "в", "л"}


class UnitNames:
    """The names of units in one language, for `searchable` text."""

    def __init__(self, language: Language) -> None:
        cues, (before, after) = cues_of(language), word_edges(language)
        symbols, words = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for unit, known in UNITS.items():
            for symbol in known.symbols.split():
                symbols[symbol].add(unit)
        for unit, name, is_long in cldr.unit_names(language):
            name, units = searchable(name).rstrip("."), _DEGREES.get(unit, {unit})
            if not units <= UNITS.keys() or (name in _WORDS and not is_long):
                continue
            if is_long and len(name) > 3:
                words[name] |= units
            elif len(name) > 1 or not name.isascii():
                symbols[name] |= units
        patterns = [*_CURRENCY_SIGNS.items(), *_CURRENCY_NAMES.items(), *cues.units.items()]
        self._patterns = [(unit, re.compile(pattern)) for unit, pattern in patterns]
        self._symbols, self._words = symbols, words
        # An apostrophe makes a word of l and s, and a Latin letter ends a symbol in any script.
        end = rf"(?:(?<![a-z])|(?![a-z])(?<!\b[ls](?='))){after}"
        choices = f"(?:{_either(words)})(?:{cues.endings})", _either(symbols)
        self._choices = [
            re.compile(f"(?:{each}){end}")
            for each in (*choices, "|".join(pattern for _, pattern in patterns))
        ]
        self._starts = re.compile(rf"{before}\w|(?<=\d)\D|[^\w\s]")
        self._meanings: dict[str, Units] = {}

    def at(self, text: str, position: int) -> tuple[Units, int]:
        """The unit whose name starts at the position, if any, and where the name ends."""
        end = position
        for choice in self._choices:
            if match := choice.match(text, position):
                end = max(end, match.end())
        return self.meaning(text[position:end]), end

    def anywhere(self, text: str) -> Units:
        starts = (match.start() for match in self._starts.finditer(text))
        return frozenset().union(*(self.at(text, start)[0] for start in starts))

    def meaning(self, name: str) -> Units:
        if name not in self._meanings:
            bare = name.rstrip("ـ")
            units = {unit for unit, pattern in self._patterns if pattern.fullmatch(bare)}
            units.update(self._symbols.get(bare, ()))
            stems = (bare[:size] for size in range(len(bare), 0, -1))
            units.update(next((self._words[stem] for stem in stems if stem in self._words), ()))
            self._meanings[name] = frozenset(units)
        return self._meanings[name]


@cache
def unit_names(language: Language) -> UnitNames:
    return UnitNames(language)


def _either(names: dict[str, set[str]]) -> str:
    return "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"


def converts(value: float, unit: str, other_value: float, other_unit: str) -> bool:
    """Whether the two are one amount in different units, as a translator would round it."""
    one, other = UNITS.get(unit), UNITS.get(other_unit)
    if not one or not other or one is other or one.dimension != other.dimension:
        return False
    if one.dimension == "temperature":
        celsius, fahrenheit = (value, other_value) if unit == "celsius" else (other_value, value)
        return abs((fahrenheit - 32) * 5 / 9 - celsius) <= 0.6
    first, second = abs(value * one.size), abs(other_value * other.size)
    if one.exact and other.exact:
        return math.isclose(first, second)
    # A round number is rounded further: 100 yards are 100 metres, but 150 lb are not 75 kg.
    rounding = max(_last_place(value) * one.size, _last_place(other_value) * other.size) / 2
    slack = min(rounding, 0.1 * max(first, second))
    return math.isclose(first, second, rel_tol=0.04, abs_tol=slack)


def _last_place(value: float) -> float:
    """The size of the last digit that is not 0, or nothing for a fraction."""
    return next((10**n for n in range(9, -1, -1) if value % 10**n == 0), 0)
