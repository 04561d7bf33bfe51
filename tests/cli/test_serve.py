import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from unittest.mock import patch

import pytest
import requests

from raytm.serving.state import temporary_state

COPY = "serve", "copy", "--from", "en", "--to", "fr"


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "mt.example"])
def test_another_host_needs_keys(command_in_process, host):
    done = command_in_process(*COPY, "--host", host)
    assert (done.returncode, "--key-file FILE, or --no-key" in done.stderr) == (2, True)


def test_a_port_in_use_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = command(*COPY, "--port", taken.getsockname()[1])
    assert (done.returncode, "Give another --port" in done.stderr) == (2, True)


def test_two_folders_are_a_memory_that_leaves_no_text_behind(tmp_path):
    for language, text in ("en", "fever"), ("fr", "fièvre"):
        (tmp_path / language).mkdir()
        (tmp_path / language / "a.json").write_text(json.dumps({"a": text}))
    options = "--port", "0", "--state", "state", "--memory", "{source: en, target: fr}"
    words = [sys.executable, "-m", "raytm", *COPY, *options]
    with subprocess.Popen(words, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            url, session = server.stdout.readline().split()[-1], requests.Session()
            session.trust_env = False
            answer = session.get(f"{url}translate?q=fever&langpair=en|fr").json()
        finally:
            server.terminate()
    assert answer["responseData"]["translatedText"] == "fièvre"
    assert not [*tmp_path.rglob("*.tmx")]


def test_sigterm_finishes_the_request_in_flight_and_nothing_is_logged(tmp_path):
    (tmp_path / "keys").write_text("sesame\n")
    script = "touch started; until [ -e go ]; do sleep 0.05; done; cat"
    engine = json.dumps({"command": ["sh", "-c", script], "from": "en", "to": "fr", "timeout": 99})
    words = [sys.executable, "-m", "raytm", "serve", engine, "--port", "0", "--key-file", "keys"]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(words, cwd=tmp_path, **output) as server, ThreadPoolExecutor() as pool:
        try:
            url, session = server.stdout.readline().split()[-1], requests.Session()
            assert url.startswith("http://127.0.0.1:")
            session.trust_env = False
            asking = pool.submit(session.get, f"{url}translate?q=fever&langpair=en|fr&key=sesame")
            while not ((tmp_path / "started").exists() or asking.done()):
                time.sleep(0.05)
        finally:
            server.send_signal(signal.SIGTERM)
            time.sleep(0.3)
            (tmp_path / "go").touch()
        assert asking.result().json()["responseData"]["translatedText"] == "fever"
        assert server.stdout.read() == ""


def test_a_temporary_state_goes_on_sighup_and_a_killed_servers_at_the_next_start(tmp_path):
    def start():
        words = [sys.executable, "-m", "raytm", *COPY, "--port", "0"]
        options = {
            "env": os.environ | {"TMPDIR": str(tmp_path)},
            "preexec_fn": lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
        }
        server = exits.enter_context(subprocess.Popen(words, stdout=subprocess.PIPE, **options))
        exits.callback(server.kill)
        assert server.stdout.readline().startswith(b"Serving")
        return server

    with ExitStack() as exits:
        killed = start()
        (left,) = tmp_path.iterdir()
        living = start()
        assert left.exists()
        killed.kill()
        killed.wait()
        with patch("tempfile.tempdir", str(tmp_path)), temporary_state():
            assert not left.exists()
        living.send_signal(signal.SIGHUP)
        living.wait(60)
    assert not [*tmp_path.iterdir()]
