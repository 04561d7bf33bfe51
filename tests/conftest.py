import io
import json
import logging
import os
import re
import shutil
import subprocess
import sys
import threading
from contextlib import redirect_stderr, redirect_stdout
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# A tiny model gains little from a second thread, and crawls when that one has to wait.
os.environ["OMP_NUM_THREADS"] = "1"

# Bounded by steps and not by minutes, so that a busy machine trains the same model.
DEMO_MODEL = """
model: {size: tiny, width: 64, feed_forward: 128, dropout: 0}
training: {max_steps: 1800, batch_tokens: 500, precision: float32}
"""


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """When pytest-xdist shares the tests out, one process starts Ray and trains the demo."""
    for item in items:
        if "cluster" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("ray"))


@pytest.fixture(scope="session", autouse=True)
def model_cache(tmp_path_factory):
    """Exports go here, and not into the cache of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAYTM_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def cluster():
    """One Ray for all the tests that run in this process. `raytm.run` finds it and uses it."""
    from raytm.cluster.cluster import Cluster

    with Cluster() as started:
        started.start()
        yield started


@pytest.fixture(scope="session")
def command():
    """Run `raytm` in a process of its own."""

    def run(*arguments, text=b"", **options):
        given = text if isinstance(text, bytes) else text.encode()
        words = [sys.executable, "-m", "raytm", *map(str, arguments)]
        done = subprocess.run(words, input=given, capture_output=True, timeout=400, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Traceback" not in done.stderr, done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def command_in_process():
    """Run `raytm` in this process, which has imported everything and may hold `cluster`."""
    from raytm.cli import main

    def run(*arguments):
        words = ["raytm", *map(str, arguments)]
        with (
            patch.object(sys, "argv", words),
            # The command's handlers for signals and warnings must not outlast it.
            patch("signal.signal"),
            patch.object(logging.getLogger("raytm"), "handlers", []),
            redirect_stdout(io.StringIO()) as stdout,
            redirect_stderr(io.StringIO()) as stderr,
            pytest.raises(SystemExit) as ending,
        ):
            main()
        status = ending.value.code
        return subprocess.CompletedProcess(words, status, stdout.getvalue(), stderr.getvalue())

    return run


def _training_in_process():
    from raytm.nn.ranks import Ranks
    from raytm.training.loop import train

    return patch("raytm.pipeline.run.launch", lambda job, cluster: train(job, Ranks()))


@pytest.fixture
def training_in_process(cluster):
    """Runs train with the real loop, but without Ray Train, which is slow to start."""
    with _training_in_process():
        yield


@pytest.fixture(scope="session")
def demo(cluster, command_in_process, tmp_path_factory):
    """The folder that `raytm demo` leaves with a cheaper recipe, and what it printed."""
    from raytm.pipeline.demo import write_demo

    folder = tmp_path_factory.mktemp("demo")
    recipe = write_demo(folder)
    kept = recipe.read_text(encoding="utf-8").partition("\nmodel:")[0]
    recipe.write_text(kept + DEMO_MODEL, encoding="utf-8")
    with _training_in_process():
        done = command_in_process("demo", folder)
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture(scope="session")
def trained(demo):
    """The demo's run, whose model has learnt to translate and to copy."""
    return demo[0] / "run"


@pytest.fixture(scope="session")
def untrained(tmp_path_factory):
    """Make a model folder with random weights, which meets no constraint of its own accord."""
    import torch

    from raytm.glossary.glossary import Glossary
    from raytm.languages.language import Language
    from raytm.model.description import Description
    from raytm.model.folder import save_model
    from raytm.model.settings import ModelSettings, SubwordSettings
    from raytm.model.vocabulary import learn_vocabulary
    from raytm.nn.transformer import Transformer
    from raytm.pipeline.demo.corpus import write_demo_data

    def make(
        target="fr", joint=True, moses=False, style="mask", choose="first", more=(), glossary=None
    ):
        folder = tmp_path_factory.mktemp("untrained")
        write_demo_data(folder / "data", pairs=500)
        lines = (folder / "data" / "corpus.tsv").read_text(encoding="utf-8").splitlines()
        sources, targets = map(list, zip(*(line.split("\t") for line in lines), strict=True))
        subwords = SubwordSettings(size=600, joint=joint, moses=moses)
        languages = Language.of("en"), Language.of(target)
        vocabulary = learn_vocabulary(sources, [*targets, *more], *languages, subwords, 500)
        numbers = {"encoder_layers": 1, "decoder_layers": 1, "width": 32, "feed_forward": 32}
        description = Description(
            source="en",
            target=target,
            shape=ModelSettings(**numbers).shape(500, joint),
            tokeniser="moses+sentencepiece" if moses else "sentencepiece",
            tag_style=style,
            choose=choose,
        )
        torch.manual_seed(1)
        network = Transformer(description.shape, *vocabulary.sizes)
        glossary = glossary or Glossary({"fever": "fièvre"}, "en", target)
        save_model(folder, description, network, vocabulary, glossary.to_json().encode())
        return folder

    return make


@pytest.fixture(scope="session")
def write_recipe():
    """Write a recipe over the demo's corpus and glossary, with these keys changed."""
    from raytm.pipeline.demo.corpus import write_demo_data

    def write(folder, pairs=400, **keys):
        write_demo_data(folder, pairs)
        recipe = {
            "languages": {"source": "en", "target": "fr"},
            "output": "run",
            "glossary": ["glossary.csv"],
            "corpora": [{"name": "main", "path": "corpus.tsv"}],
            "subwords": {"size": 500},
            "model": {"size": "tiny", "width": 32, "feed_forward": 64},
        }
        path = folder / "recipe.yaml"
        path.write_text(json.dumps(recipe | keys, indent=2), encoding="utf-8")
        return path

    return write


class ScriptedChat(BaseHTTPRequestHandler):
    """The server's `script` gets the text and the request, and gives an answer or a status.

    An answer is its text or a whole choice. A status may come in a pair with its message.
    """

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"headers": self.headers})
        text = re.search(r"<(text\d*)>\n(.*)\n</\1>\Z", request["messages"][1]["content"])[2]
        answer, status = self.server.script(text, request), 200
        if isinstance(answer, str):
            answer = {"message": {"content": answer}, "finish_reason": "stop"}
        if isinstance(answer, int):
            answer = answer, f"no: {self.headers['Authorization']}"
        if isinstance(answer, tuple):
            status, body = answer[0], {"error": {"message": answer[1]}}
        else:
            body = {"choices": [answer], "usage": {"prompt_tokens": 10, "completion_tokens": 2}}
        self.send_response(status)
        self.send_header("Retry-After", self.server.retry_after)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def chat_server(tmp_path):
    """A chat server on loopback. Its `engine` names it, with a cache of the test's own."""
    with ThreadingHTTPServer(("127.0.0.1", 0), ScriptedChat) as server:
        server.requests, server.retry_after = [], "0.01"
        url, cache = f"http://127.0.0.1:{server.server_port}/v1", str(tmp_path / "answers")
        server.engine = {"chat": url, "model": "m", "cache": cache, "from": "en", "to": "fr"}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    """One for a module. Playwright runs an event loop, which must not outlive its tests."""
    from playwright.sync_api import expect, sync_playwright

    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--disable-quic"])


@pytest.fixture
def page(browser):
    """A tab with its own storage. Its pages may ask nothing of others, and may not fail."""
    with browser.new_context() as context:
        context.set_default_timeout(60_000)
        page, urls, errors = context.new_page(), [], []
        context.on("request", lambda request: urls.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda line: "Security Policy" in line.text and errors.append(line))
        yield page
    own = "file:", "blob:", "http://127.0.0.1:"
    assert ([url for url in urls if not url.startswith(own)], errors) == ([], [])


@pytest.fixture(scope="session")
def barriers():
    """What axe finds on a page that would seriously hinder a disabled person."""
    from axe_playwright_python.sync_playwright import Axe

    def find(page):
        found = Axe().run(page).response["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        return [(each["id"], each["nodes"][0]["html"]) for each in serious]

    return find
