"""Sentences with an entry in the wrong sense, or with a rarer word for the right one.

words/senses.tsv is model-written, and has a row for each sense of a word. The sentences are from
real corpora, and the French word that their human translator chose says which sense they have.
Words are split into `dev` and `test` by a hash.
"""

import csv
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from raytm.formats.lines import read_lines

_CORPORA = [
    "medical/medline-train.en-fr.tsv.gz",
    "general/news.en-fr.tsv.gz",
    "general/tatoeba.en-fr.tsv.gz",
    "software/lo-help.en-fr.tsv.gz",
]


class Case(NamedTuple):
    text: str
    source: str
    target: str
    fits: bool


def hashed(text: str) -> int:
    return zlib.crc32(text.encode())


def part_of(word: str) -> str:
    return ("dev", "test")[hashed(word) % 2]


def word_list(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / "words" / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@cache
def short_pairs(data: Path) -> list[tuple[str, str]]:
    """English sentences of 5 to 25 words with their French, in an order that mixes the corpora."""
    rows = (line.split("\t")[:2] for name in _CORPORA for line in read_lines(data / name))
    pairs = {a: b for a, b in rows if 5 <= len(a.split()) <= 25 and not re.search(r"[.!?] ", a)}
    return sorted(pairs.items(), key=lambda pair: hashed(pair[0]))


def _has(word: str, text: str) -> bool:
    return bool(re.search(rf"\b{word}[sx]?\b", text))


def sense_cases(data: Path, language: str, part: str, each: int) -> Iterator[Case]:
    """For each sense, `each` sentences with another sense's word, and as many with a synonym."""
    senses = defaultdict(list)
    for row in word_list("senses.tsv"):
        if part_of(row["source"]) == part:
            senses[row["source"]].append(row)
    for word, rows in senses.items():
        held = [(a, b) for a, b in short_pairs(data) if word in a and _has(word, a)]
        for row in rows:
            others = [other for other in rows if other is not row]
            texts = [
                a
                for a, b in held
                if a.lower().count(word) == 1 and _has(row["fr"], b)
                if not any(_has(other["fr"], b) for other in others)
            ]
            for at, text in enumerate(texts[:each] if others else ()):
                yield Case(text, word, others[at % len(others)][language], fits=False)
            if synonym := row[f"{language} synonym"]:
                yield from (Case(text, word, synonym, fits=True) for text in texts[-each:])
