"""Clean: normalise the pairs, and give a reason to each one that should not be trained on."""

import polars as pl

from raytm.cluster.cluster import Cluster
from raytm.corpus.files.shards import read_frame, shard_path, write_frame
from raytm.corpus.plan import Preparation
from raytm.corpus.rows.draws import hash_texts
from raytm.corpus.settings import Cleaning
from raytm.corpus.stream import Step, stream_shards
from raytm.languages.columns import tidy_column
from raytm.languages.language import Language
from raytm.languages.lengths import CHINESE_WORD, WORD_ESTIMATES

_CHARACTERS_PER_WORD = 25


def _squeezed(texts: pl.Series) -> pl.Series:
    # Tidy text has no other white space.
    return texts.str.to_lowercase().str.replace_many([" ", "\xa0", "\u202f"], [""] * 3)


def normalise(pairs: pl.DataFrame, source: Language, target: Language) -> pl.DataFrame:
    """Tidy both sides, and add the hashes by which duplicates and test sentences are found."""
    sources, targets = tidy_column(pairs["source"], source), tidy_column(pairs["target"], target)
    return pairs.with_columns(
        source=sources,
        target=targets,
        pair_hash=hash_texts(sources + "\t" + targets),
        source_hash=hash_texts(_squeezed(sources)),
        target_hash=hash_texts(_squeezed(targets)),
    )


def _words(side: str, language: Language) -> pl.Expr:
    text = pl.col(side).str
    if not language.spaced:
        return text.count_matches(WORD_ESTIMATES.get(language.code, CHINESE_WORD)).clip(1)
    # Tidy text has one space between words.
    return text.count_matches(" ", literal=True) + text.count_matches("[\xa0\u202f]") + 1


def is_too_long(side: str, language: Language, max_words: int) -> pl.Expr:
    characters = pl.col(side).str.len_chars()
    return (_words(side, language) > max_words) | (characters > max_words * _CHARACTERS_PER_WORD)


def clean(pairs: pl.DataFrame, rules: Cleaning, source: Language, target: Language) -> pl.DataFrame:
    """The normalised pairs with a `reason`, which is null for those to keep."""
    words = _words("source", source), _words("target", target)
    most, fewest = pl.max_horizontal(words), pl.min_horizontal(words)
    characters = pl.col("source", "target").str.len_chars()
    rejections = {
        "empty": pl.min_horizontal(characters) == 0,
        "too_long": is_too_long("source", source, rules.max_words)
        | is_too_long("target", target, rules.max_words),
        "ratio": most > fewest * rules.max_ratio,
        "identical": (pl.col("source") == pl.col("target")) & rules.drop_identical,
    }
    reasons = (pl.when(test).then(pl.lit(name)) for name, test in rejections.items())
    # A synthetic pair may have one already.
    reason = pl.coalesce(*{"reason"}.intersection(pairs.columns), *reasons)
    judged = normalise(pairs, source, target).lazy().with_columns(reason=reason)
    return judged.select(pl.exclude("reason"), "reason").collect()


def _clean_shard(preparation: Preparation, shard: str, pairs: pl.DataFrame) -> None:
    settings, corpus = preparation.settings, preparation.corpus_of(shard)
    rules = settings.cleaning
    if corpus.is_copied:
        rules = rules.model_copy(update={"drop_identical": False})
    pairs = clean(pairs, rules, settings.source, settings.target)
    write_frame(pairs, shard_path(preparation.stages.clean[corpus.name], shard))


def clean_corpora(preparation: Preparation, cluster: Cluster) -> None:
    stages = preparation.stages
    raw, cleaned = map(preparation.by_shard, (stages.pairs.__getitem__, stages.clean.__getitem__))
    stream_shards(
        cluster,
        lambda shard: read_frame(shard_path(raw[shard], shard)),
        Step.of("clean", cleaned, _clean_shard, preparation),
    )
