"""Passing over the sentences that cannot hold a term, a column at a time."""

from collections.abc import Iterable

import polars as pl

from raytm.glossary.entries import Entry
from raytm.glossary.sentence import HYPHENS, parts_of, readings_of, token_key
from raytm.languages.columns import find_tokens
from raytm.languages.language import Language

_DEPTH = 4
"""How many of a term's tokens are looked at."""


class Sieve:
    """It lets through every sentence in which the matcher would find an entry, and a few more."""

    def __init__(self, entries: Iterable[Entry], language: Language) -> None:
        self._language, paths = language, set()
        morphology = language.morphology
        # A compound holds several words in one token, so there only a term's first is looked at.
        depth = 1 if morphology.compounds else _DEPTH
        for entry in entries:
            for term in entry.source, *morphology.variants(entry.source):
                tokens = [t for t in language.tokens(term.strip()) if t not in HYPHENS][:depth]
                keys = [token_key(t, language.fold(t.strip())).lstrip(" ") for t in tokens]
                paths.add((*keys, *[None] * (_DEPTH - len(keys))))
        columns = {f"key{depth}": pl.String for depth in range(_DEPTH)}
        self._paths = pl.DataFrame(list(paths), columns, orient="row")
        self._keys = {key for path in paths for key in path}
        self._particles = [
            p
            for p in morphology.particles
            if any(path[0] and path[0].startswith(p) for path in paths)
        ]
        self._known: dict[str, list[str]] = {}

    def _keys_of(self, token: str) -> list[str]:
        keys = [key.lstrip(" ") for key in readings_of(self._language)[token]]
        keys += (
            key for part in parts_of(token.strip(), self._language, True) for key in part.readings
        )
        self._known[token] = [key for key in keys if key in self._keys]
        return self._known[token]

    def rows(self, texts: pl.Series) -> list[int]:
        tokens, known = find_tokens(texts, self._language), self._known
        tokens = tokens.filter(~pl.col("token").is_in(HYPHENS)).with_row_index("at")
        if len(known) > 1_000_000:
            known.clear()
        pairs = [
            (token, key)
            for token in tokens["token"].unique().to_list()
            for key in (known[token] if token in known else self._keys_of(token))
        ]
        keys = pl.DataFrame(pairs, {"token": pl.String, "key": pl.String}, orient="row")
        readings = tokens.join(keys, "token").drop("token")
        going = readings.rename({"key": "key0"})
        # A verb and its particle are a term together, which neither token shows.
        found = [tokens.filter(pl.col("token").str.strip_chars().is_in(self._particles))["row"]]
        for depth in range(1, _DEPTH + 1):
            so_far = [f"key{each}" for each in range(depth)]
            going = going.join(self._paths, so_far, "semi")
            whole = self._paths.filter(depth == _DEPTH or pl.col(f"key{depth}").is_null())
            found.append(going.join(whole, so_far, "semi")["row"])
            following = readings.select(
                "row", pl.col("at").cast(pl.Int64) - depth, **{f"key{depth}": "key"}
            )
            going = going.cast({"at": pl.Int64}).join(following, ["row", "at"])
        return pl.concat(found).unique().sort().to_list()
