from pathlib import Path

import pytest

from raytm.core.errors import InputError
from raytm.pipeline.recipe_file import load_recipe, parse_overrides

MINIMAL = "languages: {source: en, target: fr}\noutput: run\ncorpora: [{name: a, path: a.tsv}]\n"


def load(folder, text, *assignments):
    (folder / "recipe.yaml").write_text(text, encoding="utf-8")
    return load_recipe(folder / "recipe.yaml", parse_overrides(assignments))


def test_extends_merges_sections_replaces_lists_and_keeps_each_files_own_paths(tmp_path):
    (tmp_path / "base").mkdir()
    base = MINIMAL + "glossary: [x.csv, y.csv]\ntraining: {workers: 4, max_epochs: 9}\n"
    (tmp_path / "base" / "base.yaml").write_text(base)
    recipe = load(tmp_path, "extends: base/base.yaml\nglossary: [z.csv]\ntraining: {workers: 2}\n")
    assert (recipe.training.workers, recipe.training.max_epochs) == (2, 9)
    assert [file.path for file in recipe.glossary] == [tmp_path / "z.csv"]
    assert recipe.corpora[0].path == tmp_path / "base" / "a.tsv"


def test_variables_and_overrides_are_filled_in(tmp_path, monkeypatch):
    monkeypatch.setenv("PLACE", "/data")
    text = MINIMAL.replace("a.tsv", '"${PLACE}/a.tsv"')
    recipe = load(tmp_path, text, "corpora.0.repeat=3", "tagging.mine=false", "languages.target=no")
    assert (recipe.corpora[0].path, recipe.corpora[0].weight) == (Path("/data/a.tsv"), 3)
    assert (recipe.tagging.mine, recipe.languages.target) == (False, "no")


def test_an_engines_paths_are_relative_to_the_recipe_and_its_names_are_not(tmp_path):
    steps = '[runs/a, "hf:org/b", "hf:./c", {hf: ../d}, {command: [./e]}, copy]'
    (system,) = load(tmp_path, MINIMAL + f"systems: [{{name: a, engine: {steps}}}]").systems
    run, name, inside, beside, command, copy = system.engine
    assert (run.path, name.hf, copy.copies) == (tmp_path / "runs" / "a", "org/b", True)
    assert (inside.hf, beside.hf) == (str(tmp_path / "c"), str(tmp_path.parent / "d"))
    assert (command.command, command.folder) == (["./e"], tmp_path)


def test_a_recipe_saved_on_windows_reads_the_same(tmp_path):
    assert load(tmp_path, "\ufeff" + MINIMAL.replace("\n", "\r\n")) == load(tmp_path, MINIMAL)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            "training:\n  max_minute: 3",
            r"line 5: unknown key max_minute in training.\nDid you mean max_minutes",
        ),
        ("glosary: [a.csv]", "Did you mean glossary"),
        ("systems: [{name: model, engine: copy}]", "a name of its own"),
        ("systems: [{name: a, engine: {command: cat a}}]", "a command is a list of arguments"),
        (
            "systems: [{name: a, engine: {hf: b, prefx: c}}]",
            r"systems\.0\.engine.\nDid you mean prefix",
        ),
        ("model: {init: run}", "the run's own output"),
        ("valid: [{name: a, target: a.fr}]", "or an `engine` to make it"),
        ("training: {workers: 0}", r"line 4: training\.workers"),
        ("model: {width: 30, heads: 4}", "divide by 4 heads"),
        ("seed: ${NOT_SET_ANYWHERE}", "export NOT_SET_ANYWHERE"),
        ("extends: recipe.yaml", "extends itself"),
        ("output: twice", "not valid YAML"),
        ("version: 2\nlater: 1", r"line 4: version 2 .* newer .*\nUpgrade raytm"),
        ("glossary: [ftp://host/terms.csv]", "s3://BUCKET/PATH"),
        ("glossary: [s3://key:secret@bucket/terms.csv]", "credentials in the environment"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, more, message):
    with pytest.raises(InputError, match=message):
        load(tmp_path, MINIMAL + more)
