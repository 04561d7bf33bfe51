"""How long the server takes over a large table of terms, in CPU seconds.

    python benchmarks/page_terms.py [--entries 50000]

The owner and the server each have that many made-up entries, and the engine only copies.
"""

import argparse
import random
import string
import tempfile
import time
from pathlib import Path
from threading import Thread

import requests

from raytm.serving.local import listen, make_server
from raytm.serving.settings import ServerSettings

PAIR = {"pair": "en:fr"}


def termbase(count, seed):
    draw = random.Random(seed)

    def term():
        return " ".join("".join(draw.choices(string.ascii_lowercase, k=7)) for _ in range(2))

    return "".join(f"{term()},{term()}\n" for _ in range(count))


def measure(url, count):
    client = requests.Session()
    client.trust_env = False

    def step(name, method, path, **options):
        started = time.process_time()
        client.request(method, f"{url}/api/{path}", params=PAIR, **options).raise_for_status()
        print(f"{name:36}{time.process_time() - started:6.2f} s", flush=True)

    step("import", "POST", "terms/import", files={"file": ("own.csv", termbase(count, 2))})
    step("open the table, the first time", "GET", "terms")
    step("open the table", "GET", "terms")
    step("search", "GET", "terms?search=abc")
    step("sort by target", "GET", "terms?sort=target&descending=1")
    step("translate, the first time", "POST", "text", json={"text": "A fever."})
    step("add a term", "POST", "terms", json={"new": {"source": "fever", "target": "fièvre"}})
    step("translate after an edit", "POST", "text", json={"text": "A fever."})
    step("translate", "POST", "text", json={"text": "A high fever."})
    step("export", "GET", "terms/export")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=50_000)
    count = parser.parse_args().entries
    with tempfile.TemporaryDirectory() as folder, listen("127.0.0.1", 0) as listener:
        (glossary := Path(folder, "terms.csv")).write_text(termbase(count, 1))
        engine = {"copy": True, "from": "en", "to": "fr"}
        server = make_server(
            ServerSettings(engines=[engine], glossary=[str(glossary)], state=folder)
        )
        (thread := Thread(target=server.run, args=[[listener]])).start()
        try:
            measure(f"http://127.0.0.1:{listener.getsockname()[1]}", count)
        finally:
            server.should_exit = True
            thread.join()


if __name__ == "__main__":
    main()
