"""Nightly `raytm retrain`, as a scheduler calls it."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path

import pytest
import ray

import raytm
from raytm.model.folder import ModelFolder
from raytm.release.registry import Registry

pytestmark = pytest.mark.slow

# `raytm`, killed just before its nth change to the registry or to run.json.
DYING = """
import os, sys
from raytm.cli import main
left = int(sys.argv.pop(1))
def dying(commit):
    def call(source, target):
        global left
        left -= "registry" in str(target) or str(target).endswith("run.json")
        return commit(source, target) if left else os.kill(os.getpid(), 9)
    return call
os.link, os.replace = dying(os.link), dying(os.replace)
main()
"""


@pytest.fixture(scope="module")
def recipe(cluster, write_recipe, tmp_path_factory):
    return write_recipe(
        tmp_path_factory.mktemp("month"),
        pairs=2000,
        corpora=[{"name": "main", "path": "corpus.tsv", "holdout": {"valid": 60}}],
        model={"size": "tiny", "width": 64, "feed_forward": 128, "dropout": 0},
        training={"max_steps": 400, "batch_tokens": 500, "workers": 1, "precision": "float32"},
        evaluation={"terms": ["guarantee"], "beam": 2},
        release={"max_bleu_drop": 8, "training": {"max_steps": 60, "learning_rate": 0.002}},
    )


@pytest.fixture(scope="module")
def month(recipe, command):
    """Thirty nights. What each printed, its exit status, and the version that was then live."""
    folder, address = recipe.parent, ray.get_runtime_context().gcs_address
    glossary, corpus, run = folder / "glossary.csv", folder / "corpus.tsv", folder / "run"
    clean, nights = corpus.read_text(encoding="utf-8"), {}

    def edit(old, new):
        text = glossary.read_text(encoding="utf-8")
        assert old in text
        glossary.write_text(text.replace(old, new, 1), encoding="utf-8")

    def night(number, quiet=False):
        # A quiet night is given an address where no Ray is, to show that it needs none.
        done = command("retrain", recipe, "--address", "nowhere" if quiet else address)
        nights[number] = (
            done.stdout + done.stderr,
            done.returncode,
            Registry(run).versions.live.number,
        )

    def quiet(*numbers):
        for number in numbers:
            night(number, quiet=True)

    night(1)
    quiet(2, 3)
    os.utime(corpus)
    glossary.write_bytes(glossary.read_text(encoding="utf-8").encode("utf-16"))
    quiet(4)
    glossary.write_text(glossary.read_text(encoding="utf-16"), encoding="utf-8")
    shutil.copytree(folder, folder.with_name("before"))

    edit("headache,", "nurse,infirmière\nheadache,")
    with (folder / "night5.log").open("w") as log:
        words = [sys.executable, "-m", "raytm", "retrain", recipe, "--address", address]
        long = subprocess.Popen(words, stdout=log, stderr=log)
        while "added" not in (folder / "night5.log").read_text(encoding="utf-8"):
            assert long.poll() is None
            time.sleep(0.05)
        long.send_signal(signal.SIGSTOP)
        night(6)
        long.send_signal(signal.SIGCONT)
        long.wait(400)
    nights[5] = (
        (folder / "night5.log").read_text("utf-8"),
        long.returncode,
        Registry(run).versions.live.number,
    )
    shutil.copytree(folder, folder.with_name("after"))
    quiet(7, 8, 9)

    whole = glossary.read_bytes()
    for number, part in (10, whole[: whole.index(b"\n", len(whole) // 3)]), (11, b""):
        glossary.write_bytes(part)
        quiet(number)
    glossary.write_bytes(whole)
    quiet(12, 13)

    edit("nurse,infirmière\n", "")
    edit("headache,céphalée", "headache,migraine")
    night(14)
    quiet(15, 16)

    sources, targets = zip(*(line.split("\t") for line in clean.splitlines()), strict=True)
    shuffled = random.Random(1).sample(targets, len(targets))
    corpus.write_text(
        "".join(f"{a}\t{b}\n" for a, b in zip(sources, shuffled, strict=True)), "utf-8"
    )
    night(17)
    quiet(18, 19, 20)
    corpus.write_text(clean, encoding="utf-8")
    quiet(21, 22)

    assert command("models", "rollback", run).returncode == 0
    quiet(23, 24, 25)
    assert command("models", "prune", run, "--keep", 0).returncode == 0
    quiet(26, 27)
    glossary.write_bytes(whole)
    quiet(28, 29, 30)
    return nights


def test_a_month_of_nights(month):
    statuses = {6: 5, 10: 2, 11: 2, 17: 4}
    assert {n: month[n][1] for n in range(1, 31)} == {
        n: statuses.get(n, 0) for n in range(1, 31)
    }, month
    lives = [1] * 4 + [2, 1] + [2] * 7 + [3] * 9 + [2] * 8
    assert [month[n][2] for n in range(1, 31)] == lives
    said = {
        1: "started afresh",
        5: "added\tnurse\t\tinfirmière",
        6: "is in use by process",
        10: "of the live model's",
        11: "glossary.csv",
        14: "1 changed, 1 removed",
        17: "The gate rejected version 4. Version 3 stays live.",
        18: "version 4, which is rejected",
        23: "version 3, which is rolled back",
    }
    for number, (printed, *_) in month.items():
        assert said.get(number, "Nothing changed") in printed, number
    assert "went on from version 1" in month[5][0]
    assert "Translate with --glossary" in month[17][0]
    assert "clean" not in month[14][0]


def test_each_version_records_what_made_it_and_prune_spares_the_kept(month, recipe, command):
    run = recipe.parent / "run"
    versions = json.loads(command("models", "list", run, "--json").stdout)
    assert [(v["status"], v["parent"], v["pruned"]) for v in versions] == [
        ("retired", None, False),
        ("live", 1, False),
        ("rolled back", 2, True),
        ("rejected", 3, True),
    ]
    first, second, _, poisoned = versions
    assert second["glossary"]["entries"] == first["glossary"]["entries"] + 1
    assert (second["files"], second["recipe"]["output"]) == (first["files"], "run")
    assert poisoned["files"] != first["files"]
    assert second["scores"][0]["bleu"] > 20
    assert "torch" in second["libraries"]
    assert len(list((run / "models").iterdir())) == 2
    assert [len(raytm.Translator(f"{run}@{n}").glossary) for n in (1, 2)] == [
        version["glossary"]["entries"] for version in (first, second)
    ]


def test_a_driver_killed_at_each_step_of_a_promotion_leaves_one_whole_model(month, recipe, command):
    before, after = (recipe.parent.with_name(name) for name in ("before", "after"))
    models = [ModelFolder.open(each / "run").path.name for each in (before, after)]
    for step in count(1):
        # Night 5, with its stages done and none of its records written.
        folder = shutil.copytree(after, after.with_name(f"step{step}"))
        shutil.rmtree(folder / "run" / "registry")
        shutil.copytree(before / "run" / "registry", folder / "run" / "registry")
        shutil.copy(before / "run" / "run.json", folder / "run")
        words = ["retrain", folder / "recipe.yaml", "--address", "nowhere"]
        status = subprocess.run([sys.executable, "-c", DYING, str(step), *words]).returncode
        assert ModelFolder.open(folder / "run").path.name == models[status == 0]
        assert command(*words).returncode == 0
        assert ModelFolder.open(folder / "run").path.name == models[1]
        versions = Registry(folder / "run").versions.by_number.values()
        assert [version.status for version in versions] == ["retired", "live"]
        if status != -signal.SIGKILL:
            break
    assert (step, status) == (4, 0)


def test_a_full_disk_is_an_error_and_the_live_model_stays_live(tmp_path):
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("a small file system cannot be mounted here")
    script = """
    mount -t tmpfs -o size=300k none "$1" && cp -r "$2"/* "$1" && cd "$1" || exit
    echo 'nurse,infirmière' >> terms.csv
    "$3" -m raytm retrain recipe.yaml; echo "status $?"
    echo fever | "$3" -m raytm translate run
    """
    stored = Path(__file__).parents[1] / "stored" / "0.1"
    words = ["unshare", "-rm", "sh", "-c", script, "sh", tmp_path, stored, sys.executable]
    done = subprocess.run(words, capture_output=True, encoding="utf-8")
    assert done.stdout.splitlines()[-2:] == ["status 2", "fièvre"], done
    assert (f"No space left on device: '{tmp_path}" in done.stderr, "Traceback" in done.stderr) == (
        True,
        False,
    )
