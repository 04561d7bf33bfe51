"""What serving costs beside `Translator.translate` and `raytm translate`, and whether it lasts.

The model is served as a run with two versions, so that the last part can promote one.
"""

import gzip
import http.client
import json
import shutil
import subprocess
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import harness
import psutil

from raytm import Translator
from raytm.model.folder import find_model
from raytm.model.versions import Provenance
from raytm.release.registry import Registry

SHORT = "She has a fever."
CLIENTS = 32


def ask(connection: http.client.HTTPConnection, text: str) -> tuple[int, str | None]:
    """The answer's status, and the version that it names."""
    connection.request("POST", "/v2/translate", json.dumps({"text": [text], "target_lang": "FR"}))
    answer = connection.getresponse()
    answer.read()
    return answer.status, answer.headers["Raytm-Version"]


def crowd(address: str, lines, stop: threading.Event | None = None) -> Counter:
    """Have the clients share the lines out, a sentence at a time, and count the answers."""
    rest = iter(lines)

    def client(_: int) -> Counter:
        answers = Counter()
        with closing(http.client.HTTPConnection(address)) as connection:
            while not (stop and stop.is_set()) and (line := next(rest, None)):
                answers[ask(connection, line)] += 1
        return answers

    with ThreadPoolExecutor(CLIENTS) as pool:
        return sum(pool.map(client, range(CLIENTS)), Counter())


def timed(work) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def latency(address: str, translator: Translator, count: int) -> None:
    with closing(http.client.HTTPConnection(address)) as connection:
        contenders = lambda: translator.translate(SHORT), lambda: ask(connection, SHORT)
        turns = [[timed(each) * 1000 for each in contenders] for _ in range(1 + count)][1:]
    direct, served = map(median, zip(*turns, strict=True))
    print(f"one sentence: {served:.1f} ms served, {direct:.1f} ms in Python", flush=True)


def throughput(address: str, words: list[object], lines: list[str], options) -> None:
    def command(name: str, given: list[str]) -> float:
        (path := options.work / name).write_text("\n".join(given) + "\n", encoding="utf-8")
        translating = harness.raytm("translate", *words, "-i", path)
        return harness.measure(translating, options.work / "translate.log")[0]

    def served() -> None:
        assert {status for status, _ in crowd(address, lines)} == {200}

    figures = harness.take_turns(
        options.rounds,
        served=lambda: len(lines) / timed(served),
        # The server has started already, so the command's start is taken off its time.
        file=lambda: len(lines) / (command("all.en", lines) - command("one.en", [SHORT])),
    )
    title = f"sentences a second, {CLIENTS} clients over a file"
    harness.print_ratio(title, figures["served"], figures["file"])


def endurance(address: str, server: psutil.Popen, lines: list[str], change, seconds: float) -> None:
    stop, sizes = threading.Event(), []
    with ThreadPoolExecutor(1) as pool:
        answers = pool.submit(crowd, address, cycle(lines), stop)
        try:
            for tenth in range(1, 11):
                time.sleep(seconds / 10)
                sizes.append(f"{server.memory_info().rss / 1e6:,.0f}")
                if tenth == 5:
                    change()
        finally:
            stop.set()
    print("answers by status and version:", dict(answers.result()))
    print("MB after each tenth of the time, with the changes after the fifth:", *sizes)


def two_versions(model: Path, run: Path) -> Registry:
    shutil.rmtree(run, ignore_errors=True)
    registry = Registry(run)
    for number in 1, 2:
        shutil.copytree(find_model(model)[0], run / "models" / str(number))
        registry.add(Provenance(model=f"models/{number}", data="data", inputs=str(number)))
    registry.promote(1)
    return registry


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--model", type=Path, default="runs/medical-fr", help="English to French")
    parser.add_argument("--lines", type=int, default=1000)
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--terms", default="guarantee")
    options = parser.parse_args()
    run, glossary = options.work / "served", options.work / "served.csv"
    registry = two_versions(options.model, run)
    shutil.copyfile(options.data / harness.GLOSSARIES[0], glossary)
    corpus = options.data / "medical" / "medline-train.en-fr.tsv.gz"
    with gzip.open(corpus, "rt", encoding="utf-8") as file:
        lines = [line.partition("\t")[0] for line in islice(file, options.lines)]

    def change() -> None:
        registry.promote(2)
        glossary.write_bytes(b"".join(glossary.read_bytes().splitlines(keepends=True)[:-1]))

    words = [run, "--glossary", glossary, "--terms", options.terms]
    serving = map(str, harness.raytm("serve", *words, "--port", 0))
    with psutil.Popen(list(serving), stdout=subprocess.PIPE, text=True) as server:
        try:
            address = server.stdout.readline().split("/")[2]
            translator = Translator(run, glossary, terms=options.terms)
            latency(address, translator, min(200, options.lines))
            throughput(address, words, lines, options)
            endurance(address, server, lines, change, 60 * options.minutes)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
