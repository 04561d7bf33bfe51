"""COMET, on tiny models that unbabel-comet 2.2.7 made and scored: see comet/make.py."""

import json
import shutil
from pathlib import Path
from statistics import fmean

import pytest
from ruamel.yaml import YAML

import raytm
from raytm.core.errors import InputError
from raytm.evaluation.comet import Comet

MODELS = Path(__file__).with_name("comet")
THEIRS = json.loads((MODELS / "scores.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", ["sparse", "normalised"])
def test_its_scores_are_unbabels(name, monkeypatch):
    monkeypatch.chdir(MODELS)
    settings = YAML().load(MODELS / name / "hparams.yaml")
    ours = Comet(MODELS / name / "checkpoints/model.ckpt", settings)
    assert ours.score([*map(tuple, THEIRS["triples"])]) == pytest.approx(THEIRS[name], abs=1e-4)


@pytest.fixture
def recipe(write_recipe, tmp_path):
    import torch

    model = shutil.copytree(MODELS / "sparse", tmp_path / "comet")
    stored = torch.load(model / "checkpoints/model.ckpt", weights_only=True)
    stored["hyper_parameters"]["pretrained_model"] = str(MODELS / "encoder")
    torch.save(stored, model / "checkpoints/model.ckpt")
    pairs = [(source, wanted) for source, given, wanted in THEIRS["triples"] if source == given]
    (tmp_path / "few.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in pairs), encoding="utf-8")
    systems = [{"name": "same", "engine": "copy", "terms": "off"}]
    return write_recipe(
        tmp_path, corpora=[], systems=systems, test=[{"name": "few", "path": "few.tsv"}]
    )


def test_adding_it_to_a_run_translates_nothing_again(cluster, recipe):
    assert "comet" not in raytm.run(recipe).scores[0]
    result = raytm.run(recipe, overrides={"evaluation.comet": "./comet"})
    copied = zip(THEIRS["sparse"], THEIRS["triples"], strict=True)
    expected = fmean(score for score, (source, given, _) in copied if source == given)
    assert result.scores[0]["comet"] == pytest.approx(expected, abs=1e-4)
    assert len(list((result.output / "stages" / "systems").iterdir())) == 1
    assert "COMET" in result.report.read_text(encoding="utf-8")


def test_a_model_that_cannot_be_used_stops_the_run_before_any_work(recipe, tmp_path):
    settings = tmp_path / "comet" / "hparams.yaml"
    settings.write_text(settings.read_text().replace("regression_metric", "unified_metric"))
    for name, message in ("./comet", "takes a reference"), ("./gone", "cannot be loaded"):
        with pytest.raises(InputError, match=message):
            raytm.run(recipe, overrides={"evaluation.comet": name})
    assert not (tmp_path / "run").exists()
