"""Servers that the tests start and end: an S3 server, and a Ray cluster that lacks raytm."""

import json
import os
import secrets
import socket
import subprocess
import sys
import sysconfig
import tempfile
import time
import venv
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import psutil
import pytest
import s3fs

from raytm.cluster.privacy import private_settings


def free_ports(count):
    with ExitStack() as exits:
        servers = [
            exits.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [server.getsockname()[1] for server in servers]


@contextmanager
def running(words, **options):
    process = psutil.Popen(list(map(str, words)), **options)
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()
        process.wait()


@pytest.fixture(scope="package")
def bucket(tmp_path_factory):
    """The URL of an empty bucket. Its server's address and keys are in the environment."""
    if "SEAWEEDFS" not in os.environ:
        pytest.skip("there is no S3 server: run make test-slow")
    folder, secret = tmp_path_factory.mktemp("s3"), secrets.token_hex(16)
    keys = [{"accessKey": "tests", "secretKey": secret}]
    user = {"name": "tests", "credentials": keys, "actions": ["Admin", "Read", "Write", "List"]}
    (folder / "users.json").write_text(json.dumps({"identities": [user]}))
    names = [
        f"{part}.port{kind}"
        for part in ("s3", "master", "volume", "filer")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    words = [Path(os.environ["SEAWEEDFS"], "bin", "weed"), "server", "-s3", "-ip=127.0.0.1"]
    words += ["-dir=.", "-s3.config=users.json", "-master.telemetry=false", "-s3.port.iceberg=0"]
    words += ["-volume.max=100", "-master.volumeSizeLimitMB=64"]
    words += [f"-{name}={port}" for name, port in ports.items()]
    environment = {
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
        "AWS_ACCESS_KEY_ID": "tests",
        "AWS_SECRET_ACCESS_KEY": secret,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    with (
        (folder / "log").open("w") as log,
        running(words, cwd=folder, stdout=log, stderr=log) as server,
        patch.dict(os.environ, environment),
    ):
        for _ in range(300):
            assert server.poll() is None, (folder / "log").read_text()
            with suppress(OSError), socket.create_connection(("127.0.0.1", ports["s3.port"])):
                break
            time.sleep(0.2)
        s3fs.S3FileSystem(skip_instance_cache=True).mkdir("tests")
        yield "s3://tests"


@pytest.fixture(scope="package")
def nodes(bucket, tmp_path_factory):
    # This Python has the libraries. It reads none of their .pth files, so it lacks raytm.
    home = tmp_path_factory.mktemp("python")
    venv.create(home, symlinks=True)
    (packages,) = home.glob("lib/python*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    python, (port, agent_port) = home / "bin" / "python", free_ports(2)
    assert subprocess.run([python, "-c", "import raytm"], cwd=home, capture_output=True).returncode

    with ExitStack() as exits:
        starting = exits.enter_context(private_settings())
        # With a folder of its own, a job's `auto` finds no other Ray. Sockets need it short.
        folder = exits.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        with starting:
            environment = os.environ | {"PATH": f"{python.parent}{os.pathsep}{os.environ['PATH']}"}
        environment["RAY_TMPDIR"] = folder
        environment.pop("PYTHONPATH", None)
        words = [python, Path(__file__).with_name("nodes.py"), port, agent_port]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = exits.enter_context(running(words, cwd=home, env=environment, **pipes))

        def ask(order):
            print(order, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        address = json.loads(process.stdout.readline())
        yield SimpleNamespace(
            address=address, dashboard=f"http://127.0.0.1:{port}", process=process, ask=ask
        )
        process.stdin.close()
        process.wait(60)


@pytest.fixture
def start():
    """Start `raytm` in the background."""
    with ExitStack() as exits:
        yield lambda *words: exits.enter_context(
            running(
                [sys.executable, "-m", "raytm", *words],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
