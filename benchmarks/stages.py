"""What each stage of preparation costs for a pair: CPU time, on one thread and without Ray.

POLARS_MAX_THREADS=1 python benchmarks/stages.py
"""

import time
from collections import defaultdict
from collections.abc import Callable

import polars as pl
from harness import GLOSSARIES, parser, recombined
from scale import write_glossary

from raytm import Glossary
from raytm.corpus.clean import with_hashes
from raytm.corpus.files.shards import write_frame
from raytm.corpus.filters.learning import SAMPLE_PAIRS, Lessons, spread
from raytm.corpus.filters.scoring import Scorer, judge, thresholds_of
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.corpus.match import TermFinder
from raytm.corpus.mine import find_mined
from raytm.corpus.rows.spans import nest
from raytm.corpus.select import FLAGS
from raytm.corpus.tag import repeat, tag_rows, tagging_limits
from raytm.formats.lines import read_lines
from raytm.glossary.mining import mine_phrases
from raytm.glossary.phrases import PhraseTable
from raytm.languages.language import Language
from raytm.model.settings import SubwordSettings
from raytm.model.vocabulary import Vocabulary, learn_vocabulary

PAIRS, SHARD = 100_000, 20_000
ENGLISH, FRENCH = LANGUAGES = Language.of("en"), Language.of("fr")
SECONDS = defaultdict(list)
SCORER = Scorer(LANGUAGES, Filters())


def timed(stage: str, work: Callable, *given: object):
    started = time.process_time()
    result = work(*given)
    SECONDS[stage].append(time.process_time() - started)
    return result


def clean(pairs: pl.DataFrame, lessons: Lessons) -> pl.DataFrame:
    return judge(with_hashes(SCORER.score(pairs, lessons)), thresholds_of(Cleaning(), Filters()))


def encode(vocabulary: Vocabulary, pairs: pl.DataFrame) -> pl.Series:
    vocabulary.source.encode_column(pairs["source"])
    return vocabulary.target.encode_column(pairs["target"])


def main() -> None:
    given = parser(__doc__).parse_args()
    sides = [list(read_lines(path)) for path in recombined(given.data, given.work, PAIRS)]
    raw = pl.DataFrame(sides, ["source", "target"]).with_row_index("line").with_columns(corpus=0)
    lessons = timed("learning filters", SCORER.learn, spread([raw], SAMPLE_PAIRS))
    shards = [timed("cleaning", clean, each, lessons) for each in raw.iter_slices(SHARD)]
    shards = [each.filter(pl.col("reason").is_null()) for each in shards]
    sample = pl.concat(shards)
    learning = sample["source"], sample["target"], *LANGUAGES, SubwordSettings(), 1_000_000
    plain = timed("learning subwords", learn_vocabulary, *learning)
    plain.save(given.work / "vocabulary")
    moses = Vocabulary.load(given.work / "vocabulary", "en", "fr", moses=True)
    phrases = PhraseTable(timed("mining", mine_phrases, sample, *LANGUAGES))
    write_glossary(given.data, large := given.work / "terms.parquet")
    small = [given.data / name for name in GLOSSARIES]
    few, many = (TermFinder(Glossary.load(files, "en", "fr")) for files in (small, [large, *small]))

    for pairs in shards:
        ids = timed("subword ids of both sides", encode, plain, pairs)
        timed("the same with moses: true", encode, moses, pairs)
        mined = timed("finding mined phrases", find_mined, pairs, phrases, FRENCH)
        terms = nest("terms", timed("finding 600 entries", few, pairs), len(pairs))
        timed("finding 100,000 entries", many, pairs)
        rows = pairs.with_columns(mined, terms, length=ids.list.len() + 1).with_columns(**FLAGS)
        rows = repeat(rows, 1, seed=1)
        rows = timed("tagging", tag_rows, rows, tagging_limits(rows, 0.5), "mask", ENGLISH)
        timed("writing the rows", write_frame, rows, given.work / "rows.parquet")

    for stage, seconds in SECONDS.items():
        if len(seconds) == 1:
            print(f"{stage}: {seconds[0]:.1f} s")
        else:
            each = " ".join(f"{1e6 * taken / SHARD:.0f}" for taken in seconds)
            print(f"{stage}: {each} microseconds a pair, shard by shard")


if __name__ == "__main__":
    main()
