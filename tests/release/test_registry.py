"""Versions, leases and the gate's rules, on model folders with random weights."""

import json
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from raytm import Glossary
from raytm.core.errors import Busy, InputError
from raytm.model.folder import find_model
from raytm.model.versions import Provenance
from raytm.release.gate import check_glossary, judge
from raytm.release.lease import Lease
from raytm.release.pruning import prune
from raytm.release.registry import Registry
from raytm.release.settings import ReleaseSettings


@pytest.fixture(scope="module")
def model(untrained):
    return untrained()


@pytest.fixture
def run(model, tmp_path):
    """A run whose versions 1 to 4 were each live in turn."""
    registry = Registry(tmp_path)
    for number in 1, 2, 3, 4:
        paths = {"model": f"models/m{number}", "data": f"data/d{number}"}
        stages = ["stages/read/shared", f"stages/match/s{number}"]
        shutil.copytree(model, tmp_path / paths["model"])
        for path in paths["data"], *stages, "stages/translations/engine":
            (tmp_path / path).mkdir(parents=True, exist_ok=True)
        registry.promote(
            registry.add(Provenance(**paths, inputs=str(number), stages=stages)).number
        )
    return tmp_path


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


def test_prune_keeps_the_live_version_the_one_before_and_the_newest(run):
    Registry(run).promote(1)
    Registry(run).promote(2)
    planned = prune(run, keep=1, dry_run=True)
    assert planned == ([3], ["data/d3", "models/m3", "stages/match/s3"])
    assert (run / "models" / "m3").exists()
    assert prune(run, keep=1) == planned
    assert prune(run, keep=1) == ([], [])
    assert (run / "stages" / "translations" / "engine").exists()
    assert [Registry(run).roll_back().number for _ in range(2)] == [1, 4]
    with pytest.raises(InputError, match="no version 3 any more"):
        Registry(run).promote(3)


def test_prune_waits_for_a_run(run):
    with Lease(run, 1).shared(), pytest.raises(Busy):
        prune(run, keep=0)


def test_a_newer_registry_is_refused(run):
    (run / "registry" / "000009.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="Upgrade raytm"):
        Registry(run)


def test_one_of_many_gets_the_lease_and_keeps_it_past_its_minutes(tmp_path):
    def work(_):
        try:
            with Lease(tmp_path, 1 / 60).held():
                time.sleep(1.5)
                with pytest.raises(Busy), Lease(tmp_path, 1).held():
                    pass
            return True
        except Busy:
            return False

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(work, range(8))) == 1
    with Lease(tmp_path, 1).held():
        assert len(list((tmp_path / "leases").iterdir())) == 1


def test_a_silent_holders_lease_expires_and_it_may_not_go_on(tmp_path):
    sleeper = Lease(tmp_path, 60)
    with sleeper.held():
        (path,) = (tmp_path / "leases").iterdir()
        path.write_text(json.dumps({"host": "elsewhere", "pid": 1, "expires": time.time() + 1}))
        with pytest.raises(Busy, match="process 1 on elsewhere"), Lease(tmp_path, 1).held():
            pass
        time.sleep(1)
        with Lease(tmp_path, 1).held(), pytest.raises(Busy, match="has taken over"):
            sleeper.check()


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
    assert (done.returncode, "000009.json" in done.stderr, "free space" in done.stderr) == (
        2,
        True,
        True,
    )
    assert (live(run), Registry(run).versions.live.number) == ("m4", 4)


@pytest.mark.parametrize(
    ("kept", "last", "message"),
    [
        (10, None, "lacks 10 of the live model's 20"),
        (0, None, "lacks 20"),
        (18, "mo", "middle of the entry word18"),
    ],
)
def test_a_glossary_that_was_saved_half_way_is_refused(kept, last, message):
    entries = [(f"word{i}", f"mot{i}") for i in range(20)]
    old = Glossary(dict(entries), "en", "fr")
    new = Glossary(dict(entries[:kept] + [(f"word{kept}", last)] * bool(last)), "en", "fr")
    with pytest.raises(InputError, match=message):
        check_glossary(old, new, "terms.csv", 0.3)
    check_glossary(old, new, "terms.csv", 1)
    check_glossary(old, Glossary(dict(entries[:17]), "en", "fr"), "terms.csv", 0.3)


@pytest.mark.parametrize(
    ("bleus", "found", "passed", "reason"),
    [
        ((29.6, 45), 96, True, "30.0 → 29.6"),
        ((29.4, 99), 96, False, "BLEU on news: 30.0 → 29.4, past max_bleu_drop 0.5"),
        ((31, 41), 94, False, "90.0% → 94.0%, below min_exact_match 0.95"),
    ],
)
def test_the_gate_judges_each_set_and_says_why(bleus, found, passed, reason):
    def rows(bleus, found):
        terms = {"terms_total": 100, "terms_found": found}
        return [
            {"test": n, "bleu": b, **terms} for n, b in zip(("news", "medical"), bleus, strict=True)
        ]

    verdict = judge(
        rows((30, 40), 90), rows(bleus, found), 1, ReleaseSettings(min_exact_match=0.95)
    )
    assert verdict.passed == passed
    assert reason in "\n".join(verdict.reasons)
