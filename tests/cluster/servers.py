"""Processes that a test or a benchmark starts and ends, such as an S3 server."""

import json
import os
import secrets
import socket
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psutil


def free_ports(count):
    with ExitStack() as exits:
        servers = [
            exits.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


def kill_tree(process):
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


@contextmanager
def running(words, **options):
    process = psutil.Popen(list(map(str, words)), **options)
    try:
        yield process
    finally:
        kill_tree(process)
        process.wait()


@contextmanager
def s3_server(folder, host="127.0.0.1", prefix=()):
    """The SeaweedFS that SEAWEEDFS names. Gives its metrics' URL, and its clients' environment."""
    secret = secrets.token_hex(16)
    keys = [{"accessKey": "tests", "secretKey": secret}]
    user = {"name": "tests", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    parts = "s3", "master", "volume", "filer"
    names = [f"{part}.port{kind}" for part in parts for kind in ("", ".grpc")] + ["metricsPort"]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    words = [Path(os.environ["SEAWEEDFS"], "bin", "weed"), "server", "-s3", f"-ip={host}"]
    words += [f"-dir={folder}", f"-s3.config={folder}/users.json"]
    words += ["-master.telemetry=false", "-s3.port.iceberg=0"]
    words += ["-volume.max=100", "-master.volumeSizeLimitMB=256"]
    words += [f"-{name}={port}" for name, port in ports.items()]
    environment = {
        "AWS_ENDPOINT_URL": f"http://{host}:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": "tests",
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with (
        (folder / "log").open("w") as log,
        running([*prefix, *words], cwd=folder, stdout=log, stderr=log) as server,
    ):
        for _ in range(600):
            assert server.poll() is None, (folder / "log").read_text()
            with suppress(OSError), socket.create_connection((host, ports["s3.port"])):
                break
            time.sleep(0.2)
        metrics = f"http://{host}:{ports['metricsPort']}/metrics"
        yield SimpleNamespace(environment=environment, metrics=metrics)


def wait_for(job, test):
    """What `test` returns once that is true, while the job is still running."""
    deadline = time.monotonic() + 900
    while not (result := test()):
        assert time.monotonic() < deadline
        assert job.poll() is None, job.stdout.read()
        time.sleep(0.1)
    return result


def finish(job):
    printed = job.communicate(timeout=1500)[0]
    assert (job.returncode, "Traceback" in printed) == (0, False), printed
    return printed


def trainers(process):
    """The training workers among the descendants of a process."""
    found = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if "".join(child.cmdline()[:1]).startswith("ray::RayTrainWorker"):
                found.append(child)
    return found
