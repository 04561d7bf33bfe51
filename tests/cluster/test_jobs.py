"""Jobs on a real head with two worker nodes, reading from and writing to a real S3 server."""

import gzip
import json
import os
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import deepl
import psutil
import pytest
from servers import finish, free_ports, trainers, wait_for

import raytm
from raytm.core.errors import InputError
from raytm.core.storage import children, create, locate, read_json, write_bytes
from raytm.corpus.files.shards import read_frames
from raytm.model.folder import ModelFolder

pytestmark = pytest.mark.slow

TRAINING = {"workers": 2, "max_steps": 60, "batch_tokens": 200, "checkpoint_minutes": 0.01}
EVALUATION = {"terms": ["tag"], "beam": 1}


@pytest.fixture(scope="module")
def write(bucket, write_recipe, tmp_path_factory):
    """A recipe that extends another, with its corpus in the bucket and its glossary beside it."""
    folder = tmp_path_factory.mktemp("jobs")
    corpora = [
        {"name": "main", "path": f"{bucket}/corpora/part-*.tsv.gz", "holdout": {"valid": 10}},
        {"name": "notes", "target": f"{bucket}/corpora/notes.fr", "engine": {"command": ["cat"]}},
    ]
    write_recipe(folder, corpora=corpora, training=TRAINING, evaluation=EVALUATION)
    lines = (folder / "corpus.tsv").read_bytes().splitlines(keepends=True)
    for part in 0, 1:
        write_bytes(
            locate(f"{bucket}/corpora/part-{part}.tsv.gz"), gzip.compress(b"".join(lines[part::2]))
        )
    write_bytes(locate(f"{bucket}/corpora/notes.fr"), b"une note\nune autre note\n")

    def make(name, **keys):
        path = folder / f"{name}.yaml"
        path.write_text(
            json.dumps({"extends": "recipe.yaml", "output": f"{bucket}/{name}", **keys})
        )
        return path

    return make


def rows_of(run):
    return read_frames(children(run / read_json(run / "run.json")["data"] / "train"))


@pytest.fixture
def submit(nodes, start):
    return lambda *words: start("submit", *words, "--dashboard", nodes.dashboard)


@pytest.fixture
def undisturbed(bucket, write, submit, nodes):
    run = locate(f"{bucket}/undisturbed")
    if not (run / "run.json").exists():
        job = submit("run", write("undisturbed"))
        workers = wait_for(job, lambda: len(found := trainers(nodes.process)) == 2 and found)
        assert len({worker.ppid() for worker in workers}) == 2, "both are on one node"
        addresses = set()
        for process in nodes.process.children(recursive=True):
            with suppress(psutil.Error):
                addresses |= {each.laddr.ip for each in process.net_connections("inet")}
        assert addresses <= {"127.0.0.1", "::1", "::ffff:127.0.0.1"}
        assert "BLEU" in finish(job)
    return run


def test_a_job_reads_and_writes_s3_and_trains_on_both_nodes(undisturbed, command):
    assert rows_of(undisturbed)["corpus"].value_counts(sort=True).rows()[1] == ("notes", 2)
    assert "fièvre" in raytm.Translator(str(undisturbed)).translate("She has a fever.").text.lower()
    (version,) = json.loads(command("models", "list", undisturbed, "--json").stdout)
    assert (version["live"], version["libraries"]["raytm"]) == (True, raytm.__version__)
    stored = b"".join(path.read_bytes() for path in undisturbed.glob("**/*") if path.is_file())
    for secret in "RAY_AUTH_TOKEN", "AWS_SECRET_ACCESS_KEY":
        assert os.environ[secret].encode() not in stored


def test_a_submitted_retraining_exits_as_the_job_does(undisturbed, write, submit, command, bucket):
    assert "Nothing changed" in finish(submit("retrain", write("undisturbed")))
    write_bytes(locate(f"{bucket}/more.csv"), "nurse,infirmière\n".encode())
    release = {"max_bleu_drop": -100, "terms": "tag", "training": {"max_steps": 2}}
    recipe = write("undisturbed", glossary=["glossary.csv", f"{bucket}/more.csv"], release=release)
    job = submit("retrain", recipe)
    printed = job.communicate(timeout=500)[0]
    assert (job.returncode, "added\tnurse" in printed) == (4, True), printed
    assert "version 2" in command("models", "prune", undisturbed, "--keep", 0).stdout
    assert [path.parent.name for path in undisturbed.glob("models/*/*.safetensors")] == [
        read_json(undisturbed / "run.json")["model"].split("/")[1]
    ]
    assert finish(submit("retrain", recipe, "--no-wait")).startswith("raysubmit_")


def test_a_server_joins_the_cluster_and_leaves_it_as_it_was(nodes, start, tmp_path):
    (port,) = free_ports(1)
    words = "--address", nodes.address, "--port", port, "--state", tmp_path
    server = start("serve", "copy", "--from", "en", "--to", "fr", *words)
    assert any(line.startswith("Serving at") for line in server.stdout)
    client = deepl.DeepLClient("none", server_url=f"http://127.0.0.1:{port}")
    assert client.translate_text("A fever.", target_lang="FR").text == "A fever."
    server.terminate()
    assert "Traceback" not in server.communicate(timeout=120)[0]
    assert nodes.ask("count") == 2


def test_a_worker_killed_in_training_changes_nothing(undisturbed, write, submit, nodes, bucket):
    job, run = submit("run", write("worker"), "--until", "model"), locate(f"{bucket}/worker")
    wait_for(job, lambda: any(run.glob("stages/train/*/checkpoint-*/state.safetensors")))
    trainers(nodes.process)[0].kill()
    assert "training goes on from its checkpoint" in finish(job)
    digests = [ModelFolder.open(each).description.digests for each in (run, undisturbed)]
    assert digests[0] == digests[1]


def test_a_node_killed_in_preparation_changes_no_row(undisturbed, write, submit, nodes, bucket):
    recipe, run = write("node", training={"workers": None}), locate(f"{bucket}/node")
    job = submit("run", recipe, "--until", "model")
    wait_for(job, lambda: any(run.glob("stages/filter/*/receipts/*.json")))
    assert nodes.ask("kill") == 1
    finish(job)
    assert nodes.ask("add") == 2
    assert rows_of(run).equals(rows_of(undisturbed))
    assert ModelFolder.open(run).description.tag_style == "mask"


def test_training_goes_on_with_the_node_that_is_left(write, submit, nodes, bucket):
    recipe, run = write("fewer", training={"max_steps": 150}), locate(f"{bucket}/fewer")
    job = submit("run", recipe, "--until", "model")
    wait_for(job, lambda: any(run.glob("stages/train/*/checkpoint-*/state.safetensors")))
    assert nodes.ask("kill") == 1
    assert "training goes on from its checkpoint" in finish(job)
    assert nodes.ask("add") == 2
    history = read_json(run / read_json(run / "run.json")["model"] / "training.json")
    steps = [validation["step"] for validation in history["validations"]]
    assert (steps, steps[-1]) == (sorted(set(steps)), 150)


@pytest.mark.skipif(not psutil.LINUX, reason="it needs /proc")
def test_a_folder_that_one_node_alone_has_is_refused(write, nodes, command, tmp_path):
    # Each process finds another folder at this path.
    recipe = write("private", output="/proc/self/cwd/run")
    environment = os.environ | {"PYTHONPATH": ""}
    done = command("submit", "run", recipe, "--dashboard", nodes.dashboard, env=environment)
    assert (done.returncode, "cannot reach /proc/self/cwd/run" in done.stdout) == (2, True), done


def test_a_wrong_token_or_address_is_named(write, nodes, command):
    words, token = ["submit", "run", write("never"), "--dashboard"], {"RAY_AUTH_TOKEN": "mistaken"}
    done = command(*words, nodes.dashboard, env=os.environ | token)
    assert (done.returncode, "did not accept the token" in done.stderr) == (2, True), done
    assert "mistaken" not in done.stderr
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        done = command(*words, "http://{}:{}".format(*ours.getsockname()))
    assert (done.returncode, "nothing answers" in done.stderr) == (2, True)
    done = command(*words, os.environ["AWS_ENDPOINT_URL"])
    assert done.returncode == 2


def test_a_missing_bucket_or_a_wrong_key_is_named(write, command):
    for keys in {"output": "s3://absent/run"}, {"glossary": "s3://absent/terms.csv"}:
        with pytest.raises(InputError, match="there is no such bucket"):
            raytm.run(write("never", **keys), dry_run=True)
    done = command("run", write("never"), env=os.environ | {"AWS_SECRET_ACCESS_KEY": "mistaken"})
    assert (done.returncode, "credentials" in done.stderr) == (2, True)


def test_one_of_many_writers_creates_an_object(bucket):
    path = locate(f"{bucket}/contested")
    with ThreadPoolExecutor(8) as pool:
        won = list(pool.map(lambda number: create(path, bytes([number])), range(8)))
    assert (won.count(True), path.read_bytes()) == (1, bytes([won.index(True)]))
