"""The words by which a language marks negation, comparison and the time of day.

Each language has a TOML file here, whose keys are the fields of `Cues`. A value is a regular
expression over `searchable` text, in which a line break stands for |.
"""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from raytm.languages.language import Language

NEVER = "(?!)"
_UNSEARCHABLE = re.compile("[’‘‐‑ё\xa0\u2009\u202f\u064b-\u0652！-～]")
_SEARCHABLE = str.maketrans("’‘‐‑ё\xa0\u2009\u202f", "''--е   ") | {
    **dict.fromkeys(range(0x64B, 0x653), ord("ـ")),  # Arabic vowel marks would end a word.
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F) if chr(code) != "，"},
}


def searchable(text: str) -> str:
    """The text in lower case and with the keyboard's punctuation, at the same offsets."""
    text = text.replace("İ", "i").lower()
    # Translating every character would take several times as long.
    return _UNSEARCHABLE.sub(lambda match: match[0].translate(_SEARCHABLE), text)


@dataclass(frozen=True)
class Cues:
    negation: str = NEVER
    """What negates a clause. Each match counts as one negation."""
    prohibition: str = NEVER
    """The negations that forbid something: do not, must not."""
    negatives: str = NEVER
    """Other words that negate, and whose translation does: without, unable."""
    hints: str = NEVER
    """Words that sometimes translate a negation: only, seldom."""
    idioms: str = NEVER
    """What holds a negation and needs none in its translation: no doubt."""
    less: str = NEVER
    more: str = NEVER
    """Comparisons that stand before a number."""
    less_after: str = NEVER
    more_after: str = NEVER
    morning: str = NEVER
    evening: str = NEVER
    """What can stand for a.m. and for p.m."""
    clock: str = NEVER
    """What follows the hour of a time."""
    per: str = NEVER
    percent: str = NEVER
    """What makes a percentage of the number after it."""
    minus: str = NEVER
    endings: str = ""
    """What inflection adds to the name of a unit."""
    function_words: str = NEVER
    units: Mapping[str, str] = field(default_factory=dict)
    scales: Mapping[str, str] = field(default_factory=dict)
    numbers: Mapping[str, str] = field(default_factory=dict)
    """The names that CLDR lacks: by the unit, by the power of ten, and by the value."""


@cache
def cues_of(language: Language) -> Cues:
    """The language's cues. Those of a language without a file match nothing."""
    path = Path(__file__).with_name(f"{language.code}.toml")
    return Cues(**_joined(tomllib.loads(path.read_text("utf-8")))) if path.exists() else Cues()


def has_cues(language: Language) -> bool:
    return cues_of(language).negation != NEVER


def _joined(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _joined(each) for key, each in value.items()}
    return value.strip().replace("\n", "|")


def word_edges(language: Language) -> tuple[str, str]:
    """The patterns that go before and after a cue. Korean joins its particles to their words."""
    if not language.spaced or language.code == "ko":
        return "", ""
    return r"\b", r"ـ*(?:\b|(?<=\W))"


@cache
def cue_pattern(name: str, language: Language) -> re.Pattern[str]:
    """One field of the language's cues, as whole words."""
    before, after = word_edges(language)
    return re.compile(f"{before}(?:{getattr(cues_of(language), name)}){after}")
