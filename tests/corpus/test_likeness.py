import polars as pl
import pytest

from raytm.corpus.rows.draws import hash_texts
from raytm.corpus.rows.likeness import LanguageModels
from raytm.languages.language import Language


def pairs(*texts):
    targets = pl.Series(texts, dtype=pl.String)
    return pl.DataFrame({"target": targets, "pair_hash": hash_texts(targets)})


@pytest.mark.parametrize(
    ("language", "domain", "corpus"),
    [
        (
            "fr",
            ["Le patient a de la fièvre.", "La fièvre du patient baisse."],
            ["Le train part.", "LA FIÈVRE monte chez ce patient.", "Le chat dort.", "Il pleut."],
        ),
        ("zh", ["病人发烧了。", "病人需要疫苗。"], ["火车开了。", "病人接种疫苗。", "猫在睡觉。"]),
    ],
)
def test_the_sentence_of_the_domain_has_the_lowest_draw(language, domain, corpus):
    sides, corpus = {"target": Language.of(language)}, pairs(*corpus)
    models = LanguageModels.learn(pairs(*domain), corpus, sides)
    draws = models.draws(corpus, sides, seed=1)
    assert draws.argmin() == 1
    assert [models.draws(row, sides, 1)[0] for row in corpus.iter_slices(1)] == draws.tolist()
    assert not len(models.draws(pairs(), sides, 1))


def test_a_pair_is_not_ranked_lower_for_having_been_counted():
    sides, corpus = {"target": Language.of("en")}, pairs("red cats", "big dogs")
    models = LanguageModels.learn(pairs("dry cough"), corpus.head(1), sides)
    # The lower bits only break ties.
    counted, other = models.draws(corpus, sides, 1) >> 32
    assert counted == other


def test_a_corpus_without_a_clean_pair_can_be_learnt_from():
    sides = {"target": Language.of("en")}
    models = LanguageModels.learn(pairs("dry cough"), pairs(), sides)
    assert models.draws(pairs("red cats", "a cough"), sides, 1).argmin() == 1
