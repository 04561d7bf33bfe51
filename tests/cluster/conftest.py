"""Servers that the tests start and end: an S3 server, and a Ray cluster that lacks raytm."""

import json
import os
import subprocess
import sys
import sysconfig
import tempfile
import venv
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import s3fs
from servers import free_ports, running, s3_server

from raytm.cluster.privacy import private_settings


@pytest.fixture(scope="package")
def bucket(tmp_path_factory):
    """The URL of an empty bucket. Its server's address and keys are in the environment."""
    if "SEAWEEDFS" not in os.environ:
        pytest.skip("there is no S3 server: run make test-slow")
    with s3_server(tmp_path_factory.mktemp("s3")) as s3, patch.dict(os.environ, s3.environment):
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
