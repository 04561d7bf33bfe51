"""How common words are in each of the forty languages that wordfreq lists."""

from functools import cache

import numpy as np
import polars as pl

from raytm.corpus.filters.words import Words
from raytm.languages.frequencies import list_name
from raytm.languages.language import Language

_LEAST_ZIPF = 3.5
_NEAREST_LISTS = {"nn": "nb", "yue": "zh", "cmn": "zh", "sr": None}
"""The Serbian list is in Latin letters, and most Serbian text is not."""


@cache
def listed_languages() -> list[str]:
    import wordfreq

    return sorted(wordfreq.available_languages("small"))


def list_of(language: Language) -> int | None:
    """Its place among `listed_languages`."""
    name = _NEAREST_LISTS.get(language.code, list_name(language.code))
    return listed_languages().index(name) if name in listed_languages() else None


def _read_list(name: str, least_zipf: float) -> pl.DataFrame:
    import wordfreq

    # The words of band n are n hundredths of a power of ten less common than 1.
    bands = wordfreq.read_cBpack(wordfreq.available_languages("small")[name])
    bands = bands[: round(100 * (9 - least_zipf))]
    entries = [word for band in bands for word in band]
    shares = np.repeat(10 ** (-np.arange(len(bands)) / 100), [*map(len, bands)])
    if name == "zh":
        entries += Language.of("zh-Hant").convert("\n".join(entries)).split("\n")
        shares = np.tile(shares, 2)
    listed = pl.DataFrame({"word": entries, "share": shares})
    # An entry may be several of our words: don't, or the characters of a Chinese word.
    several = pl.col("word").str.contains("'|[\u3040-\u9fff]")
    parts = Words.of((compound := listed.filter(several))["word"])
    split = {"word": parts.distinct[parts.ids], "share": compound["share"][parts.rows]}
    return pl.concat([listed.filter(~several), pl.DataFrame(split, listed.schema)])


@cache
def _lists(deep: frozenset[int | None]) -> pl.DataFrame:
    return pl.concat(
        _read_list(name, 0 if at in deep else _LEAST_ZIPF).with_columns(list=pl.lit(at, pl.UInt8))
        for at, name in enumerate(listed_languages())
    ).rechunk()


def listed_shares(words: pl.Series, languages: tuple[Language, Language]) -> np.ndarray:
    """Each word's share of running text in each listed language. These two are read further."""
    # The lists are case-folded.
    folded = words.str.replace_many(["ß", "ς"], ["ss", "σ"]).to_frame("word").with_row_index()
    found = _lists(frozenset(map(list_of, languages))).join(folded, "word")
    shares = np.zeros((len(words), len(listed_languages())), np.float32)
    np.add.at(
        shares,
        (found["index"].to_numpy(), found["list"].to_numpy()),
        found["share"].to_numpy().astype(np.float32),
    )
    return shares
