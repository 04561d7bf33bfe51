"""How much more a pair is like a domain than like its own corpus (Moore and Lewis, 2010).

The two language models count words, pairs of words, and the starts and ends of words, in tables of
a fixed size. A small sample lacks most of its domain's words, so it adopts the corpus's best pairs.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from raytm.corpus.rows.draws import draw, hash_texts
from raytm.languages.columns import Tokens
from raytm.languages.language import Language

_SLOTS = 1 << 20
_SMOOTHING = 0.5
_DOUBT = 160
"""A score is a mean over its features and this many more, since a short text proves little."""
_ROUNDS, _ADOPTED_ABOVE, _ADOPTED_WEIGHT = 2, 0.1, 0.5
_ODD = np.uint64(0x9E3779B97F4A7C15)
Sides = dict[str, Language]
"""The columns to go by, which are `source`, `target` or both, each with its language."""


class _Features(NamedTuple):
    """The different features of each row, as the slots of a table."""

    rows: np.ndarray
    slots: np.ndarray

    @classmethod
    def of(cls, texts: pl.Series, language: Language) -> Self:
        tokens = Tokens(texts.str.to_lowercase(), language.spaced)
        words = tokens.distinct.str.strip_chars().str.replace_all(r"\d+", "0")
        kinds = words, words.str.head(4) + " ", " " + words.str.tail(3)
        whole, starts, ends = (hash_texts(kind).to_numpy()[tokens.ids] for kind in kinds)
        previous = np.roll(whole, 1)
        previous[np.diff(tokens.rows, prepend=-1) > 0] = 1
        hashes = np.stack([whole, starts, ends, previous * _ODD + whole])
        keys = np.sort(tokens.rows * _SLOTS + (hashes % _SLOTS).astype(np.int64), axis=None)
        return cls(*np.divmod(keys[np.diff(keys, prepend=-1) > 0], _SLOTS))

    def table(self, weights: np.ndarray) -> np.ndarray:
        """The table of the rows, each with its weight."""
        return np.bincount(self.slots, weights[self.rows], _SLOTS).astype(np.float32)


def _features(pairs: pl.DataFrame, sides: Sides) -> dict[str, _Features]:
    return {side: _Features.of(pairs[side], language) for side, language in sides.items()}


@dataclass(frozen=True)
class LanguageModels:
    counts: pl.DataFrame
    """A row for each slot, with columns such as `domain target` and `corpus target`."""
    counted: pl.DataFrame
    """The `pair_hash` of each counted pair of the corpus, and its weight in each model."""

    @classmethod
    def learn(cls, domain: pl.DataFrame, corpus: pl.DataFrame, sides: Sides) -> "LanguageModels":
        corpus = corpus.unique("pair_hash", maintain_order=True)
        given = {
            side: f.table(np.ones(len(domain))) for side, f in _features(domain, sides).items()
        }
        features = _features(corpus, sides)

        def adopting(adopted: np.ndarray) -> "LanguageModels":
            ours, theirs, counts = _ADOPTED_WEIGHT * adopted, 1.0 - adopted, {}
            for side, found in features.items():
                counts[f"domain {side}"] = given[side] + found.table(ours)
                counts[f"corpus {side}"] = found.table(theirs)
            counted = corpus.select("pair_hash").with_columns(domain=ours, corpus=theirs)
            return cls(pl.DataFrame(counts), counted)

        models = adopting(np.zeros(len(corpus), bool))
        for _ in range(_ROUNDS):
            models = adopting(models._score(corpus, features) > _ADOPTED_ABOVE)
        return models

    def _score(self, pairs: pl.DataFrame, features: dict[str, _Features]) -> np.ndarray:
        """The difference of each pair's cross-entropies. Higher is more like the domain."""
        total, sizes = np.zeros((2, len(pairs)))
        # A pair is no evidence about itself, or being counted would change its score.
        own = pairs.select("pair_hash").join(
            self.counted, "pair_hash", "left", maintain_order="left"
        )
        own = own.fill_null(0).cast({"domain": pl.Float32, "corpus": pl.Float32})
        for side, (rows, slots) in features.items():
            tables = {
                name: self.counts[f"{name} {side}"].to_numpy() for name in ("domain", "corpus")
            }
            found, usual = (table[slots] - own[n].to_numpy()[rows] for n, table in tables.items())
            expected = usual * (tables["domain"].sum() / max(1, tables["corpus"].sum()))
            ratios = (found + _SMOOTHING) / (expected + _SMOOTHING)
            total += np.bincount(rows, np.log(ratios), len(pairs))
            sizes += np.bincount(rows, minlength=len(pairs))
        return total / (sizes + _DOUBT)

    def draws(self, pairs: pl.DataFrame, sides: Sides, seed: int) -> np.ndarray:
        """Draws in the order of likeness, lowest for the best pair. The seed breaks ties."""
        place = (2**31 - 1) / (1 + np.exp(self._score(pairs, _features(pairs, sides))))
        return place.astype(np.uint64) << 32 | draw(pairs["pair_hash"], seed, "like") >> 31
