import gzip
from itertools import islice

import polars as pl
import pytest

from raytm.corpus.filters.scoring import Scorer, filter_in_memory, thresholds_of
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.languages.language import Language


@pytest.fixture(scope="session")
def filtered():
    """Pairs, as a frame with their scores and reasons."""

    def run(pairs, target="fr", **keys):
        frame = pl.DataFrame(list(pairs), ["source", "target"], orient="row")
        filters, languages = Filters(**keys), (Language.of("en"), Language.of(target))
        thresholds = thresholds_of(Cleaning(), filters)
        frame = frame.with_row_index("line", 1)
        return filter_in_memory(frame, Scorer(languages, filters), thresholds)

    return run


@pytest.fixture(scope="session")
def real_pairs(shared_data):
    def read(name, count):
        with gzip.open(
            shared_data / f"{name}.tsv.gz", "rt", encoding="utf-8", newline="\n"
        ) as file:
            return [tuple(line.rstrip("\r\n").split("\t")[:2]) for line in islice(file, count)]

    return read
