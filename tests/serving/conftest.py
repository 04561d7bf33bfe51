import threading
from contextlib import ExitStack, contextmanager

import pytest
import requests

from raytm.serving.local import listen, make_server
from raytm.serving.settings import ServerSettings

WORDS = {"fr": ["s/fever/fièvre/g", "s/and/et/g", "s/cough/toux/g"], "de": ["s/fever/Fieber/g"]}


class Client(requests.Session):
    """Requests to one server of ours, whatever proxy the environment names."""

    def __init__(self, url, service):
        super().__init__()
        self.url, self.service, self.trust_env = url, service, False

    def request(self, method, path, **options):
        return super().request(method, self.url + path, timeout=120, **options)

    def document(self, name, content, **options):
        """Send a document as the page does, and wait for it. Returns its path."""
        sent = self.post("/api/documents?pair=en:fr", files={"file": (name, content)}, **options)
        assert sent.ok, sent.text
        while self.get(path := f"/api/documents/{sent.json()['id']}", **options).status_code == 503:
            threading.Event().wait(0.02)
        return path

    def line(self, line, **options):
        answer = self.post("/api/translate", json={"lines": [line], **options})
        assert answer.status_code == 200, answer.text
        return answer.json()["lines"][0]


@contextmanager
def running(port=0, **keys):
    server = make_server(ServerSettings(**keys))
    with listen("127.0.0.1", port) as listener:
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with Client(url, server.config.app.state.service) as client:
                client.get("/health").raise_for_status()
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="session", autouse=True)
def no_proxy():
    """The vendors' clients would send requests for loopback to a proxy."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1,localhost")
        yield


@pytest.fixture(scope="session")
def engines():
    """Engines that translate a few words of English, by their target language."""
    return {
        target: {"command": ["sed", ";".join(rules)], "from": "en", "to": target}
        for target, rules in WORDS.items()
    }


@pytest.fixture
def start(tmp_path, engines, monkeypatch):
    """Start a server on loopback, by default from English to French."""
    monkeypatch.setattr("raytm.serving.service.WATCH_SECONDS", 0.02)
    with ExitStack() as exits:
        defaults = {"engines": [engines["fr"]], "state": tmp_path / "state"}

        def start(**keys):
            return exits.enter_context(running(**defaults | keys))

        start.stop = exits.close
        yield start


@pytest.fixture(scope="package")
def server(tmp_path_factory, engines):
    """A server from English to French and German, and from Russian to French, with no keys."""
    folder = tmp_path_factory.mktemp("server")
    (folder / "terms.csv").write_text("en,fr\ncough,toux\n")
    russian = {"copy": True, "from": "ru", "to": "fr"}
    keys = {"engines": [*engines.values(), russian], "glossary": [f"en:fr={folder}/terms.csv"]}
    with running(state=folder, **keys) as client:
        yield client


@pytest.fixture(scope="session")
def eventually():
    """Wait until a condition holds."""

    def wait(condition):
        for _ in range(2400):
            if condition():
                return
            threading.Event().wait(0.05)
        pytest.fail("it never came true")

    return wait
