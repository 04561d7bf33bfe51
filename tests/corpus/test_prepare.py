"""Preparation, on real Ray Data."""

import gzip
import json
import shutil

import polars as pl
import pytest

import raytm
from raytm.core.errors import InputError
from raytm.core.stages import Stage
from raytm.corpus.cache import map_rows
from raytm.corpus.folder import DataManifest

pytestmark = pytest.mark.usefixtures("cluster")


def rows_of(result, kind="train"):
    return pl.read_parquet(result.data / kind / "*.parquet")


def counts_of(result):
    return json.loads((result.data / "manifest.json").read_text())["corpora"]


@pytest.fixture(scope="module")
def mixed(cluster, write_recipe, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mixed [1]")
    pairs = [
        ("She has a fever.", "Elle a de la fièvre."),
        ("One\rtwo\x85three\u2028four\ffive", "un deux trois quatre cinq"),
        ("She has a fever.", "Elle a de la fièvre."),
        ("", "Rien."),
        ("word " * 201, "mot " * 201),
        ("Yes", "oui mais pas du tout"),
        ("A test  sentence.", "Autre chose encore."),
        ("Wear a MASK for the fever", "Portez un masque pour le rhume"),
        ("10⁶ CFU/mL and 5 µg", "10⁶ UFC/mL et 5 µg"),
    ]
    (folder / "a.en.gz").write_bytes(gzip.compress("\n".join(s for s, _ in pairs).encode()))
    (folder / "a.fr").write_bytes("".join(f"{t}\r\n" for _, t in pairs).encode("utf-8-sig"))
    (folder / "given.tsv").write_text("a test sentence.\tune phrase de test.\n")
    recipe = write_recipe(
        folder,
        pairs=1000,
        corpora=[
            {"name": "odd", "source": "a.en.gz", "target": "a.fr", "repeat": 2, "filters": False},
            {
                "name": "main",
                "path": "corpus.tsv",
                "select": {"other": 200},
                "holdout": {"valid": 20, "test": 30},
            },
        ],
        test=[{"name": "given", "path": "given.tsv"}],
    )
    result = raytm.run(recipe, until="data")
    return (
        recipe,
        result,
        lambda kind: pl.concat(
            pl.read_parquet(path, glob=False) for path in sorted((result.data / kind).iterdir())
        ),
    )


def test_rejected_rows_keep_their_line_and_reason(mixed):
    rejected = mixed[2]("rejected").filter(corpus="odd").select("line", "reason").rows()
    assert rejected == [
        (3, "duplicate"),
        (4, "empty"),
        (5, "too_long"),
        (6, "ratio"),
        (7, "in_test"),
    ]


def test_stray_characters_leave_pairs_aligned_and_unchanged(mixed):
    rows = mixed[2]("train").filter(corpus="odd")
    assert sorted(rows["line"]) == [1, 1, 2, 2, 8, 8, 9, 9]
    pairs = dict(rows.select("source", "target").rows())
    assert pairs["One two three four five"] == "un deux trois quatre cinq"
    assert pairs["10⁶ CFU/mL and 5 µg"] == "10⁶ UFC/mL et 5 µg"


def test_a_term_counts_only_on_both_sides(mixed):
    rows = mixed[2]("train").filter(corpus="odd")
    assert rows.filter(line=8)["terms"][0].to_list() == []
    assert rows.filter(line=1)["tagged_source"][0] == "She has a <S> MASK <C> fièvre </C>."


def test_the_counts_add_up_and_follow_select_and_share(mixed):
    _, result, read = mixed
    counts, rows = counts_of(result), read("train")
    assert {name: each["read"] for name, each in counts.items()} == {"odd": 9, "main": 1000}
    assert counts["main"]["kept"] - counts["main"]["grounded"] == 200
    assert sum(each["rows"] for each in counts.values()) == len(rows)
    assert sum(sum(each["rejected"].values()) for each in counts.values()) == len(read("rejected"))
    assert rows["tagged_source"].count() == len(rows) // 2


def test_held_out_sentences_are_not_trained_on(mixed):
    train, valid, test = map(mixed[2], ("train", "valid", "test"))
    assert (len(valid), len(test)) == (20, 31)
    assert not set(train["source"]) & {*valid["source"], *test["source"]}
    assert valid["tagged_source"].count() > 0


def test_mined_phrases_are_translations_and_their_spans_are_right(mixed):
    rows = (
        mixed[2]("train")
        .select("mined", text="source")
        .explode("mined")
        .drop_nulls()
        .unnest("mined")
    )
    assert len(rows) > 100
    assert all(row["text"][row["start"] : row["end"]] == row["source"] for row in rows.to_dicts())
    assert rows.filter(source="suffers")["target"].mode().to_list() == ["souffre"]


def test_a_new_term_redoes_neither_cleaning_nor_the_vocabulary(mixed):
    recipe, *_ = mixed
    (recipe.parent / "more.csv").write_text("nurse,infirmière\n", encoding="utf-8")
    overrides = {"glossary": ["glossary.csv", "more.csv"]}
    stages = raytm.run(recipe, overrides=overrides, dry_run=True).stages
    assert [name for name, done in stages.items() if not done] == [
        "match",
        "data",
        "model",
        "scores",
    ]


def test_an_edited_glossary_gives_the_rows_of_a_fresh_run(write_recipe, tmp_path):
    recipe, path = write_recipe(tmp_path, tagging={"mine": False}), tmp_path / "glossary.csv"
    path.write_text("fever,fièvre\ncough,toux\nnurse,infirmière\ndoctor,médecin\n", "utf-8")
    before = rows_of(raytm.run(recipe, until="data"))
    path.write_text("cough,quinte\nnurse,infirmière\nthe doctor,le médecin\nrisk,risque\n", "utf-8")
    edited, fresh = (
        rows_of(raytm.run(recipe, until="data", overrides={"output": o})) for o in ("run", "new")
    )
    assert edited.equals(fresh)
    assert not edited["terms"].equals(before["terms"])


def test_a_new_term_shares_the_text_that_training_maps(write_recipe, tmp_path):
    corpora = [
        {"name": "plain", "path": "corpus.tsv"},
        {"name": "twice", "path": "twice.tsv", "weight": 2},
    ]
    recipe = write_recipe(tmp_path, corpora=corpora, filters=False)
    (tmp_path / "twice.tsv").write_text("The nurse left.\tL'infirmière est partie.\n", "utf-8")
    first = raytm.run(recipe, until="data").data
    (tmp_path / "glossary.csv").write_text("nurse,infirmière\n", "utf-8")
    result = raytm.run(recipe, until="data")
    assert result.data != first
    assert (first / "cache/plain-00000.arrow").samefile(result.data / "cache/plain-00000.arrow")

    for folder in first, tmp_path / "run" / "stages":
        shutil.rmtree(folder)
    mapped = pl.concat(map_rows(Stage(result.data), DataManifest.of(Stage(result.data))))
    columns = "source", "target", "terms", "mined", "tags", "length"
    assert mapped.select(columns).equals(rows_of(result).select(columns))
    assert (mapped["target_ids"].list.len() + 1 == mapped["length"]).all()


def test_the_papers_method_tags_a_tenth_with_glossary_terms_alone(write_recipe, tmp_path):
    recipe = write_recipe(
        tmp_path, tagging={"style": "tada", "mine": False}, subwords={"moses": True, "joint": False}
    )
    rows = rows_of(raytm.run(recipe, until="data"))
    tagged = rows.drop_nulls("tagged_source")
    assert len(tagged) == len(rows) // 10
    assert tagged["tags"].equals(tagged["terms"])
    assert len(tagged) > 30
    assert not tagged["tagged_source"].str.contains("MASK").any()


@pytest.mark.parametrize(
    ("language", "entry", "target", "expected", "converted"),
    [
        (
            "ru",
            "сухой кашель",
            "Жалобы из-за сухого кашля",
            "сухой кашель",
            "Жалобы из-за сухого кашля",
        ),
        ("zh-Hans", "乾咳", "他抱怨乾咳這件事", "干咳", "他抱怨干咳这件事"),
    ],
)
def test_a_tag_holds_the_dictionary_form_in_the_recipes_script(
    write_recipe, tmp_path, language, entry, target, expected, converted
):
    languages = {"source": "en", "target": language}
    recipe = write_recipe(tmp_path, languages=languages, tagging={"share": 1}, filters=False)
    lines = [f"A dry cough, case {i}\t{target} {i}\n" for i in range(20)]
    (tmp_path / "corpus.tsv").write_text("".join(lines), encoding="utf-8")
    (tmp_path / "glossary.csv").write_text(f"dry cough,{entry}\n", encoding="utf-8")
    rows = rows_of(raytm.run(recipe, until="data"))
    numbers = [line - 1 for line in rows["line"]]
    assert len(numbers) > 10
    assert rows["tagged_source"].to_list() == [
        f"A <S> MASK MASK <C> {expected} </C>, case {i}" for i in numbers
    ]
    assert rows["target"].to_list() == [f"{converted} {i}" for i in numbers]


def test_a_glossary_that_matches_nothing_is_a_warning(write_recipe, tmp_path, caplog):
    recipe = write_recipe(tmp_path, pairs=50)
    (tmp_path / "glossary.csv").write_text("zebra,zèbre\n", encoding="utf-8")
    assert len(rows_of(raytm.run(recipe, until="data"))) > 0
    assert "no glossary entry" in caplog.text


@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        (b"a\nb\n", b"a\n", r"a\.en has 2 lines but .*a\.fr has 1"),
        (b"a\nb\n", b"a\ncaf\xe9\n", r"a\.fr, line 2: this is not UTF-8"),
        (b"", b"", "is empty"),
        (b"a\n", b"b c d e f\n", "no pair is left"),
    ],
)
def test_a_bad_corpus_is_named(write_recipe, tmp_path, source, target, message):
    recipe = write_recipe(tmp_path, corpora=[{"name": "a", "source": "a.en", "target": "a.fr"}])
    (tmp_path / "a.en").write_bytes(source)
    (tmp_path / "a.fr").write_bytes(target)
    with pytest.raises(InputError, match=message):
        raytm.run(recipe, until="data")


def test_too_many_workers_are_refused_before_any_preparation(write_recipe, tmp_path):
    with pytest.raises(InputError, match=r"training\.workers is 9999"):
        raytm.run(write_recipe(tmp_path, training={"workers": 9999}))
    assert not (tmp_path / "run" / "stages" / "read").exists()
