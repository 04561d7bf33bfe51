"""Every command that writes a run takes its lease, and none undoes a person's choice of version."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import pytest

import raytm
from raytm.core.storage import write_json
from raytm.model.versions import Provenance, Record, Versions
from raytm.release.lease import Lease
from raytm.release.registry import Registry

STORED = Path(__file__).parents[1] / "stored"


@pytest.fixture
def folder(tmp_path):
    """Version 2 is live, and has one more entry than version 1."""
    return shutil.copytree(STORED / "0.2", tmp_path / "0.2")


@pytest.mark.parametrize(
    "words",
    [
        "run recipe.yaml --address nowhere",
        "retrain recipe.yaml --address nowhere",
        "models promote run 1",
        "models rollback run",
        "models prune run --keep 0",
    ],
)
def test_a_second_writer_exits_with_5(folder, command, words):
    with Lease(folder / "run").held():
        before = sorted(folder.rglob("*"))
        done = command(*words.split(), cwd=folder)
        assert sorted(folder.rglob("*")) == before
    assert done.returncode == 5
    assert f"in use by process {os.getpid()}" in done.stderr


@pytest.mark.parametrize("holder", ["damaged", "ended but not reaped", "before a restart"])
def test_a_dead_holders_lease_is_free_at_once(tmp_path, holder):
    path = tmp_path / "leases" / "000007.json"
    with subprocess.Popen(["true"]) as child:
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        pid = os.getpid() if holder == "before a restart" else child.pid
        write_json(path, {"host": socket.gethostname(), "pid": pid, "expires": time.time() + 600})
        if holder == "damaged":
            path.write_bytes(b"")
        with Lease(tmp_path).held():
            assert [each.name for each in path.parent.iterdir()] == ["000008.json"]


def test_a_rollback_names_the_entries_that_went_back(folder, command):
    printed = command("models", "rollback", "run", cwd=folder).stdout
    assert "Version 1 is live.\nIts glossary replaces that of version 2: 1 removed." in printed
    assert "removed\tnurse\tinfirmière" in printed
    assert "raytm translate run --glossary FILE" in printed


def test_a_damaged_live_model_can_be_rolled_back(folder, command):
    run = folder / "run"
    shutil.rmtree(run / Registry(run).versions.live.provenance.model)
    assert command("models", "rollback", run).returncode == 0
    assert Registry(run).versions.live.number == 1


def test_a_rollback_holds_when_the_recipe_is_run_again(cluster, tmp_path, caplog):
    folder = shutil.copytree(STORED / "4015f59", tmp_path / "released")
    run = folder / "run"
    registry = Registry(run)
    made = registry.versions.live
    shutil.copytree(run / made.provenance.model, run / "models" / "earlier")
    earlier = registry.add(Provenance(model="models/earlier", data="data/earlier", inputs="x"))
    for version in earlier, made:
        registry.note("promote", version.number, attempt="run")
    registry.roll_back()
    before = json.loads((run / "run.json").read_text())
    raytm.run(folder / "recipe.yaml")
    assert json.loads((run / "run.json").read_text()) == before
    assert before["model"] == "models/earlier"
    assert "version 2 stays live" in caplog.text


@pytest.mark.parametrize(
    ("history", "overruled"),
    [
        ("run 1, run 2", ""),
        ("run 1, run 2, rollback 1", "2"),
        ("run 1, run 2, promote 1", "2"),
        ("run 1, run 2, rollback 1, reject 3", "2"),
        ("run 1, run 2, rollback 1, run 3", ""),
        ("run 1, reject 2, promote 2, rollback 1", "12"),
    ],
)
def test_a_choice_by_hand_holds_until_other_inputs_make_a_live_model(history, overruled, tmp_path):
    versions = Versions(tmp_path)
    for name in "123":
        provenance = Provenance(model=name, data=name, inputs=name)
        versions.apply(Record(action="add", version=int(name), provenance=provenance))
    for action, name in map(str.split, history.split(", ")):
        attempt = name if action in ("run", "reject") else None
        action = "promote" if action == "run" else action
        versions.apply(Record(action=action, version=int(name), attempt=attempt))
    assert "".join(filter(versions.overruled, "123")) == overruled
