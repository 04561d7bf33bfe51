"""The matcher over whole columns. It walks the matcher's own tries, and gives the same results.

Python sees each distinct word and each distinct occurrence once. Only what depends on a whole
sentence, such as a compound or a separated verb, is left to the matcher itself.
"""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np
import polars as pl

from raytm.glossary.entries import Entry
from raytm.glossary.forest import Forest, Readings, first_come
from raytm.glossary.matching import Matcher, Targets, targets_of
from raytm.glossary.sentence import Sentence, readings_of, verbs_of
from raytm.glossary.trie import Trie
from raytm.languages.columns import Memo, Tokens, cut_out
from raytm.languages.language import Language

_HITS = pl.Schema(
    {"search": pl.Int64, "start": pl.Int32, "end": pl.Int32, "entry": pl.Int64, "exact": pl.Boolean}
)


@cache
def _readings(language: Language) -> Memo:
    return Memo(lambda token: "\n".join(readings_of(language)[token]), pl.String)


class _Side:
    """The tries of one language, and a number for each entry that was found there."""

    def __init__(self, language: Language) -> None:
        self.language, self.forest, self.entries = language, Forest(), list[Entry]()
        self._numbers: dict[int, int] = {}
        self._tries: list[Trie] = []
        self._choices = Memo(self._choose, pl.Int64)
        self.sources = Memo(lambda number: self.entries[number].source, pl.String)
        self.targets = Memo(lambda number: self.entries[number].targets[0], pl.String)

    def add(self, trie: Trie) -> int:
        root = self.forest.add(trie.root)
        self._tries += [trie] * (len(self.forest.values) - root)
        return root

    def number(self, entry: Entry) -> int:
        if (number := self._numbers.setdefault(id(entry), len(self.entries))) == len(self.entries):
            self.entries.append(entry)
        return number

    def read(self, tokens: Tokens) -> Readings:
        return self.forest.read(tokens, _readings(self.language)(tokens.distinct))

    def _choose(self, node: int, written: str, exact: bool) -> int | None:
        """Twice the number of the entry that stands there, and one more if it does exactly."""
        entry, exact = self._tries[node].choose(self.forest.values[node], written, exact)
        return None if entry is None else 2 * self.number(entry) + exact

    def hits(self, paths: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
        """Of each search's paths, the leftmost and longest in which an entry stands."""
        choice = self._choices(paths["node"], cut_out(texts, paths), paths["exact"])
        hits = paths.with_columns(entry=choice // 2, exact=choice % 2 == 1).drop_nulls("entry")
        hits = hits.sort("search", "start", -pl.col("end"), maintain_order=True)
        return first_come(hits.select(*_HITS), "search", "")

    def separated_rows(self, tokens: Tokens) -> set[int]:
        """The rows in which a verb and its particle may together be one of the tries' words."""
        language, morphology = self.language, self.language.morphology
        particles = tokens.distinct.str.strip_chars().is_in(morphology.particles)
        rows = np.unique(tokens.rows[tokens.where(particles)])
        return {
            row
            for row, text in zip(rows.tolist(), tokens.texts[rows].to_list(), strict=True)
            for _, joined in morphology.separated(text, language.tokens(text))
            if not self.forest.words.keys().isdisjoint(verbs_of(joined, language))
        }


def _replaced(
    hits: pl.DataFrame, searches: Iterable[int], by: list[tuple[object, ...]]
) -> pl.DataFrame:
    """The hits, with others for those of these searches."""
    if not (redone := list(searches)):
        return hits
    kept = hits.filter(~pl.col("search").is_in(redone))
    return pl.concat([kept, pl.DataFrame(by, _HITS, orient="row")]).sort("search", "start")


class ColumnMatcher:
    """`Matcher.match` and `Matcher.ground` for columns of tidy text."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._source, self._target = _Side(matcher.source), _Side(matcher.target)
        self._root, self._targets = self._source.add(matcher.trie), dict[int, Targets]()
        self._add_targets, self._roots = cache(self._add), Memo(self._root_of, pl.Int64)

    def _add(self, targets: Targets) -> int:
        self._targets[root := self._target.add(targets.trie)] = targets
        return root

    def _root_of(self, number: int) -> int | None:
        if not (entry := self._source.entries[number]).targets:
            return None
        return self._add_targets(targets_of(entry, self._matcher.target))

    def match(self, texts: pl.Series) -> pl.DataFrame:
        """Each match's `row`, `start` and `end`, and a number for its `entry`, in order."""
        side, tokens = self._source, Tokens(texts, self._matcher.source.spaced)
        hits = side.hits(side.forest.search(side.read(tokens), self._root, hyphens=True), texts)
        rows = side.separated_rows(tokens)
        if (compounds := self._matcher.compounds) is not None:
            holders = pl.Series([compounds[token] for token in tokens.distinct], dtype=pl.Boolean)
            rows.update(tokens.rows[tokens.where(holders)].tolist())
        redone: list[tuple[object, ...]] = [
            (row, match.start, match.end, side.number(match.entry), False)
            for row in rows
            for match in self._matcher.match(texts[row])
        ]
        hits = _replaced(hits, rows, redone)
        return hits.select(pl.col("search").cast(pl.UInt32).alias("row"), "entry", "start", "end")

    def ground(self, sources: pl.Series, targets: pl.Series) -> pl.DataFrame:
        """The matches whose target is in the translation, in order.

        Each has the `term` and the target's `form` as they are listed, its `target_start` and
        `target_end`, and whether the target is `exact` there.
        """
        matches = self.match(sources)
        matches = matches.with_columns(root=self._roots(matches["entry"])).drop_nulls("root")
        searches = matches.group_by("row", "root", maintain_order=True).len("enough")
        found = self._find_targets(searches, targets).rename(
            {"start": "target_start", "end": "target_end", "entry": "form"}
        )
        found = found.hstack(searches.select("row", "root")[found["search"]])
        places = matches.join(found, ["row", "root"], maintain_order="left_right")
        places = first_come(places.drop("root", "search"), "row", "", "target_")
        terms, forms = self._source.sources(places["entry"]), self._target.targets(places["form"])
        return places.drop("entry").with_columns(term=terms, form=forms)

    def _find_targets(self, searches: pl.DataFrame, texts: pl.Series) -> pl.DataFrame:
        side = self._target
        used, rows = np.unique(searches["row"].to_numpy(), return_inverse=True)
        tokens = Tokens(texts[used], side.language.spaced)
        paths = side.forest.search_each(side.read(tokens), rows, searches["root"].to_numpy())
        hits = side.hits(paths, tokens.texts)

        # A form that gained a capital counts only where it opens a sentence.
        capitalised = side.sources(hits["entry"]) != side.targets(hits["entry"])
        unsettled = np.isin(rows, list(side.separated_rows(tokens)))
        unsettled[hits["search"].filter(capitalised).to_numpy()] = True
        if side.language.morphology.compounds:
            counts = np.bincount(hits["search"].to_numpy(), minlength=len(searches))
            short = np.flatnonzero(counts < searches["enough"].to_numpy())
            asked = zip(searches["root"][short], texts[searches["row"][short]], strict=True)
            unsettled[short] |= np.array([self._targets[r].may_be_parts(t) for r, t in asked], bool)
        sentence = lru_cache(1)(lambda row: Sentence(texts[row], side.language))
        redone: list[tuple[object, ...]] = [
            (search, start, end, side.number(entry), not inflected)
            for search, row, root, enough in searches.with_row_index().filter(unsettled).rows()
            for entry, start, end, inflected in self._targets[root].search(sentence(row), enough)
        ]
        return _replaced(hits, np.flatnonzero(unsettled).tolist(), redone)
