import json
import subprocess
import sys

from raytm.pipeline.demo.corpus import EXAMPLES, NEW_TERM


def test_the_demo_shows_a_term_that_training_never_saw(demo):
    folder, printed = demo
    assert "synthetic" in printed
    assert NEW_TERM[1] not in (folder / "corpus.tsv").read_text(encoding="utf-8")
    without, guaranteed = printed.partition(EXAMPLES[-1])[2].splitlines()[1:3]
    assert NEW_TERM[1] not in without
    assert NEW_TERM[1] in guaranteed


def test_a_run_scores_every_mode(trained):
    path = trained / json.loads((trained / "run.json").read_text())["scores"]
    scores = {each["terms"]: each for each in json.loads(path.read_text())["scores"]}
    assert list(scores) == ["off", "tag", "force", "guarantee"]
    assert scores["off"]["bleu"] > 60
    assert scores["tag"]["inflected_match"] > scores["off"]["inflected_match"] + 0.1
    assert scores["force"]["inflected_match"] == scores["guarantee"]["inflected_match"] == 1


def test_a_second_run_does_no_work(command, demo, trained):
    def files():
        paths = (path for path in trained.rglob("*") if "leases" not in path.parts)
        return {path: path.stat().st_mtime_ns for path in paths}

    before = files()
    done = command("run", demo[0] / "recipe.yaml")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Nothing to do" in done.stdout
    assert "guarantee" in done.stdout
    assert files() == before


def test_the_demo_replaces_no_file_of_the_user(command, tmp_path):
    (tmp_path / "glossary.csv").write_text("mine")
    assert command("demo", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_help_imports_neither_ray_nor_torch():
    words = [sys.executable, "-X", "importtime", "-m", "raytm", "--help"]
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"ray", "torch"}
