"""Phrase pairs that co-occur in a corpus. Tagged like terms, they teach a model to copy."""

import numpy as np
import polars as pl
from scipy import sparse

from raytm.languages.columns import find_words
from raytm.languages.language import Language
from raytm.languages.words import WORD_CHARACTER

MIN_ROWS, MIN_DICE, TARGETS_PER_PHRASE = 3, 0.4, 3
_JOINERS = ["", " ", "-", "'", "’"]
_ROWS_AT_ONCE, _SHORTEST_PART = 20_000, 5


def _phrases(
    words: pl.DataFrame, language: Language, opens: pl.Expr, closes: pl.Expr
) -> pl.DataFrame:
    """Each run of a few words with no punctuation between them, whose edges pass two tests."""
    shortest, longest = (1, 3) if language.spaced else (2, 5)
    joined = pl.col("gap").is_in(_JOINERS) & (pl.col("row") == pl.col("row").shift())
    words = words.with_columns(run=(~joined.fill_null(False)).cum_sum(), opens=opens, closes=closes)
    phrases = []
    for more in range(shortest - 1, longest):
        last = pl.col("run", "closes", "end").shift(-more).name.prefix("last_")
        rest = [pl.col("chunk").shift(-at).alias(f"chunk{at}") for at in range(1, more + 1)]
        runs = words.lazy().select("row", "word", "start", "run", "opens", last, *rest)
        runs = runs.filter("opens", "last_closes", pl.col("run") == pl.col("last_run"))
        phrase = pl.concat_str("word", *(f"chunk{at}" for at in range(1, more + 1)))
        phrases.append(runs.select("row", "start", end="last_end", phrase=phrase, more=more))
    return pl.concat(phrases).collect()


def _occurrences(texts: pl.Series, language: Language) -> tuple[pl.Series, sparse.csc_array]:
    """The phrases that are frequent enough, and which rows hold each."""
    starts = range(0, len(texts), _ROWS_AT_ONCE)
    parts = [find_words(texts.slice(at, _ROWS_AT_ONCE).str.to_lowercase()) for at in starts]
    counts = pl.concat(part.select("row", "word").unique() for part in parts).group_by("word").len()
    # Terms neither start nor end with words such as "the", which we know by their frequency.
    ceiling = max(20, len(texts) * (0.05 if language.spaced else 0.25))
    edges = counts.filter(
        pl.col("len").is_between(MIN_ROWS, ceiling), pl.col("word").str.contains(r"[\p{L}\p{Nl}]")
    )
    is_edge = pl.col("word").is_in(edges["word"].implode())
    cells = pl.concat(
        _phrases(part, language, is_edge, is_edge).select(pl.col("row") + at, "phrase").unique()
        for at, part in zip(starts, parts, strict=True)
    )
    names = cells.group_by("phrase").len().filter(pl.col("len") >= MIN_ROWS).with_row_index()
    cells = cells.join(names, "phrase")
    places = cells["row"].to_numpy(), cells["index"].to_numpy()
    shape = len(texts), len(names)
    return names["phrase"], sparse.csc_array((np.ones(len(cells), np.int32), places), shape)


def mine_phrases(pairs: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    """Lower-case phrase pairs, scored by the Dice coefficient of the rows that hold them."""
    found = [pl.DataFrame(schema={"source": pl.String, "target": pl.String, "score": pl.Float64})]
    if pairs.is_empty():
        return found[0]
    source_phrases, in_source = _occurrences(pairs["source"], source)
    target_phrases, in_target = _occurrences(pairs["target"], target)
    source_rows, target_rows, by_row = in_source.sum(0), in_target.sum(0), in_target.tocsr()
    for start in range(0, len(source_phrases), 2000):
        together = (in_source[:, start : start + 2000].T @ by_row).tocoo()
        often = together.data >= MIN_ROWS
        left, right = together.row[often] + start, together.col[often]
        dice = 2 * together.data[often] / (source_rows[left] + target_rows[right])
        good = dice >= MIN_DICE
        phrases, translations = source_phrases[left[good]], target_phrases[right[good]]
        # Where a phrase and a part of it are in the same rows, the like length is the match.
        ratios = translations.str.len_chars().to_numpy() / phrases.str.len_chars().to_numpy()
        scores = dice[good] - 0.1 * target.spaced * np.abs(np.log(ratios))
        found.append(pl.DataFrame({"source": phrases, "target": translations, "score": scores}))
    table = pl.concat(found).sort("score", "source", "target", descending=[True, False, False])
    return table.filter(pl.int_range(pl.len()).over("source") < TARGETS_PER_PHRASE)


class PhraseTable:
    def __init__(self, pairs: pl.DataFrame, source: Language) -> None:
        self._language = source
        self._pairs = pairs.select("score", phrase="source", translation="target")
        by_phrase = find_words(pairs["source"].unique()).group_by("row", maintain_order=True)
        edges = by_phrase.first()["word"], by_phrase.last()["word"]
        self._edges = [pl.col("word").is_in(words.unique().implode()) for words in edges]

    def align(self, pairs: pl.DataFrame, inside_words: bool = False) -> pl.DataFrame:
        """The `row` and the two spans of each mined pair, in order. None overlaps another.

        With `inside_words`, a long translation may have an ending, or be part of a compound.
        """
        lowered = pairs.select(pl.col("source", "target").str.to_lowercase())
        sizes = [
            frame.select(pl.col("source", "target").str.len_chars()) for frame in (pairs, lowered)
        ]
        usable = (sizes[0] == sizes[1]).select(pl.all_horizontal(pl.all())).to_series()
        left, right = lowered.select(
            pl.when(usable).then(pl.all()).otherwise(pl.lit("")).name.keep()
        )
        links = _phrases(find_words(left), self._language, *self._edges).join(self._pairs, "phrase")

        # A repeated phrase could be linked to the wrong one of its translations.
        for texts, phrase in (right, "translation"), (left, "phrase"):
            counts = texts[links["row"]].str.count_matches(links[phrase], literal=True)
            links = links.filter(counts == 1)
        around = right[links["row"]].str.splitn(links["translation"], 2).struct.unnest()
        before, after = around.get_columns()
        touches = before.str.tail(1).str.contains(WORD_CHARACTER.pattern) | after.str.head(
            1
        ).str.contains(WORD_CHARACTER.pattern)
        if inside_words:
            touches &= links["translation"].str.len_chars() < _SHORTEST_PART
        start = before.str.len_chars().cast(pl.Int32)
        links = links.select(
            "row",
            "start",
            "end",
            target_start=start,
            target_end=start + links["translation"].str.len_chars().cast(pl.Int32),
            score=pl.col("score") + 0.15 * pl.col("more"),
        ).filter(~touches)
        order = "row", "score", "start", "end", "target_start", "target_end"
        links = links.sort(order, descending=True).drop("score")
        return links.filter(_first_come(links)).sort("row", "start")


def _first_come(links: pl.DataFrame) -> np.ndarray:
    """Which links overlap no better one that is itself kept. All rows take their turns together."""
    row, start, end, target_start, target_end = links.to_numpy().T
    kept, waiting = np.zeros(len(links), bool), np.arange(len(links))
    while len(waiting):
        leads = np.r_[True, np.diff(row[waiting]) != 0]
        kept[waiting[leads]] = True
        best = waiting[leads][np.cumsum(leads) - 1]
        here = (start[waiting] < end[best]) & (start[best] < end[waiting])
        there = (target_start[waiting] < target_end[best]) & (
            target_start[best] < target_end[waiting]
        )
        waiting = waiting[~(here | there)]
    return kept
