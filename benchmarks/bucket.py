"""What preparation asks of an S3 server, and how back-translation grows with the corpus."""

import json
import os
import re
import shutil
import sys
from collections import Counter
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from harness import GLOSSARIES, measure, parser, raytm, recombined

from raytm.core.storage import copy_file, filesystem, locate

sys.path.insert(0, str(Path(__file__).parents[1] / "tests" / "cluster"))
from servers import s3_server

ENGINES = {"copy": "copy", "cat": {"command": ["cat"]}}
_COUNTERS = {
    "requests": "request_total",
    "read": "bucket_traffic_sent_bytes_total",
    "written": "bucket_traffic_received_bytes_total",
}


def read_counters(url: str) -> Counter[str]:
    """The server's own counts."""
    with build_opener(ProxyHandler({})).open(url) as answer:
        text = answer.read().decode()
    counts = Counter[str]()
    for name, metric in _COUNTERS.items():
        values = re.findall(rf"^SeaweedFS_s3_{metric}{{.*}} (\S+)$", text, re.MULTILINE)
        counts[name] = round(sum(map(float, values)))
    return counts


def prepare(work: Path, **keys: object) -> tuple[float, float]:
    """The seconds of a preparation, and the seconds of work in its tasks."""
    recipe = {"languages": {"source": "en", "target": "fr"}, **keys}
    (work / "recipe.yaml").write_text(json.dumps(recipe))
    seconds, _ = measure(raytm("run", work / "recipe.yaml", "--until", "data"), work / "run.log")
    log = (locate(str(keys["output"])) / "ray.log").read_text()
    return seconds, sum(map(float, re.findall(r"(\S+) s of CPU", log)))


def count_traffic(data: Path, work: Path, pairs: int, metrics: str) -> None:
    files = recombined(data, work.parent, pairs)
    size, folder = sum(file.stat().st_size for file in files), locate(f"s3://tests/{pairs}")
    for file in files:
        copy_file(file, folder / file.name)
    source, target = (str(folder / file.name) for file in files)
    before = read_counters(metrics)
    _, cpu = prepare(
        work,
        output=f"{folder}/run",
        glossary=[str(data.absolute() / name) for name in GLOSSARIES],
        corpora=[{"name": "main", "source": source, "target": target}],
    )
    counts = read_counters(metrics) - before
    system, name = filesystem(folder / "run")
    stored = system.du(name, total=False)
    rows = sum(count for file, count in stored.items() if "/cache/" in file)
    print(
        f"{pairs:,} pairs of {size / 1e6:.0f} MB: {counts['requests']:,} requests, "
        f"{counts['read'] / size:.2f} times the corpus read and {counts['written'] / size:.2f} "
        f"written, {len(stored):,} files, {cpu:.0f} s of CPU in tasks. "
        f"A training worker reads {rows / size:.2f} times the corpus.",
        flush=True,
    )


def back_translate(data: Path, work: Path, lines: int, engine: str) -> float:
    shutil.rmtree(work / "run", ignore_errors=True)
    _, target = recombined(data, work.parent, lines)
    corpus = {"name": "mono", "target": str(target), "engine": ENGINES[engine]}
    seconds, cpu = prepare(work, output=str(work / "run"), corpora=[corpus])
    print(f"{lines:,} lines through {engine}: {seconds:.0f} s, {cpu:.0f} s of CPU in tasks")
    return seconds


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--pairs", type=int, nargs="+", default=[100_000, 1_000_000])
    everything = ["traffic", *ENGINES]
    options.add_argument("--only", nargs="+", choices=everything, default=everything)
    given = options.parse_args()
    work = given.work.absolute() / "bucket"
    shutil.rmtree(work, ignore_errors=True)
    (work / "s3").mkdir(parents=True)
    if "traffic" in given.only:
        with s3_server(work / "s3") as server:
            os.environ.update(server.environment)
            filesystem(locate("s3://tests"))[0].mkdir("tests")
            for pairs in given.pairs:
                count_traffic(given.data, work, pairs, server.metrics)
    for engine in (engine for engine in ENGINES if engine in given.only):
        seconds = [back_translate(given.data, work, lines, engine) for lines in given.pairs]
        print(f"the most lines take {seconds[-1] / seconds[0]:.1f} times as long as the fewest")


if __name__ == "__main__":
    main()
