"""How many of 2,000 pairs of a domain each kind of `select` finds among 29,000.

POLARS_MAX_THREADS=1 python benchmarks/selection.py

The constants of `select.like` were chosen on software help and news, never on medical text.
"""

import time
from pathlib import Path

import numpy as np
import polars as pl
from harness import GLOSSARIES, parser

from raytm import Glossary
from raytm.corpus.clean import normalise
from raytm.corpus.files.readers import CorpusFiles, read_pairs
from raytm.corpus.match import TermFinder
from raytm.corpus.rows.draws import draw
from raytm.corpus.rows.likeness import LanguageModels
from raytm.languages.language import Language

HIDDEN = 2000
OTHERS = {"general/news": 16_000, "general/tatoeba": 6000, "software/lo-help": 5000}
LANGUAGES = {"source": Language.of("en"), "target": Language.of("fr")}


def read(data: Path, name: str) -> pl.DataFrame:
    """A corpus's different pairs, in the file's order."""
    files = CorpusFiles(path=data / f"{name}.en-fr.tsv.gz", columns=(1, 2))
    rows = pl.DataFrame(read_pairs(files, "en", "fr"), ["line", *LANGUAGES], orient="row")
    pairs = normalise(rows, *LANGUAGES.values()).filter(pl.min_horizontal(*LANGUAGES) != "")
    return pairs.unique("pair_hash", keep="first", maintain_order=True)


def some(pairs: pl.DataFrame, count: int) -> pl.DataFrame:
    return pairs[np.argsort(draw(pairs["pair_hash"], 1, "benchmark"))[:count]]


def print_found(title: str, draws: np.ndarray, seconds: float) -> None:
    """The hidden pairs are the corpus's first."""
    found = (np.argsort(draws, kind="stable")[:HIDDEN] < HIDDEN).mean()
    print(f"| {title} | {found:.1%} | {len(draws) / seconds:,.0f} |")


def main() -> None:
    data = parser(__doc__).parse_args().data
    # The halves share no abstract, so the sample holds no neighbour of a hidden pair.
    medline = read(data, "medical/medline-train")
    first, second = medline.head(len(medline) // 2 - 50), medline.tail(len(medline) // 2 - 50)
    others = [some(read(data, name), count) for name, count in OTHERS.items()]
    corpus = pl.concat([some(first, HIDDEN), *others])
    print(f"| select | found in its best {HIDDEN:,} of {len(corpus):,} | pairs a CPU second |")
    print("|---|--:|--:|")

    finder = TermFinder(Glossary.load([data / name for name in GLOSSARIES], "en", "fr"))
    started = time.process_time()
    has_none = ~np.isin(np.arange(len(corpus)), finder(corpus)["row"].to_numpy())
    draws = has_none + draw(corpus["pair_hash"], 1, "select") / 2**63
    print_found("by TICO-19's terms, and the rest by chance", draws, time.process_time() - started)

    french = {"target": LANGUAGES["target"]}
    for title, domain, sides in [
        ("like 2,000 other Medline pairs", some(second, 2000), LANGUAGES),
        ("like their French side alone", some(second, 2000), french),
        ("like 200 of those pairs", some(second, 200), LANGUAGES),
        ("like EDP, another medical corpus", read(data, "medical/edp-train"), LANGUAGES),
    ]:
        started = time.process_time()
        draws = LanguageModels.learn(domain, corpus, sides).draws(corpus, sides, 1)
        print_found(title, draws, time.process_time() - started)


if __name__ == "__main__":
    main()
