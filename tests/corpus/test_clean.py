"""The filters in a run."""

import json

import polars as pl
import pytest

import raytm
from raytm.core.errors import InputError

RULES = "def advert(source, target):\n    return source.str.contains('Buy now')\n"
CRAWL = [
    ("Take 25 mg of it a day.", "Prenez-en 26 mg par jour.", "numbers"),
    ("He is ready.", "He is ready.", "untranslated"),
    ("Buy now and save!", "Achetez et économisez !", "advert"),
    ("We saw 12 horses that week.", "Nous avons vu 12 chevaux cette semaine.", None),
    ("we saw 14 horses that week", "nous avons vu 14 chevaux cette semaine", "near_duplicate"),
    ("We saw 12 horses that week.", "Nous avons vu 12 chevaux cette semaine.", "duplicate"),
    ("Choose the first sheets of the workbook.", "Choisissez les premières feuilles.", "near_copy"),
    ("Close the <b>window</b>.", "Fermez la <b>fenêtre</b>.", "in_test"),
    ("Press <b>Save</b> &amp; go.", "Cliquez sur l’icône <b>Enregistrer</b> &amp; partez.", None),
    ("Filename:", "Nom de fichier :", None),
]
TEST = [
    ("Choose the first sheet of the workbook.", "Choisissez la première feuille du classeur."),
    ("Close the <i>window</i>.", "Fermez la <i>fenêtre</i>."),
]


def write(path, rows):
    path.write_text("".join(f"{row[0]}\t{row[1]}\n" for row in rows), encoding="utf-8")


def rows_of(data, kind):
    return pl.read_parquet(data / kind / "*.parquet").filter(corpus="crawl")


def test_a_run_filters_and_a_new_threshold_scores_nothing_again(cluster, write_recipe, tmp_path):
    write(tmp_path / "crawl.tsv", CRAWL), write(tmp_path / "mine.tsv", TEST)
    (tmp_path / "rules.py").write_text(RULES)
    custom = {"custom": [{"path": "rules.py", "function": "advert"}]}
    recipe = write_recipe(
        tmp_path,
        corpora=[
            {"name": "main", "path": "corpus.tsv"},
            {"name": "crawl", "path": "crawl.tsv", "filters": custom},
        ],
        valid=[{"name": "valid", "path": "test.tsv"}],
        test=[{"name": "mine", "path": "mine.tsv"}],
    )
    data = raytm.run(recipe, until="data").data
    reasons = dict(rows_of(data, "rejected").select("line", "reason").rows())
    assert [reasons.get(line) for line in range(1, len(CRAWL) + 1)] == [row[2] for row in CRAWL]
    mended = "Press Save & go.", "Cliquez sur l'icône Enregistrer & partez."
    assert mended in rows_of(data, "train").select("source", "target").rows()
    assert pl.read_parquet(data / "test/mine.parquet").select("source", "target").rows() == TEST

    def undone(**overrides):
        stages = raytm.run(recipe, until="data", dry_run=True, overrides=overrides).stages
        return {name for name, done in stages.items() if not done}

    for key, value in ("filters.numbers", 1), ("filters.swapped", False), ("cleaning.max_words", 9):
        assert undone(**{key: value}) & {"split", "clean main", "clean crawl"} == {"split"}
    (tmp_path / "rules.py").write_text(RULES.replace("Buy", "Sell"))
    assert undone() & {"clean main", "clean crawl"} == {"clean crawl"}


def test_reversed_columns_stop_the_run_before_it_scores_them(cluster, write_recipe, tmp_path):
    corpus = {"name": "main", "path": "corpus.tsv", "columns": [2, 1]}
    with pytest.raises(InputError, match=r"of main fails the filter `swapped`(?s:.*)are reversed"):
        raytm.run(write_recipe(tmp_path, corpora=[corpus]), until="data")
    assert not list((tmp_path / "run").glob("stages/filter/*/main-*"))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ("off", "filters: give true, false, or keys"),
        ({"number": False}, "Did you mean numbers"),
        ({"numbers": "off"}, "filters.numbers: give true, false or a threshold"),
        ({"custom": [{"path": "rules.py", "function": "numbers"}]}, "the name numbers is taken"),
        ({"custom": [{"path": "rules.py", "function": "advert"}]}, "rules.py: no such file"),
    ],
)
def test_a_wrong_setting_is_explained(write_recipe, tmp_path, filters, message):
    recipe = write_recipe(tmp_path, pairs=10)
    recipe.write_text(json.dumps(json.loads(recipe.read_text()) | {"filters": filters}))
    with pytest.raises(InputError, match=message):
        raytm.run(recipe, dry_run=True)
