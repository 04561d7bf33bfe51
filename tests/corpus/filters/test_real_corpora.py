import random

import polars as pl
import pytest
from rapidfuzz import fuzz, process

from raytm.core.errors import InputError
from raytm.corpus.filters.alarm import check_sample
from raytm.corpus.filters.learning import spread
from raytm.corpus.filters.scoring import thresholds_of
from raytm.corpus.filters.settings import Cleaning, Filters
from raytm.corpus.filters.twins import are_near_copies
from raytm.languages.language import Language

SCIELO, NEWS = "medical/scielo-train.en-fr", "general/news.en-fr"


def lost(judged):
    return ~judged["reason"].str.ends_with("duplicate").fill_null(True)


def test_misaligned_pairs_go_though_they_are_a_fifth_of_the_corpus(filtered, real_pairs):
    pairs = list(dict.fromkeys(real_pairs(SCIELO, 5500)))[:4000]
    bad = sorted(random.Random(1).sample(range(4000), 800), key=lambda at: len(pairs[at][1]))
    for one, other in zip(bad[::2], bad[1::2], strict=True):
        (a, b), (c, d) = pairs[one], pairs[other]
        pairs[one], pairs[other] = (a, d), (c, b)
    gone = lost(filtered(pairs))
    assert gone[bad].mean() > 0.92
    assert (gone.sum() - gone[bad].sum()) / 3200 < 0.04


@pytest.mark.parametrize(
    ("name", "target", "count"),
    [(NEWS, "fr", 300), ("software/ui.en-eu", "eu", 3000), ("general/tatoeba.en-ru", "ru", 2500)],
)
def test_a_small_clean_corpus_is_not_thinned(filtered, real_pairs, name, target, count):
    assert lost(filtered(real_pairs(name, count), target)).mean() < 0.02


def shifted(pairs, lines):
    return [
        (source, target) for (source, _), (_, target) in zip(pairs[lines:], pairs, strict=False)
    ]


@pytest.mark.parametrize(
    ("name", "target", "change", "cause"),
    [
        (NEWS, "fr", lambda pairs: [pair[::-1] for pair in pairs], "columns are reversed"),
        ("software/lo-help.en-eu", "eu", lambda pairs: [p[::-1] for p in pairs], "English"),
        ("general/news.en-es", "fr", list, "targets read as Spanish"),
        ("general/news.en-es", "eu", list, "targets read as Spanish"),
        (NEWS, "fr", lambda pairs: [(pair[0], pair[0]) for pair in pairs], "copies"),
        (NEWS, "fr", lambda pairs: shifted(pairs, 1), "translation is 1 line below"),
        (SCIELO, "fr", lambda pairs: shifted(pairs, 20), "translation is 20 lines below"),
        (NEWS, "fr", lambda pairs: shifted(pairs, 150), "not translations of each other"),
    ],
)
def test_the_alarm_names_the_cause(filtered, real_pairs, name, target, change, cause):
    judged = filtered(change(real_pairs(name, 300)), target)
    thresholds = thresholds_of(Cleaning(), Filters())
    with pytest.raises(InputError, match=cause):
        check_sample("main", judged, thresholds, (Language.of("en"), Language.of(target)))


def test_only_the_shifted_stretch_of_a_corpus_goes(filtered, real_pairs):
    pairs = real_pairs(NEWS, 900)
    gone = lost(filtered([*pairs[:300], *shifted(pairs[300:601], 1), *pairs[601:]]))
    assert gone[320:580].mean() > 0.95
    assert gone[:280].mean() < 0.02 and gone[620:].mean() < 0.02


def test_near_copies_are_those_that_comparing_every_pair_finds(real_pairs):
    texts = [source for source, _ in real_pairs("software/lo-help.en-fr", 3000)]
    held, others = texts[::10], [text for at, text in enumerate(texts) if at % 10]
    best = process.cdist(others, held, scorer=fuzz.ratio, score_cutoff=60).max(1)
    near = are_near_copies(pl.Series(others), pl.Series(held), 90)
    assert near[best >= 90].mean() > 0.9
    assert near[best < 75].mean() < 0.005


def test_a_sample_has_stretches_from_the_whole_corpus():
    batches = (pl.DataFrame({"line": range(at, at + 3000)}) for at in range(0, 60_000, 3000))
    lines = spread(batches, 2000)["line"]
    assert len(lines) == 2000 and (lines.diff() != 1).sum() == 3
    assert lines.min() == 0 and lines.max() > 40_000


def test_most_shuffled_sentences_go_and_hardly_any_other(filtered, real_pairs):
    pairs, chance = list(dict.fromkeys(real_pairs(SCIELO, 5500)))[:4000], random.Random(1)
    for at in range(0, 4000, 20):
        words = pairs[at][1].split()
        pairs[at] = pairs[at][0], " ".join(chance.sample(words, len(words)))
    judged = filtered(pairs)
    is_shuffled = pl.Series([at % 20 == 0 for at in range(4000)])
    assert lost(judged).filter(is_shuffled).mean() > 0.6
    assert (judged["reason"].filter(~is_shuffled) == "misordered").sum() <= 4
