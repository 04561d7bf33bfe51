"""Versions and rollbacks, on model folders with random weights."""

import json
import subprocess
import sys

import pytest

from raytm.core.errors import InputError
from raytm.model.folder import find_model
from raytm.release.registry import Registry


def live(run):
    return find_model(run)[0].name


def test_rollbacks_walk_back_and_promote_goes_anywhere(run, command):
    assert [Registry(run).roll_back().number for _ in range(2)] == [3, 2]
    assert (live(run), live(run.with_name(f"{run.name}@4"))) == ("m2", "m4")
    assert command("models", "promote", run, 4).returncode == 0
    listed = json.loads(command("models", "list", run, "--json").stdout)
    assert [each["status"] for each in listed] == ["retired", "retired", "rolled back", "live"]
    assert [Registry(run).roll_back().number for _ in range(2)] == [2, 1]
    with pytest.raises(InputError, match="no earlier live version"):
        Registry(run).roll_back()
    with pytest.raises(InputError, match="has no version 9"):
        Registry(run).promote(9)


def test_a_damaged_model_is_never_made_live(run):
    (run / "models" / "m3" / "weights.safetensors").write_bytes(b"half")
    with pytest.raises(InputError, match="has changed since it was saved"):
        Registry(run).roll_back()
    assert live(run) == "m4"


def test_a_decision_on_an_outdated_registry_is_refused(run):
    late = Registry(run)
    Registry(run).promote(1)
    with pytest.raises(InputError, match="changed by someone else"):
        late.promote(2)
    assert live(run) == "m1"


def test_an_interrupted_rollback_goes_back_once(run):
    before = (run / "run.json").read_bytes()
    Registry(run).roll_back()
    (run / "run.json").write_bytes(before)
    assert (Registry(run).roll_back().number, live(run)) == (3, "m3")


def test_a_newer_registry_is_refused(run):
    (run / "registry" / "000009.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="Upgrade raytm"):
        Registry(run)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs setrlimit")
def test_a_disk_that_takes_no_more_leaves_the_live_model_live(run):
    words = [
        "sh",
        "-c",
        'trap "" XFSZ; ulimit -f 0; exec "$@"',
        "sh",
        sys.executable,
        "-B",
        "-m",
        "raytm",
    ]
    done = subprocess.run([*words, "models", "rollback", run], capture_output=True, text=True)
    assert (done.returncode, str(run) in done.stderr, "free space" in done.stderr) == (
        2,
        True,
        True,
    )
    assert (live(run), Registry(run).versions.live.number) == ("m4", 4)
