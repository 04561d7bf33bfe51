"""One recipe for several target languages."""

import json

import pytest

import raytm
from raytm.core.errors import InputError
from raytm.pipeline.recipe_file import load_recipe, load_recipes
from raytm.pipeline.shipping import RECIPE_FILE, pack

TERMS = "en,fr,it\nfever,fièvre,febbre\ncough,toux,tosse\n"


@pytest.fixture
def recipe(write_recipe, tmp_path):
    path = write_recipe(
        tmp_path,
        pairs=60,
        languages={"source": "en", "target": ["fr", "it"]},
        output="runs/{target}",
        glossary=["terms.csv"],
        corpora=[{"name": "main", "path": "corpus.{target}.tsv"}],
        # Both corpora are French.
        filters=False,
        training={"max_steps": 2, "workers": 1},
        evaluation={"terms": ["off"], "beam": 1},
        release={"max_bleu_drop": 100, "terms": "off"},
    )
    (tmp_path / "terms.csv").write_text(TERMS, encoding="utf-8")
    for target in "fr", "it":
        (tmp_path / f"corpus.{target}.tsv").write_bytes((tmp_path / "corpus.tsv").read_bytes())
    return path


def table_of(done):
    return [line.split() for line in done.stdout.partition("All languages ==\n\n")[2].splitlines()]


def test_each_language_is_the_recipe_that_names_it_alone(recipe, tmp_path):
    french, italian = load_recipes(recipe, {})
    assert (french.output, french.corpora[0].path.name) == (tmp_path / "runs/fr", "corpus.fr.tsv")
    assert italian == load_recipe(recipe, {"languages.target": "it"})
    columns = {"glossary": {"path": "terms.csv", "columns": ["en", "{target}"]}}
    assert [r.glossary[0].columns[1] for r in load_recipes(recipe, columns)] == ["fr", "it"]
    assert list(raytm.run(recipe, dry_run=True)) == ["fr", "it"]


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"output": "runs"}, r"--set output: .*\nPut \{target\} in it"),
        ({"languages.target": ["fr", "FR"]}, "has fr twice"),
        ({"languages.target": []}, "is empty"),
        ({"languages.target": ["fr", "Italian"]}, "not a language tag"),
        ({"corpora.0.path": "corpus.tsv"}, r"corpus\.tsv gives the same text for fr and for it"),
    ],
)
def test_languages_that_would_be_mixed_up_are_refused(recipe, overrides, message):
    with pytest.raises(InputError, match=message):
        load_recipes(recipe, overrides)


def test_a_list_of_terms_without_a_header_serves_only_one_language(recipe, tmp_path):
    (tmp_path / "terms.csv").write_text("fever,fièvre\ncough,toux\n", encoding="utf-8")
    with pytest.raises(InputError, match=r"terms\.csv gives the same text"):
        load_recipes(recipe, {})
    assert len(load_recipes(recipe, {"languages.target": ["fr", "fr-CA"]})) == 2


def test_a_language_that_fails_does_not_stop_the_next(command_in_process, recipe, tmp_path):
    (tmp_path / "corpus.fr.tsv").unlink()
    done = command_in_process("run", recipe, "--dry-run")
    _, french, italian = table_of(done)
    assert (done.returncode, french[:2], italian[-2:]) == (2, ["fr", "failed"], ["do", "-"])
    assert "corpus.fr.tsv: no such file" in done.stderr


def test_a_cluster_is_sent_the_files_of_every_language(recipe, tmp_path):
    pack(recipe, {}, tmp_path / "job")
    sent = [each.corpora[0].path for each in load_recipes(tmp_path / "job" / RECIPE_FILE, {})]
    assert [path.name for path in sent] == ["corpus.fr.tsv", "corpus.it.tsv"]
    assert all(path.is_file() and path.is_relative_to(tmp_path / "job") for path in sent)


@pytest.mark.slow
def test_only_the_language_whose_terms_changed_is_trained_again(
    training_in_process, command_in_process, recipe, tmp_path
):
    assert [row[1] for row in table_of(command_in_process("run", recipe))[1:]] == ["trained"] * 2
    (tmp_path / "terms.csv").write_text(TERMS.replace("febbre", "piressia"), encoding="utf-8")
    done = command_in_process("retrain", recipe)
    assert done.returncode == 0, done.stderr
    assert [row[:4] for row in table_of(done)[1:]] == [
        ["fr", "unchanged,", "version", "1"],
        ["it", "promoted,", "version", "2"],
    ]
    live = json.loads((tmp_path / "runs/it/run.json").read_text())["model"]
    assert "piressia" in (tmp_path / "runs/it" / live / "glossary.json").read_text("utf-8")
