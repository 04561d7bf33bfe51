"""Jobs on a head and two workers that share nothing but a network and the head's S3 server."""

import json
import os
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import pytest
import s3fs
from machines import Machine, make_bridge
from servers import finish, s3_server, trainers, wait_for

from raytm.cluster.privacy import private_settings
from raytm.core.storage import children, copy_file, locate, read_json, write_bytes
from raytm.corpus.files.shards import read_frames
from raytm.model.folder import ModelFolder

pytestmark = pytest.mark.machines

CHECKPOINTS = "stages/train/*/checkpoint-*/state.safetensors"


@pytest.fixture(scope="module")
def boot(tmp_path_factory):
    """The head is running. This starts a worker, or gives the one that has this name."""
    if "SEAWEEDFS" not in os.environ or [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.skip("this needs an empty network namespace: run make test-machines")
    make_bridge()
    logs, machines = tmp_path_factory.mktemp("machines"), {}
    with ExitStack() as exits:
        exits.enter_context(private_settings())
        # Ray's sockets need a short path.
        disk = Path(exits.enter_context(tempfile.TemporaryDirectory()))
        head = Machine("head", disk, logs)
        exits.callback(head.power_off)
        s3 = exits.enter_context(
            s3_server(tmp_path_factory.mktemp("s3"), head.address, head.prefix)
        )
        exits.enter_context(patch.dict(os.environ, s3.environment | {"no_proxy": "*"}))
        s3fs.S3FileSystem(skip_instance_cache=True).mkdir("tests")
        dashboard = "--include-dashboard=true", f"--dashboard-host={head.address}"
        head.start_ray("--head", "--num-cpus=0", *dashboard)

        def boot(name):
            if name not in machines:
                machines[name] = machine = Machine(name, disk, logs)
                exits.callback(machine.power_off)
                machine.start_ray(f"--address={head.address}:6379", "--num-cpus=1")
            return machines[name]

        boot("worker1"), boot("worker2")
        boot.disk = disk
        yield boot


@pytest.fixture(scope="module")
def recipe(boot, write_recipe, tmp_path_factory):
    """Three shards, with duplicates across them."""
    folder = tmp_path_factory.mktemp("recipe")
    path = write_recipe(
        folder,
        pairs=3000,
        corpora=[{"name": "main", "path": "s3://tests/corpus.tsv", "holdout": {"valid": 10}}],
        glossary=["s3://tests/glossary.csv"],
        training={"workers": 2, "max_steps": 200, "batch_tokens": 200, "checkpoint_minutes": 0.02},
        evaluation={"terms": ["tag"], "beam": 1},
        release={"max_bleu_drop": 100, "training": {"max_steps": 2}},
    )
    write_bytes(locate("s3://tests/corpus.tsv"), repeated((folder / "corpus.tsv").read_bytes()))
    copy_file(folder / "glossary.csv", locate("s3://tests/glossary.csv"))
    return path


def repeated(corpus):
    """42,000 pairs, of which each 1,000 new ones are followed by 13,000 that are not."""
    lines = corpus.splitlines(keepends=True)
    return b"".join(b"".join(lines[at : at + 1000]) * 14 for at in range(0, 3000, 1000))


@pytest.fixture
def submit(recipe, start):
    def submit(command, output, *options):
        words = "--set", f"output={output}", "--dashboard", "http://10.0.0.10:8265"
        return start("submit", command, recipe, *words, *options)

    return submit


@pytest.fixture
def undisturbed(submit, boot):
    run = locate("s3://tests/undisturbed")
    if not (run / "run.json").exists():
        job = submit("run", run)
        wait_for(job, lambda: all(trainers(boot(name).ray) for name in ("worker1", "worker2")))
        assert "BLEU" in finish(job)
    return run


def rows_of(run, kind):
    return read_frames(children(run / read_json(run / "run.json")["data"] / kind))


def test_the_machines_share_no_disk(boot):
    subprocess.run([*boot("worker1").prefix, "touch", boot.disk / "mine"], check=True)
    assert subprocess.run([*boot("worker2").prefix, "test", "-e", boot.disk / "mine"]).returncode
    assert not any(boot.disk.iterdir())


def test_a_run_trains_on_both_workers(undisturbed):
    assert rows_of(undisturbed, "rejected").filter(reason="duplicate").height > 38_000
    assert rows_of(undisturbed, "train")["source"].is_unique().all()


def test_lost_machines_and_a_cut_link_change_no_row_and_no_weight(undisturbed, submit, boot):
    run = locate("s3://tests/disturbed")
    job = submit("run", run, "--until", "model")

    wait_for(job, lambda: any(run.glob("stages/filter/*/receipts/*.json")))
    boot("worker2").power_off()
    assert not any(run.glob("data/*/manifest.json"))
    spare = boot("spare1")

    wait_for(job, lambda: any(run.glob(CHECKPOINTS)))
    assert trainers(spare.ray)
    spare.cut_link(30)
    before = set(run.glob(CHECKPOINTS))
    wait_for(job, lambda: set(run.glob(CHECKPOINTS)) - before)

    # Its replacement joins first, or training would go on with one worker and round differently.
    (trainer,) = trainers(spare.ray)
    trainer.suspend()
    boot("spare2")
    spare.power_off()
    assert "training goes on from its checkpoint" in finish(job)

    for kind in "train", "rejected", "valid":
        assert rows_of(run, kind).equals(rows_of(undisturbed, kind)), kind
    digests = [ModelFolder.open(each).description.digests for each in (run, undisturbed)]
    assert digests[0] == digests[1]


def test_a_retraining_promotes_a_model_with_the_new_term(undisturbed, submit, command):
    glossary = locate("s3://tests/glossary.csv")
    write_bytes(glossary, glossary.read_bytes() + "nurse,infirmière\n".encode())
    printed = finish(submit("retrain", undisturbed))
    assert "added\tnurse" in printed
    versions = json.loads(command("models", "list", undisturbed, "--json").stdout)
    assert [version["status"] for version in versions] == ["retired", "live"]
