"""The recipes of jobs/: each is valid, and the papers' run when shrunk."""

import re
import shutil
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

import raytm
from raytm.pipeline.demo.corpus import write_demo_data
from raytm.pipeline.recipe_file import load_recipe
from raytm.pipeline.schemas import schemas

JOBS = Path(__file__).parents[1] / "jobs"
ORDER = re.search(r"for name in ([^;]+);", (JOBS / "biomedical/README.md").read_text("utf-8"))
PAPERS = [
    *(f"biomedical/{name}" for name in ORDER[1].replace("\\", "").split()),
    *(f"terminology/{path.stem}" for path in sorted(JOBS.glob("terminology/*.yaml"))),
]
SHRUNK = {
    "subwords.size": 500,
    "model.size": "tiny",
    "model.width": 32,
    "evaluation.beam": 1,
    "training.gpu": False,
    "training.batch_tokens": 500,
    "training.max_steps": 4,
    "training.validate_every": 1,
    # An untrained engine writes sentences of any length.
    "cleaning.max_ratio": 1000,
    "cleaning.max_words": 1000,
}


@pytest.mark.parametrize("path", sorted(JOBS.rglob("*.yaml")), ids=lambda path: path.stem)
def test_each_job_is_a_valid_recipe_with_its_own_output(path, monkeypatch):
    monkeypatch.setenv("RAYTM_DATA", "/data")
    jsonschema.validate(YAML(typ="safe", pure=True).load(path), schemas()["recipe.json"])
    expected = path.relative_to(JOBS).with_suffix("")
    assert load_recipe(path, {}).output == JOBS.with_name("runs") / expected


@pytest.mark.parametrize("path", sorted(JOBS.glob("*/*.yaml")), ids=lambda path: path.stem)
def test_the_papers_recipes_have_no_filters(path, monkeypatch):
    monkeypatch.setenv("RAYTM_DATA", "/data")
    assert load_recipe(path, {}).filters.enabled is False


def test_the_biomedical_order_has_every_recipe():
    names = {f"biomedical/{path.stem}" for path in JOBS.glob("biomedical/*.yaml")}
    assert names <= set(PAPERS)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """A copy of jobs/, and generated text in each file that it names."""
    folder = tmp_path_factory.mktemp("papers")
    shutil.copytree(JOBS, folder / "jobs")
    write_demo_data(folder, pairs=6000)
    lines = iter((folder / "corpus.tsv").read_text(encoding="utf-8").splitlines())
    text = "".join((JOBS / f"{name}.yaml").read_text(encoding="utf-8") for name in PAPERS)
    for name in sorted(set(re.findall(r"\$\{RAYTM_DATA\}/([\w./-]+)", text))):
        content = [next(lines) for _ in range(5 if re.search("valid|dev|test", name) else 100)]
        if name.endswith(".csv"):
            content = (folder / "glossary.csv").read_text(encoding="utf-8").splitlines()[1:]
        elif not name.endswith(".tsv"):
            content = [line.split("\t")[1] for line in content]
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("\n".join(content), encoding="utf-8")
    return folder


@pytest.mark.papers
@pytest.mark.parametrize("name", PAPERS)
def test_a_papers_recipe_runs_when_shrunk(name, project, training_in_process, monkeypatch):
    monkeypatch.setenv("RAYTM_DATA", str(project))
    path, keys = project / "jobs" / f"{name}.yaml", dict(SHRUNK)
    recipe = load_recipe(path, {})
    for index, corpus in enumerate(recipe.corpora):
        if corpus.engine and corpus.engine[0].hf:
            keys[f"corpora.{index}.engine"] = "copy"
    result = raytm.run(path, overrides=keys)
    assert {row["test"] for row in result.scores} == {s.name for s in recipe.test or recipe.valid}
    assert result.report.exists()
