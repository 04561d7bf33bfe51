"""What an earlier release stored must open in this one. Each folder is its release's own work."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import raytm
from raytm.core.errors import InputError
from raytm.corpus.export import export_data
from raytm.model.versions import Provenance
from raytm.release.registry import Registry
from raytm.report.comparison import compare

NEARLY = 3e-3
"""That release's Muon made five iterations, so its steps were a little different."""


@pytest.fixture
def stored(tmp_path):
    return shutil.copytree(Path(__file__).with_name("0.1"), tmp_path / "0.1")


def test_its_model_translates_and_its_data_exports(stored, tmp_path):
    assert "fièvre" in raytm.Translator(stored / "run").translate("She has a fever.").text.lower()
    export_data(stored / "run", tmp_path / "data")
    assert "<S>" in (tmp_path / "data" / "train.en").read_text(encoding="utf-8")


def test_its_recipe_is_not_trained_again(stored, command):
    stages = raytm.run(stored / "recipe.yaml", dry_run=True).stages
    assert [stages[name] for name in ("data", "model", "scores")] == [True] * 3
    done = command("retrain", stored / "recipe.yaml", "--address", "nowhere")
    assert done.stdout == "Nothing changed. Version 1 is live.\n"


def test_its_recipe_prepares_the_same_rows_today(cluster, stored):
    data = raytm.run(stored / "recipe.yaml", until="data", overrides={"output": "new"}).data
    (released,) = (stored / "run" / "data").iterdir()
    # Today's morphology could have matched other words, so the stage has another name.
    assert data.name != released.name
    for kind in "train", "rejected", "valid", "test":
        old, new = released / kind, data / kind
        assert pl.read_parquet(new / "*.parquet").equals(pl.read_parquet(old / "*.parquet")), kind


def test_a_registry_opens_with_its_versions_verdicts_and_reports(command, tmp_path):
    folder = shutil.copytree(Path(__file__).with_name("0.2"), tmp_path / "0.2")
    run = folder / "run"
    versions = json.loads(command("models", "list", run, "--json").stdout)
    assert [version["status"] for version in versions] == ["retired", "live", "rejected"]
    assert [version["verdict"]["passed"] for version in versions[1:]] == [True, False]
    assert all((run / version["report"]).is_file() for version in versions)
    assert {row["run"] for row in compare([f"{run}@1", str(run)])} == {f"{run}@1", str(run)}
    assert "infirmière" in raytm.Translator(run).translate("The nurse is here.").text.lower()
    done = command("retrain", folder / "recipe.yaml", "--address", "nowhere")
    assert done.stdout.startswith("Nothing changed. Version 2 is live.")
    export_data(run, tmp_path / "data")
    assert Registry(run).roll_back().number == 1
    assert json.loads((run / "run.json").read_text())["report"] == versions[0]["report"]


@pytest.mark.parametrize(
    "pattern",
    ["run.json", "registry/*", "data/*/manifest.json", "scores/*/*s.json", "models/*/model.json"],
)
def test_a_newer_format_is_refused(pattern, tmp_path):
    run = shutil.copytree(Path(__file__).with_name("0.2") / "run", tmp_path / "run")
    for path in run.glob(pattern):
        path.write_text(json.dumps({"later": True, "format": 99}))
    with pytest.raises(InputError, match=r"has format 99, .*\nUpgrade raytm"):
        compare([str(run)]), raytm.Translator(run)


def test_its_model_is_version_1_and_can_be_rolled_back_to(stored, command, untrained):
    run = stored / "run"
    before = (run / "run.json").read_bytes()
    (version,) = json.loads(command("models", "list", run, "--json").stdout)
    assert (version["version"], version["live"], len(version["scores"])) == (1, True, 2)
    assert raytm.Translator(f"{run}@1").target == "fr"
    shutil.copytree(untrained(), run / "models" / "next")
    registry = Registry(run)
    registry.promote(
        registry.add(Provenance(model="models/next", data="data/x", inputs="x")).number
    )
    assert Registry(run).roll_back().number == 1
    assert (run / "run.json").read_bytes() == before


def losses(model):
    validations = json.loads((model / "training.json").read_text())["validations"]
    return [each[key] for each in validations for key in ("train_loss", "valid_loss")]


@pytest.fixture
def released(tmp_path):
    """One recipe's `run`, and the same run as it stood in the middle of training, `unfinished`."""
    return shutil.copytree(Path(__file__).with_name("4015f59"), tmp_path / "4015f59")


def test_the_released_run_is_whole_and_translates(released):
    stages = raytm.run(released / "recipe.yaml", dry_run=True).stages
    assert [stages[name] for name in ("data", "model", "scores")] == [True] * 3
    assert "médecin" in raytm.Translator(released / "run").translate("Ask a doctor.").text.lower()


def test_the_released_checkpoint_resumes_to_nearly_the_released_losses(
    training_in_process, released
):
    (finished,) = (released / "run" / "models").iterdir()
    model = raytm.run(released / "recipe.yaml", until="model", overrides={"output": "unfinished"})
    assert losses(model.model) == pytest.approx(losses(finished), rel=NEARLY)
    # A step that was trained again would have another time.
    then, now = (json.loads((m / "training.json").read_text()) for m in (finished, model.model))
    assert now["validations"][0] == then["validations"][0]


def test_the_released_recipe_trains_to_nearly_the_same_losses_today(training_in_process, released):
    (finished,) = (released / "run" / "models").iterdir()
    model = raytm.run(released / "recipe.yaml", until="model", overrides={"output": "new"}).model
    assert losses(model) == pytest.approx(losses(finished), rel=NEARLY)


@pytest.fixture
def second_release(tmp_path):
    return shutil.copytree(Path(__file__).with_name("f01b833"), tmp_path / "f01b833")


def test_the_second_releases_run_is_whole_and_translates(second_release, command):
    done = command("retrain", second_release / "recipe.yaml", "--address", "nowhere")
    assert done.stdout.startswith("Nothing changed. Version 1 is live.")
    translator = raytm.Translator(second_release / "run")
    assert "médecin" in translator.translate("Ask a doctor.").text.lower()
    assert [entry.source for entry in translator.glossary] == ["fever", "doctor", "nurse", "raytm"]


def test_with_the_filters_its_data_and_model_are_made_again(second_release):
    plan = raytm.run(second_release / "recipe.yaml", dry_run=True, overrides={"filters": True})
    assert (plan.stages["data"], plan.stages["model"]) == (False, False)


def test_an_upgrade_keeps_a_reviewers_edit_in_a_translated_folder(second_release, command):
    engine = "{copy: true, from: en, to: fr}"
    words = "document", engine, "en", "-o", "fr", "--glossary", "terms.csv"
    assert command(*words, cwd=second_release).returncode == 0
    assert (second_release / "fr" / "a.txt").read_text("utf-8") == "Elle a de la fièvre.\n"


def test_a_domain_column_that_was_ignored_redoes_no_model_and_no_folder(second_release, command):
    header, *rows = (second_release / "terms.csv").read_text("utf-8").splitlines()
    lines = [f"{header},domain", *(f"{row},medicine" for row in rows)]
    (second_release / "terms.csv").write_text("\n".join(lines), "utf-8")
    test_the_second_releases_run_is_whole_and_translates(second_release, command)
    test_an_upgrade_keeps_a_reviewers_edit_in_a_translated_folder(second_release, command)
