"""LibreOffice's help, parted by page into a memory, a development set and a test set."""

import gzip
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from raytm.languages.language import Language
from raytm.languages.sentences import find_sentences
from raytm.memory.sentences import sentences_of
from raytm.memory.units import Occurrence, StoredUnit

Pairs = list[tuple[str, str]]


class Split(NamedTuple):
    train: Pairs
    development: Pairs
    """The rules and thresholds of mending were chosen on these pages."""
    test: Pairs


def split_help(data: Path, language: str) -> Split:
    """A twentieth of the pages is for development, and a tenth for testing."""
    split = Split([], [], [])
    with gzip.open(data / f"software/lo-help.en-{language}.tsv.gz", "rt", encoding="utf-8") as file:
        for source, target, page in (line.rstrip("\n").split("\t") for line in file):
            draw = crc32(page.encode()) % 20
            (split.test if draw < 2 else split.development if draw == 2 else split.train).append(
                (source, target)
            )
    return split


def sentences(rows: Pairs, language: str) -> Pairs:
    """The distinct sentences of those rows whose sentences pair off."""
    languages, pairs = (Language.of("en"), Language.of(language)), {}
    for source, target in rows:
        if len(find_sentences(source, languages[0])) == 1:
            pairs.setdefault(source, target)
        for each in sentences_of(StoredUnit(source, target, Occurrence()), languages):
            pairs.setdefault(each.source, each.target)
    return [*pairs.items()]
